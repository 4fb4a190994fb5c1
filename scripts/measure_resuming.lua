-- Prints the table of docs/resuming.md. Usage: cglua scripts/measure_resuming.lua
local cg = require("cg")
local inputs = require("cg.estimator.inputs")
local resuming = require("cg.resuming")

local train = cg.datasets.mnist.read_data_sets().train

---@param action function
---@return number
local function milliseconds(action)
  local start = os.clock()
  action()
  return (os.clock() - start) * 1000
end

---@param label string
---@param make fun(): any Gives the Tensors of a batch.
local function measure(label, make)
  cg.reset_default_graph()
  local batch, first, second, tensors = make(), cg.Session(), cg.Session(), {}
  first:run(batch)
  local to_capture = milliseconds(function() tensors = resuming.capture(first) end)
  local to_restore = milliseconds(function()
    resuming.restore(second, function(key) return tensors[key] end)
    second:run(batch)
  end)
  print(
    ("%-24s %10d bytes %8.1f ms %8.1f ms"):format(label, tensors._CGLUA_SESSION.size, to_capture, to_restore)
  )
  first:close()
  second:close()
end

---@param change? function
---@return any
local function shuffled(change)
  local rows = cg.data.Dataset.from_tensor_slices({ train.images, train.labels })
  if change then rows = rows:map(change) end
  return rows:shuffle(train.num_examples):batch(100):make_one_shot_iterator():get_next()
end

measure(
  "numpy_input_fn",
  function() return { inputs.numpy_input_fn(train.images, train.labels, 100, 1, true)() } end
)
measure("slices, shuffle", shuffled)
measure("slices, map, shuffle", function()
  return shuffled(function(image, label) return image * 2, label end)
end)
