local cg = require("cg")
local support = require("support")

local function outcome(action)
  local succeeded, err = pcall(action)
  return succeeded or err.code
end

-- Each has pairs of an actual shape and a wanted one. What holds is as in TensorFlow, but that "..." alone
-- fits any shape.
local CASES = {
  { true, { { 2, 3 }, { "N", 3 } }, { { 2 }, { "N" } } },
  { false, { { 2, 3 }, { "N", 3 } }, { { 3 }, { "N" } } },
  { false, { { 2, 3 }, { "N", 4 } } },
  { false, { { 2, 3 }, { "N", "N" } } },
  { true, { { 2, 3 }, "NM" }, { { 3, 2 }, "MN" } },
  { false, { { 2, 3 }, { "N" } } },
  { false, { { 2 }, { "N", "M" } } },
  { true, { { 2, 3 }, { cg.None, "." } } },
  { true, { { 4, 2, 3 }, { "...", "D" } }, { { 3 }, "*D" } },
  { false, { { 4, 2, 3 }, { "...", 2 } } },
  { false, { { 3 }, { "...", 1, 3 } } },
  { true, { {}, { "..." } }, { { 2, 2 }, { "..." } } },
  { true, { {}, { 1 } }, { { 1 }, {} }, { {}, {} } },
  { false, { { 2 }, {} } },
  { true, { { 0, 3 }, { 0, 3 } } },
}

describe("assert_shapes", function()
  for number, case in ipairs(CASES) do
    it(("decides case %d at once, or in a run if sizes or ranks are unknown"):format(number), function()
      for _, known in ipairs({ "all", "rank", "nothing" }) do
        local shapes, feeds = {}, {}
        for k = 2, #case do
          local dims, static = case[k][1], {}
          for axis, size in ipairs(dims) do
            static[axis] = known == "all" and size or cg.None
          end
          local x = cg.placeholder(cg.float32, known ~= "nothing" and static or cg.None)
          shapes[k - 1], feeds[x] = { x, case[k][2] }, cg.np.zeros(dims)
        end
        local result = outcome(function() cg.Session():run(cg.debugging.assert_shapes(shapes), feeds) end)
        -- With only the ranks known, it depends on the case which of the two finds the fault.
        local is_static = known == "all" or (known == "rank" and result == "ValueError")
        assert.equal(case[1] or (is_static and "ValueError" or "InvalidArgumentError"), result, known)
      end
    end)
  end

  it("names the size that differs, and takes a map", function()
    local x, y = cg.zeros({ 2, 3 }, { name = "x" }), cg.zeros({ 3 }, { name = "y" })
    support.raises(
      "ValueError",
      function() cg.assert_shapes({ [x] = { "N", 3 }, [y] = { "N" } }, { message = "bad batch" }) end,
      "bad batch.  Tensor y:0 must have shape (N), where N is 2 as in x:0.  Received shape (3,)"
    )
  end)

  it("shows the shapes of a run that fails, or else the data", function()
    local x = cg.placeholder(cg.float32, { name = "x" })
    local function fails(options, expected)
      local check = cg.assert_shapes({ { x, "NN" } }, options)
      local function run() cg.Session():run(check, { [x] = { { 5, 6 } } }) end
      support.raises("InvalidArgumentError", run, expected)
    end
    fails({ message = "square" }, "[square] [Tensor x:0 must have shape (N, N), and has] [1 2]")
    fails({ data = { x }, summarize = 1 }, "assertion failed: [[5...]...]")
  end)

  it("refuses what is no list of shapes", function()
    local x = cg.zeros({ 2 })
    support.raises("TypeError", function() cg.assert_shapes(x) end, "a list of pairs")
    support.raises("TypeError", function() cg.assert_shapes({ x, { 2 } }) end, "a list of pairs")
    support.raises("TypeError", function() cg.assert_shapes({ { x, 2 } }) end, "a list or a string")
    support.raises("TypeError", function() cg.assert_shapes({ { x, { 1.5 } } }) end, "not 1.5")
    support.raises("ValueError", function() cg.assert_shapes({ { x, { 2, "..." } } }) end, "come first")
  end)
end)
