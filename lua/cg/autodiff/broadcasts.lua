-- Finds a column that meets a vector on the way to a loss. Each prediction is then compared with every label, and
-- the model learns the labels' mean.
local lineage = require("cg.core.lineage")
local text = require("cg.core.text")
local warnings = require("cg.core.warnings")

local M = {}

---Comparisons are left out, since masks are made in just this way.
local ARITHMETIC = {}
for op_type in ("Add AddV2 Sub Mul Div RealDiv DivNoNan SquaredDifference Pow Maximum Minimum"):gmatch("%w+") do
  ARITHMETIC[op_type] = true
end

---@param op cg.Operation
---@param dims (integer[]?)[] Of its two inputs.
local function check_shapes(op, dims)
  local at = #(dims[1] or {}) == 1 and 1 or 2
  local vector, column = dims[at] or {}, dims[3 - at] or {}
  if #vector ~= 1 or #column ~= 2 or column[2] ~= 1 then return end
  local rows, size = column[1], vector[1]
  if rows == 1 or size == 1 or (rows ~= size and rows >= 0 and size >= 0) then return end
  if rows ~= size and lineage.source_of(op.inputs[at]).op._variable then return end -- a weight for each feature
  warnings._warn(
    "column_broadcast",
    { op.defined_at },
    ("%s broadcasts shapes %s and %s to %s on the way to a loss, so every row meets every other"):format(
      op:_label(),
      text.tuple(dims[1]),
      text.tuple(dims[2]),
      text.tuple({ math.max(rows, size), math.max(rows, size) })
    ),
    "Give both one shape: cg.squeeze(column, 1), or cg.reshape(vector, { -1, 1 })."
  )
end

---@param op cg.Operation
local function check_node(op)
  local dims = { op.inputs[1]:_dims(), (op.inputs[2]:_dims()) }
  check_shapes(op, dims)
  for k, input in ipairs(op.inputs) do
    if not dims[k] and dims[3 - k] and input.op.type == "Placeholder" then -- only its feed tells its rank
      local earlier = input._check_feed
      function input._check_feed(value)
        if earlier then earlier(value) end
        check_shapes(op, { [k] = value.shape, [3 - k] = dims[3 - k] })
      end
    end
  end
end

---@param losses cg.Tensor[] What is being differentiated.
function M.check(losses)
  if not warnings._is_on("column_broadcast") then return end
  lineage.walk(losses, function(op)
    if op._broadcast_checked then return true end
    op._broadcast_checked = true
    if ARITHMETIC[op.type] and op.defined_at and not op._gradient_of and not op._is_imported then
      check_node(op)
    end
  end)
end

return M
