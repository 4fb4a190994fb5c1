-- Where a tensor's values come from.
local M = {}

local NONE = {}

---Ops whose result holds the elements of their first input.
local KEEPS_VALUES = {}
for op_type in
  ("Cast CheckNumerics ExpandDims Identity Print Reshape Squeeze StopGradient Transpose"):gmatch("%a+")
do
  KEEPS_VALUES[op_type] = true
end

---The tensor whose elements this one holds, after any changes of shape or type and any dropout.
---@param tensor cg.Tensor
---@return cg.Tensor
function M.source_of(tensor)
  while true do
    local op = tensor.op
    local is_stand_in = op.type == "Placeholder" -- only one in a body has an input
    local earlier = rawget(tensor, "_dropped_from") or (KEEPS_VALUES[op.type] or is_stand_in) and op.inputs[1]
    if not earlier then return tensor end
    tensor = earlier
  end
end

---Calls `visit` once for each node that these depend on by data or control, in their bodies too, and for themselves.
---@param ops (cg.Tensor|cg.Operation)[]
---@param visit fun(op: cg.Operation): boolean? True leaves out what this node depends on.
function M.walk(ops, visit)
  local pending, seen, count = {}, {}, 0
  ---@param elements (cg.Tensor|cg.Operation)[]
  local function add(elements)
    for _, element in ipairs(elements) do
      local op = element.op or element
      if not seen[op] then
        seen[op], pending[count + 1], count = true, op, count + 1
      end
    end
  end
  add(ops)
  for _, op in ipairs(pending) do -- grows while it is walked
    if not visit(op) then
      add(op.inputs)
      add(op.control_inputs)
      for _, body in ipairs(op._bodies or NONE) do
        add(body.results)
      end
    end
  end
end

return M
