-- An initial value that uses other variables uses their initial values, so one run initializes them all.
local build = require("cg.core.build")

local M = {}

---@param op cg.Operation
---@return cg.Variable? variable The one that the op is, or is the `read` of.
local function variable_read_by(op)
  local source = op.type == "Identity" and op.inputs[1].op or op
  return source._variable
end

---The ops between the variables and `value`, oldest first. An op that changes a variable is left as it is.
---@param value cg.Tensor
---@return cg.Operation[]
local function dependent_ops(value)
  local ops, seen = { value.op }, { [value.op] = true }
  for _, op in ipairs(ops) do -- grows while it is walked
    for _, input in ipairs(variable_read_by(op) and {} or op.inputs) do
      if input.op._uses_variable and not seen[input.op] then
        seen[input.op] = true
        table.insert(ops, input.op)
      end
    end
  end
  table.sort(ops, function(a, b) return a._order < b._order end)
  return ops
end

---`value`, computed from the initial values of the variables that it uses.
---@param value cg.Tensor
---@return cg.Tensor
function M.without_variables(value)
  if not value.op._uses_variable then return value end
  local replaced = {}
  for _, op in ipairs(dependent_ops(value)) do
    local variable, inputs, changed = variable_read_by(op), {}, false
    for k, input in ipairs(op.inputs) do
      inputs[k] = replaced[input] or input
      changed = changed or inputs[k] ~= input
    end
    if variable then
      replaced[op.outputs[1]] = variable.initial_value
    elseif changed and not op:_takes_variable() then
      for k, output in ipairs(build.copy(op, inputs, op.name:match("[^/]*$")).outputs) do
        replaced[op.outputs[k]] = output
      end
    end
  end
  return replaced[value] or value
end

return M
