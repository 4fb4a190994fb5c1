-- Slice strings, of an Array and of a Tensor, with "|" between the axes. Both must give the same elements.
local cg = require("cg")
local harness = require("fuzz.harness")

local M = {}

local ARRAY = cg.np.arange(24):reshape({ 2, 3, 4 })

function M.seeds() return { "1:", "::-1|-1", "...|1:3:2", ":|None|0", " 0 : -1 |+2|3:0:-2", "1,2", "5:2|:9" } end

function M.words()
  return { "...", "None", "2147483647", "-2147483648", "9223372036854775807", "9007199254740993" }
end

function M.run(input)
  local axes = {}
  for axis in input:sub(1, 1000):gmatch("[^|]+") do
    table.insert(axes, axis == "None" and cg.None or axis)
  end
  local expected = harness.attempt(ARRAY.slice, ARRAY, unpack(axes))
  local x = cg.placeholder(ARRAY.dtype, #input % 2 == 0 and ARRAY.shape or nil)
  local sliced = x:slice(unpack(axes))
  local actual = cg.with(cg.Session(), function(sess) return sess:run(sliced, { [x] = ARRAY }) end)
  assert(expected and cg.np.array_equal(expected, actual), "an Array and a Tensor are sliced differently")
end

return M
