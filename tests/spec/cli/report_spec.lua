local support = require("support")

local run = support.run

describe("an error in a script", function()
  it("shows the user's line and calls, and no frame of the library", function()
    local result = run(
      "local function layer(x)\n  local y = cg.matmul(x, x)\n  return y\nend\ncg.name_scope('s', function()\n  layer(cg.zeros({ 2, 3 }))\nend)"
    )
    assert.are.equal(1, result.status)
    support.contains(
      result.err,
      "script.lua:3: ValueError: MatMul 's/MatMul'",
      "3 | local y = cg.matmul(x, x)",
      "script.lua:7\n"
    )
    assert.is_nil(result.err:find("[cg]", 1, true))
    assert.is_nil(result.err:find("\27", 1, true))
  end)

  it(
    "names cg.less for x < 1",
    function() support.contains(run("print(cg.constant(1) < 1)").err, "cg.less") end
  )

  it("is reported whatever its value", function()
    for _, source in ipairs({
      "error({})",
      "error(setmetatable({}, { __tostring = error }))",
      "local function f() f() end f()",
    }) do
      local result = run(source)
      assert.are.equal(1, result.status)
      assert.matches("^cglua: %S", result.err)
    end
  end)

  it("stops at the first NaN under --check-numerics", function()
    local source =
      "local x = cg.placeholder(cg.float32)\nlocal y = cg.sqrt(x)\ncg.Session():run(cg.gradients(y, x)[1] * 2, { [x] = { 0, 4 } })"
    support.contains(
      run(source, { options = "--check-numerics" }).err,
      "in run 1, SqrtGrad",
      "an infinity",
      "from 0 to 2",
      "gradient of Sqrt 'Sqrt'",
      "script.lua:3"
    )
    assert.are.equal(0, run(source).status)
  end)

  it("is output that could not be written", function()
    for _, ending in ipairs({ "", "os.exit(0)" }) do
      local result = run("print('lost') " .. ending, { arguments = ">/dev/full" })
      assert.are.equal(1, result.status)
      support.contains(result.err, "No space left on device")
    end
  end)
end)
