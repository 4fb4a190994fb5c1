local cg = require("cg")
local support = require("support")

describe("cg.case", function()
  it("runs only the first branch that holds, of any number", function()
    local k, v, cases = cg.placeholder(cg.int32, {}), cg.Variable(0), {}
    for limit = 1, 200 do
      cases[limit] = { cg.less(k, limit), function() return v:assign_add(limit) end }
    end
    local chosen, sess = cg.case(cases, function() return v:assign(-1) end), cg.Session()
    sess:run(v.initializer)
    for _, run in ipairs({ { 0, 1 }, { 99, 101 }, { 199, 301 }, { 200, -1 } }) do
      assert.are.equal(run[2], sess:run(chosen, { [k] = run[1] }))
    end
  end)

  it("takes a map when exclusive, and says which conditions held", function()
    local a, b = cg.placeholder(cg.bool, {}), cg.placeholder(cg.bool, {})
    local cases = { [a] = function() return 1 end, [b] = function() return 2 end }
    support.raises("ValueError", function() cg.case(cases) end, "no order")
    local chosen = cg.case(cases, { exclusive = true })
    assert.are.equal(2, support.evaluate(chosen, { [a] = false, [b] = true }))
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(chosen, { [a] = true, [b] = true }) end,
      "several",
      "[1 1]"
    )
    local only = cg.case({ { a, function() return 5 end } })
    assert.are.equal(5, support.evaluate(only, { [a] = true }))
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(only, { [a] = false }) end,
      "no default"
    )
    support.raises("TypeError", function() cg.case({ a, cg.no_op }) end, "{ condition, function }")
    local by_name = cg.case({ pred_fn_pairs = cases, default = function() return 3 end, exclusive = true })
    assert.are.equal(3, support.evaluate(by_name, { [a] = false, [b] = false }))
  end)
end)

describe("cg.switch_case", function()
  local function first() return "first" end
  local function second() return "second" end

  it("numbers a list, a map and pairs from 0", function()
    for _, branches in ipairs({ { first, second }, { [0] = first, second }, { { 1, second }, { 0, first } } }) do
      local chosen = { cg.switch_case(0, branches), cg.switch_case(1, branches) }
      assert.are.same({ "first", "second" }, support.evaluate(chosen))
    end
  end)

  it("refuses gaps and repeats", function()
    for _, branches in ipairs({ { [0] = first, [2] = second }, { { 0, first }, { 0, second } } }) do
      support.raises("TypeError", function() cg.switch_case(0, branches) end, "without gaps", "number 1")
    end
  end)
end)
