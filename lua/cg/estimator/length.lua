-- How many runs an input lasts, as far as the graph shows. It serves the estimate of time, the check for an endless
-- input, and the decision to start a spent one again.
local access = require("cg.np.access")
local reach = require("cg.monitoring.reach")

local M = {}

---@param tensor cg.Tensor
---@return any
local function known(tensor)
  local value = tensor:_value()
  return value and value.size == 1 and access.item(value)
end

---@type fun(op: cg.Operation): number?
local length_of

---The length of the dataset that an op's body returns.
---@param op cg.Operation
---@return number?
local function length_of_body(op) return length_of(op._bodies[1].results[1].op) end

---Nothing stays nothing, even when repeated for ever.
---@param a number
---@param b number
---@return number
local function times(a, b) return (a == 0 or b == 0) and 0 or a * b end

---@param n number
---@return number
local function same(n) return n end

---@param n number
---@param size number
---@param op cg.Operation
---@return number?
local function batches(n, size, op)
  return size > 0 and (known(op.inputs[#op.inputs]) == true and math.floor or math.ceil)(n / size) or nil
end

---From the length of the first input and the value of the second, by how the op's type starts.
---@type table<string, fun(n: number, count: number, op: cg.Operation): number?>
local COUNTED = {
  Batch = batches,
  PaddedBatch = batches,
  Repeat = function(n, count) return times(n, count < 0 and math.huge or count) end,
  Shard = function(n, count, op)
    local index = known(op.inputs[3])
    return index and count > 0 and math.max(math.ceil((n - index) / count), 0) or nil
  end,
  Shuffle = same,
  Prefetch = same,
  Skip = function(n, count) return count < 0 and 0 or math.max(n - count, 0) end,
  Take = function(n, count) return count < 0 and n or math.min(n, count) end,
}

function length_of(op)
  local kind, inputs = op.type:match("^(.*)Dataset"), op.inputs
  if not kind then return nil end
  if kind == "Tensor" then return 1 end
  if kind == "TensorSlice" then
    local rows = (inputs[1]:_dims() or {})[1]
    return rows and rows >= 0 and rows or nil
  end
  if kind == "Range" then
    local start, stop, step = known(inputs[1]), known(inputs[2]), known(inputs[3])
    return start and stop and step and step ~= 0 and math.max(math.ceil((stop - start) / step), 0) or nil
  end
  local n = inputs[1] and length_of(inputs[1].op)
  if not n or kind == "Map" or kind == "ParallelMap" or kind == "Cache" then return n end
  if kind == "FlatMap" then
    local each = length_of_body(op)
    return each and times(n, each)
  end
  if kind == "Zip" or kind == "Concatenate" then
    for k = 2, #inputs do
      local other = length_of(inputs[k].op)
      if not other then return nil end
      n = kind == "Zip" and math.min(n, other) or n + other
    end
    return n
  end
  local count = COUNTED[kind] and known(inputs[2])
  return count and COUNTED[kind](n, count, op) or nil
end

---@param iterator cg.Operation
---@return number?
local function length_of_iterator(iterator)
  if iterator.type == "OneShotIterator" then return length_of_body(iterator) end
  local starts = {}
  for _, op in ipairs(iterator.outputs[1]:consumers()) do
    starts[#starts + 1] = op.type == "MakeIterator" and op or nil
  end
  return #starts == 1 and length_of(starts[1].inputs[1].op) or nil
end

---Whether a node, or one in its bodies, takes input of an unknown length.
---@param op cg.Operation
---@return boolean
local function may_end(op)
  for _, body in ipairs(op._bodies or {}) do
    for _, inner in ipairs(body._operations) do
      if may_end(inner) then return true end
    end
  end
  for _, start in ipairs({ "^IteratorGetNext", "^Queue", "^Reader", "^CountUpTo" }) do
    if op.type:find(start) then return true end
  end
  if op.type == "Placeholder" then return op.graph == op.graph._root end -- in a body, it is a parameter
  return op.type == "PyFunc" and not op._has_no_position
end

---How often the fetches can be run before their input ends: math.huge for ever, and nil if that is not known.
---@param graph cg.Graph
---@param fetches cg.Nest
---@return number?
function M.runs_of(graph, fetches)
  local least = math.huge
  for _, op in ipairs(reach.needed_by(graph, fetches)) do
    if op.type == "IteratorGetNext" then
      local length = length_of_iterator(op.inputs[1].op)
      if not length then return nil end
      least = math.min(least, length)
    elseif op.type ~= "OneShotIterator" and may_end(op) then
      return nil
    end
  end
  return least
end

return M
