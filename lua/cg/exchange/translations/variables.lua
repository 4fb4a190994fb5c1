-- The translations of variables. A resource variable becomes an ordinary one, and its handle the variable itself.
local Variable = require("cg.variables.variable")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---@param tensor cg.Tensor
---@return boolean
local function is_variable(tensor) return tensor.op.type == "VariableV2" and tensor.op._variable ~= nil end

---The file's own `read` node of a variable, if it has one.
---@param node cg.FileNode
---@param scope cg.ImportScope
---@return cg.FileNode?
local function read_node_of(node, scope)
  local read = scope.import.by_name[node.def.name .. "/read"]
  local is_plain = read and read.op == "Identity" and #read.inputs == 1 and not read.controls[1]
  return is_plain and read.inputs[1].node == node and read.context == node.context and read or nil
end

---@type cg.Translation
function M.VariableV2(draft, node, scope)
  local graph = draft.graph
  if graph ~= graph._root then
    errors.raise("UnimplementedError", "a variable cannot be made inside a branch or loop")
  end
  local op, read_node = draft:add("VariableV2"), read_node_of(node, scope)
  graph._controls = {}
  local read = assert(
    graph:_add("Identity", read_node and scope.name_of(read_node) or graph._names:resolve("read"), op.outputs)
  )
  local fields = { op = op, graph = graph, _ref = op.outputs[1], _read = read.outputs[1], _is_global = true }
  fields.name, fields.dtype, fields.device, fields.trainable =
    fields._ref.name, fields._ref.dtype, op.device, false
  op._variable, op._uses_variable = setmetatable(fields, Variable --[[@as table]]), true
  read._is_read, read._uses_variable = true, true
  if read_node then scope:note(read_node, read) end
  return op
end
M.Variable, M.VarHandleOp = M.VariableV2, M.VariableV2

---@type cg.Translation
function M.Assign(draft)
  local is_resource = draft.def.op == "AssignVariableOp"
  if is_resource then draft:attr("validate_shape", "bool", false) end -- its shape is fixed all the same
  local op = draft:add("Assign")
  local variable = op.inputs[1].op._variable
  if variable and not variable.initializer and op.graph == variable.graph then
    variable.initializer, variable.initial_value = op, op.inputs[2]
  end
  return op
end
M.AssignVariableOp = M.Assign

---It takes the value at its own place in the run, which a variable's `read` does not.
---@type cg.Translation
function M.ReadVariableOp(draft)
  local handle = draft:take_inputs(1)
  return draft:add("Identity", { is_variable(handle) and handle.op._variable._read or handle })
end

---@type cg.Translation
function M.Identity(draft, node, scope)
  local input = draft:take_inputs(1)
  local passes_variable = node.op == "RefIdentity"
    or (draft.def.attr.T or {}).type == dtypes.resource.as_datatype_enum
  if not is_variable(input) then return draft:add("Identity") end
  if passes_variable then
    draft.outputs = { input }
    return draft:add("NoOp", {})
  end
  if draft.graph == draft.graph._root or draft.graph._controls[1] or scope.context.pred then
    return draft:add("Identity")
  end
  draft.outputs = { input.op._variable._read } -- each body has a `read` of its own
  return draft:add("NoOp", {})
end
M.RefIdentity = M.Identity

---@type cg.Translation
function M.ResourceGather(draft)
  local variable, indices = draft:take_inputs(2)
  return draft:add("GatherV2", { variable, indices, build.tensor(0, dtypes.int32, "axis") })
end

---@type cg.Translation
function M.VariableShape(draft) return draft:add("Shape") end

return M
