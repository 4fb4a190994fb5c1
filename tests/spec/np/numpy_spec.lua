local cg = require("cg")
local support = require("support")
local np, raises, same = cg.np, support.raises, support.same

local variables, cases = {}, {}
assert(loadfile("tests/np/recorded.txt", "t", {
  variable = function(name, value) variables[name] = value end,
  case = function(code, results) table.insert(cases, { code = code, results = results }) end,
}))()

local function check(expected, actual)
  if type(expected) == "table" and expected.dtype then
    same({ expected.dtype, expected.shape }, { actual.dtype.name, actual.shape })
    if not actual.dtype.is_floating then return same(expected.flat, actual:ravel()) end
    support.close(expected.flat, actual:ravel(), expected.dtype == "float64" and 1e-14 or 1e-6)
  elseif type(expected) == "table" then
    assert.are.equal(#expected, #actual)
    for k, part in ipairs(expected) do
      check(part, actual[k])
    end
  elseif type(expected) == "number" then
    assert.are.equal("number", type(actual))
    support.close(expected, actual)
  else
    assert.are.equal(expected, actual)
  end
end

describe("cg.np gives what NumPy gave for", function()
  for _, case in ipairs(cases) do
    it(case.code, function()
      local scope = { cg = cg, np = np, tostring = tostring }
      for name, value in pairs(variables) do
        scope[name] = cg.array(value.flat, value.dtype):reshape(value.shape)
      end
      np.random.seed(7)
      local results = { assert(load(case.code, case.code, "t", scope))() }
      check(case.results, results)
      -- Only reshape may give a view.
      for _, result in ipairs(case.code:find("reshape") and {} or results) do
        if type(result) == "userdata" and result.size > 0 then
          result:reshape(1, -1)[1] = result.dtype == cg.string and "" or 1
        end
      end
      for name, value in pairs(variables) do
        check(value, scope[name])
      end
    end)
  end
end)

describe("cg.np", function()
  it("has no function without a recorded case", function()
    local recorded, missing = support.read("tests/np/recorded.txt"), {}
    for _, namespace in ipairs({ np, np.random, np.linalg }) do
      for name, member in pairs(namespace) do
        if type(member) == "function" and not recorded:find("[.:]" .. name .. "%(") then
          table.insert(missing, name)
        end
      end
    end
    table.sort(missing)
    same({ "load", "loadtxt", "rows", "save", "savetxt", "savez", "savez_compressed", "totable" }, missing)
  end)

  it("draws lone numbers and float64 Arrays with all of NumPy's digits", function()
    np.random.seed(0)
    same(
      { 0.5488135039273248, { 0.7151893663724195 } },
      { np.random.rand(), np.random.random(1, cg.float64) }
    )
  end)

  it("is seeded by --seed, and otherwise differs from run to run", function()
    local source = "print(cg.np.random.randint(2 ^ 31, { size = 2 }))"
    local seeded = support.output(support.run(source, { options = "--seed 3" }))
    np.random.seed(3)
    same(tostring(np.random.randint(2 ^ 31, { size = 2 })) .. "\n", seeded)
    assert.are_not.equal(support.output(support.run(source)), support.output(support.run(source)))
  end)

  it("names the cause of a mistake, on the user's line", function()
    local a = np.ones({ 2, 3 })
    for _, mistake in ipairs({
      { "ValueError", "axis 2 is out of bounds", a.sum, a, 2 },
      { "ValueError", "axis 2 is out of bounds", a.argmax, a, 2 },
      { "TypeError", "no option 'axes'", a.mean, a, { axes = 0 } },
      { "TypeError", "no option 'out'", np.add, a, a, { out = a } },
      { "TypeError", "with a colon", a.sum },
      { "ValueError", "(2, 3) and (2, 3)", np.dot, a, a },
      { "ValueError", "without elements", np.max, {} },
      { "ValueError", "not negative", np.zeros, { 2, cg.None } },
      { "TypeError", "in one list", np.zeros, 2, 3 },
      { "TypeError", "with nil", function() return a / nil end },
      { "ValueError", "never get", np.arange, 0, 1, 0 },
      { "TypeError", "cg.np.compress", a.take, a, { true } },
      { "TypeError", "sess:run", np.sum, cg.constant(1) },
      { "ValueError", "cannot be drawn", np.random.choice, 3, 4, false },
      { "ValueError", "must sum to 1", np.random.choice, 2, 1, true, { 0.5, 0.6 } },
      { "TypeError", "a number for each axis", np.random.rand, { 2, 3 } },
    }) do
      raises(mistake[1], function() mistake[3](unpack(mistake, 4)) end, mistake[2], "numpy_spec.lua")
    end
  end)

  it("answers any arguments with a result or an error of its own #slow", function()
    local values =
      { 0, -1, 2, 0.5, 0 / 0, 2 ^ 62, "x", true, {}, { 1, 2 }, { "a" }, { {}, 1 }, cg.None, print }
    for _, a in ipairs({
      np.ones({ 2, 2 }),
      np.zeros({ 0, 2 }),
      cg.array(1),
      np.arange(3),
      cg.array({ true }),
      cg.array({ "s" }),
    }) do
      table.insert(values, a)
    end
    local failures = {}
    for _, namespace in ipairs({ np, np.random, np.linalg }) do
      for name, fn in pairs(namespace) do
        for round = 0, type(fn) == "function" and not name:find("^save") and 2 * #values * #values - 1 or -1 do
          local x, y = values[round % #values + 1], values[math.floor(round / #values) % #values + 1]
          local third = round >= #values * #values
              and values[(round * 7 + math.floor(round / #values)) % #values + 1]
            or nil
          local succeeded, err = pcall(fn, x, y, third)
          if not succeeded and type(err) ~= "table" then failures[name] = err end
        end
      end
    end
    assert.are.same({}, failures)
  end)
end)
