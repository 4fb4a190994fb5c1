-- Sizes and nestings at which an op could overflow, hang or exhaust the stack. Each has a process of its own.
local capped = require("support.capped")
local support = require("support")

describe("points without indices, into an empty tensor,", function()
  local POINTS = "local points = cg.zeros({ 2 ^ 22, 2 ^ 22, 0 }, cg.int32) "

  it(
    "are gathered at once",
    function()
      assert.are.equal(
        "3\n",
        capped.output(POINTS .. "print(run(cg.gather_nd(cg.zeros({ 0 }), points)).ndim)")
      )
    end
  )

  it("are scattered at once", function()
    local source = POINTS .. "print(run(cg.scatter_nd(points, cg.to_float(points), { 0 })).size)"
    assert.are.equal("0\n", capped.output(source))
  end)
end)

describe("a point into a tensor of empty rows", function()
  it("is still checked", function()
    local source = "refusal(function() run(cg.gather_nd(cg.zeros({ 2, 0 }), { { 2 } })) end)"
    support.contains(capped.output(source), "indices[0,0] = 2 does not index into axis 0")
  end)
end)

describe("a dataset whose elements have no component", function()
  it("is refused, since a list of them would take no memory", function()
    local source = [[
      local build = require("cg.core.build")
      local range = build.op("RangeDataset", { 0, 9, 1 }, { output_types = {}, output_shapes = {} })
      refusal(function() run(range.op) end)]]
    support.contains(capped.output(source), "at least one component")
  end)
end)

describe("concat", function()
  it("refuses sizes that add up to 2^64", function()
    local source =
      "refusal(function() cg.concat(repeated(2 ^ 16, cg.placeholder(cg.float32, { 2 ^ 48 })), 0) end)"
    support.contains(capped.output(source), "more than 2^48 elements")
  end)
end)

describe("a sum of lists", function()
  it("is nested as deep as its terms", function()
    local printed = capped.output([[
      local build, lists = require("cg.core.build"), require("cg.ops.lists")
      local variant = require("cg.core.dtypes").variant
      local function wrap(k, list)
        local terms = { lists.reserve(variant, nil, 1), lists.push(lists.empty(variant), list) }
        return k + 1, build.op("AddN", { terms })
      end
      local first = { cg.constant(0, cg.int32), lists.empty(variant) }
      local last = cg.while_loop(function(k) return k:less(1000) end, wrap, first)[2]
      refusal(function() return run(lists.length(last)) end)]])
    support.contains(printed, "ResourceExhaustedError", "lists may be nested at most 256 deep")
  end)
end)

describe("a chain of any length is freed, in which lists alternate with", function()
  local function check(dtype, link)
    local source = [[
      local build, lists = require("cg.core.build"), require("cg.ops.lists")
      local dtypes = require("cg.core.dtypes")
      local function empty() return lists.empty(dtypes.%s) end
      local function link(list) %s end
      local first = { cg.constant(0, cg.int32), empty() }
      local last = cg.while_loop(function(k) return k:less(1e5) end, function(k, list) return k + 1, link(list) end, first)
      print(run(lists.length(last[2])))]]
    assert.are.equal(
      "1\n",
      capped.output(source:format(dtype, link), { before = "ulimit -s 1024;", megabytes = 600 })
    )
  end

  it(
    "stacks",
    function()
      check(
        "resource",
        [[
      local stack = build.op("StackV2", { -1 }, { elem_type = dtypes.variant })
      local pushed = build.op("StackPushV2", { stack, list })
      return cg.control_dependencies({ pushed }, function() return lists.push(empty(), stack) end)]]
      )
    end
  )

  it(
    "datasets",
    function()
      check(
        "variant",
        [[return lists.push(empty(), build.op("TensorDataset", { { list } }, { output_shapes = { {} } }))]]
      )
    end
  )
end)
