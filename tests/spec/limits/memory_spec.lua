local capped = require("support.capped")
local support = require("support")

local MACHINE_MB = 100

local PREAMBLE = support.PEAK_MB
  .. [[
  local n, sess = cg.placeholder(cg.int32, {}), cg.Session()
  local kept = cg.Variable(7)
  local afterwards = kept + cg.reduce_sum(cg.ones({ n }))
  sess:run(kept.initializer)
]]

local function on_a_small_machine()
  return ("SMALL_MACHINE_MB=%d LD_PRELOAD=%s"):format(MACHINE_MB, support.library("small_machine"))
end

-- The cap is above the machine's size, so the system grants all that is asked for, as Linux does by default.
local function exhausts(action, ...)
  local source = "%s refusal(function()\n%s\nend) print(sess:run(afterwards, { [n] = 1e6 }), peak_mb())"
  local printed =
    capped.output(source:format(PREAMBLE, action), { before = on_a_small_machine(), megabytes = 500 })
  local message, value, peak = printed:match("^(.*)\n(%S+)\t(%S+)\n$")
  support.contains(message, "ResourceExhaustedError", ...)
  assert.are.equal("1000007", value)
  assert.is_true(tonumber(peak) < MACHINE_MB, peak)
end

describe("a tensor that the system refuses", function()
  it("is an error with its shape, size and node, and the Session goes on", function()
    local printed = capped.output(PREAMBLE .. [[
      local huge = cg.ones({ n, n }, { name = "huge" })
      local _, err = pcall(sess.run, sess, huge, { [n] = 2 ^ 20 })
      print(err.code, err.node, err.message)
      print(sess:run(afterwards, { [n] = 5 }), sess:run(huge, { [n] = 3 }).size)]])
    support.contains(
      printed,
      "ResourceExhaustedError\thuge\tFill 'huge': out of memory for a float32 tensor of shape [1048576,1048576]",
      "needs 4.4 TB; other tensors take ",
      "use smaller batches",
      "\n12\t9\n"
    )
  end)

  it("is one under a cap on memory too #slow", function()
    local printed = capped.output(PREAMBLE .. [[
      refusal(function() sess:run(afterwards, { [n] = 1e8 }) end)
      print(sess:run(afterwards, { [n] = 5 }))]])
    support.contains(
      printed,
      "ResourceExhaustedError: Fill 'ones'",
      "[100000000], which needs 400 MB",
      "\n12\n"
    )
  end)
end)

-- What asks for too much, its source, and parts of the message.
local GREEDY = {
  {
    "one tensor",
    "sess:run(cg.range(n), { [n] = 3e7 })",
    "Range 'range'",
    "an int32 tensor of shape [30000000]",
  },
  {
    "a second tensor",
    "local first = cg.np.zeros({ 15e6 }) sess:run(afterwards, { [n] = first.size })",
    "other tensors take 60 MB",
  },
  {
    "outputs that are all allocated before any is written",
    "sess:run(cg.split(cg.ones({ 50, n }), 50, 1), { [n] = 3e5 })",
    "Split 'split'",
    "[50,6000]",
  },
  {
    "many tensors that each would fit",
    "local all = {} for k = 1, 100 do all[k] = cg.ones({ n }) * k end sess:run(all, { [n] = 1e6 })",
    "[1000000], which needs 4 MB",
  },
  {
    "what a loop keeps for its gradient",
    [[local w = cg.constant(1)
      local function step(k, x) return k + 1, x * w end
      local last = cg.while_loop(function(k) return cg.less(k, n) end, step, { cg.constant(0, cg.int32), w })
      sess:run(cg.gradients(last[2], w), { [n] = 1e9 })]],
    "while",
  },
  {
    "a long TensorArray",
    "sess:run(cg.TensorArray(cg.float32, n):size(), { [n] = 2e6 })",
    "a list of 2000000 tensors",
  },
  {
    "strings",
    'sess:run(cg.decode_csv(cg.fill({ n }, ("x"):rep(1e4)), { "" }), { [n] = 3e4 })',
    "DecodeCSV",
  },
  {
    "a feed of another type",
    "local x = cg.placeholder(cg.float32, nil, 'x') sess:run(-x, { [x] = cg.np.zeros({ 2e7 }, cg.uint8) })",
    "Cannot feed Tensor x:0",
    "[20000000]",
  },
  {
    "the copy of a fetched variable",
    [[local big = cg.get_variable("big", { 15e6 }, { initializer = cg.ones_initializer() })
      sess:run(big.initializer)
      sess:run(big)]],
    "'big",
    "[15000000]",
  },
  {
    "a loop that adds nodes",
    "cg.Graph():as_default(function() local x = cg.constant(1) while true do x = -x end end)",
    "out of memory",
  },
  {
    "a buffer that shuffles too much",
    "cg.data.Dataset.range(1e9):shuffle(1e9):each()()",
    "IteratorGetNext",
  },
  {
    "the copy that a Lua function gets",
    "sess:run(cg.lua_func(function() return 1 end, { cg.ones({ n }) }, cg.int32), { [n] = 15e6 })",
    "[15000000]",
  },
  { "Arrays", "local arrays = {} for k = 1, 1e3 do arrays[k] = cg.np.zeros({ 1e5 }) end", "[100000]" },
  { "an Array as tables", "cg.np.zeros({ 2e7 }, cg.uint8):totable()", "tables of shape [20000000]" },
}

describe("on a small machine, an error comes before the process would be killed #slow", function()
  for _, case in ipairs(GREEDY) do
    it("by " .. case[1], function() exhausts(unpack(case, 2)) end)
  end
end)

describe("on a small machine, nothing is refused #slow", function()
  local function output(source, before)
    return capped.output(source, { before = (before or "") .. " " .. on_a_small_machine(), megabytes = 500 })
  end

  it("for memory that dropped Arrays or the cache hold", function()
    local source = [[
      local a = cg.np.zeros({ 6e7 }, cg.uint8)
      cg.np.zeros({ 1 }) -- collects while `a` lives
      a = nil
      print(cg.np.zeros({ 4e7 }, cg.uint8).size)]]
    assert.are.equal("40000000\n", output(source))
  end)

  it("with CGLUA_CHECK_MEMORY=0", function()
    local source = "print(cg.np.zeros({ 12e7 }, cg.uint8).size)"
    assert.are.equal("120000000\n", output(source, "CGLUA_CHECK_MEMORY=0"))
  end)
end)
