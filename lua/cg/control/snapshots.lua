-- A gradient runs after its branch or loop, when a variable that this changes no longer has the value that was used.
-- So a body reads each such variable before its writes, and its gradient uses that snapshot instead.
local M = {}

---The variables that some op reads after a write to them.
---@param ops cg.Operation[] In order of creation.
---@return table<cg.Variable, boolean>
local function read_after_writes(ops)
  local late, written_by = {}, {}
  for _, op in ipairs(ops) do
    local written = {}
    for _, sources in ipairs({ op.inputs, op.control_inputs }) do
      for _, source in ipairs(sources) do
        for variable in pairs(written_by[source.op or source] or {}) do
          written[variable] = true
        end
      end
    end
    local is_write = op:_takes_variable() and not op._bodies
    for k, input in ipairs(op.inputs) do
      local variable = (input.op._is_read and input.op.inputs[1] or input).op._variable
      if variable and written[variable] and not (is_write and k == 1) then late[variable] = true end
    end
    op:_note_changed_variables(written)
    written_by[op] = written
  end
  return late
end

---Fills in `body.snapshots`, and returns the new tensors, which must be kept for the gradient.
---@param body cg.Body
---@param results cg.Tensor[]
---@param earlier? cg.Operation[] Ops of the same node that run before the body.
---@return cg.Tensor[]
function M.take(body, results, earlier)
  local ops, changed, taken = body:needed_by(results), {}, {}
  for _, list in ipairs({ ops, earlier }) do
    for _, op in ipairs(list) do
      op:_note_changed_variables(changed)
    end
  end
  if next(changed) == nil then return taken end
  local late = read_after_writes(ops)
  for _, op in ipairs(ops) do
    local variable = op._variable
    if variable and changed[variable] then
      local snapshot = not late[variable] and body:as_default(function() return variable:read_value() end)
      body.snapshots[op.outputs[1]], taken[#taken + 1] = snapshot, snapshot or nil
    end
  end
  return taken
end

return M
