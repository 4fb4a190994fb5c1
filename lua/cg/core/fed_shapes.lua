-- The shapes that tensors will have for certain feeds. The nodes are copied to a graph that never runs, in which the
-- fed tensors have the shapes of their values.
local graphs = require("cg.core.graph")
local lineage = require("cg.core.lineage")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local LONGEST_SIZES = 16

---Its static shape is complete, and its value is no list of sizes or axes that another shape could depend on.
---@param tensor cg.Tensor
---@return boolean
local function is_settled(tensor)
  local dims = tensor:_dims()
  local count = dims and tensor_shape.count(dims)
  return count ~= nil and (count > LONGEST_SIZES or not tensor.dtype.is_integer)
end

---@param op cg.Operation
---@return boolean
local function is_worth_copying(op)
  if op._bodies or op._foreign or op._variable or op:_takes_variable() then return false end
  for _, output in ipairs(op.outputs) do
    if not is_settled(output) then return true end
  end
  return false
end

---@param tensors cg.Tensor[] Outside any branch or loop.
---@param fed table<cg.Tensor, integer[]> The shape of each value.
---@return fun(tensor: cg.Tensor): integer[]? dims_of For those tensors.
function M.infer(tensors, fed)
  local ops, copies, scratch = {}, {}, graphs.Graph()
  local function add(op_type, inputs, attributes)
    return (scratch:_add(op_type, "node_" .. #scratch._operations, inputs, attributes))
  end
  local function copy_of(tensor)
    if not copies[tensor] then
      local attributes = { dtype = tensor.dtype, shape = fed[tensor] or tensor:_dims() }
      local stand_in = add("Placeholder", {}, attributes)
      copies[tensor] = stand_in and stand_in.outputs[1]
    end
    return copies[tensor]
  end
  lineage.walk(tensors, function(op)
    if fed[op.outputs[1]] or not is_worth_copying(op) then return true end
    table.insert(ops, op)
  end)
  table.sort(ops, function(a, b) return a._order < b._order end)
  for _, op in ipairs(ops) do
    local inputs = {}
    for _, input in ipairs(op.inputs) do
      inputs[#inputs + 1] = copy_of(input)
    end
    local copy = #inputs == #op.inputs and add(op.type, inputs, op:_attrs()) -- if shapes clash, the run says so
    for k, output in ipairs(copy and copy.outputs or {}) do
      copies[op.outputs[k]] = not fed[op.outputs[k]] and output:_dims() and output or nil
    end
  end
  return function(tensor)
    local copy = copy_of(tensor)
    return copy and copy:_dims()
  end
end

return M
