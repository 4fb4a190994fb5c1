-- Finds a column that meets a vector on the way to a loss. Each prediction is then compared with every label, and
-- the model learns the labels' mean.
local fed_shapes = require("cg.core.fed_shapes")
local lineage = require("cg.core.lineage")
local text = require("cg.core.text")
local warnings = require("cg.core.warnings")

local M = {}

---Comparisons are left out, since masks are made in just this way.
local ARITHMETIC = {}
for op_type in ("Add AddV2 Sub Mul Div RealDiv DivNoNan SquaredDifference Pow Maximum Minimum"):gmatch("%w+") do
  ARITHMETIC[op_type] = true
end

---Whether one shape is [n, 1] and the other [n], with n above 1. Sizes that are both unknown count as equal.
---@param column? integer[]
---@param vector? integer[]
---@return boolean? meet Nil if only a run can tell.
local function meet(column, vector)
  if column and (#column ~= 2 or math.abs(column[2]) ~= 1 or column[1] == 1) then return false end
  if vector and (#vector ~= 1 or vector[1] == 1) then return false end
  if not column or not vector or column[2] < 0 or (column[1] < 0) ~= (vector[1] < 0) then return nil end
  return column[1] == vector[1]
end

---@param op cg.Operation
---@param dims (integer[]?)[] Of its two inputs.
---@param are_fed? boolean They are those of one run.
---@return boolean is_decided
local function check_shapes(op, dims, are_fed)
  local is_decided = true
  for at, vector in ipairs(op.inputs) do
    local is_weight = are_fed and lineage.source_of(vector).op._variable -- one for each feature
    local is_met = not is_weight and meet(dims[3 - at], dims[at])
    is_decided = is_decided and is_met ~= nil
    if is_met then
      warnings._warn(
        "column_broadcast",
        { op.defined_at },
        ("%s broadcasts shapes %s and %s to %s on the way to a loss, so every row meets every other"):format(
          op:_label(),
          text.tuple(dims[1]),
          text.tuple(dims[2]),
          text.tuple({ dims[at][1], dims[at][1] })
        ),
        "Give both one shape: cg.squeeze(column, 1), or cg.reshape(vector, { -1, 1 })."
      )
    end
  end
  return is_decided
end

---@param ops cg.Operation[] Those whose static shapes do not tell.
local function check_when_fed(ops)
  local function check(fed)
    local inputs, undecided = {}, {}
    for _, op in ipairs(ops) do
      table.move(op.inputs, 1, 2, #inputs + 1, inputs)
    end
    local dims_of = fed_shapes.infer(inputs, fed)
    for _, op in ipairs(ops) do
      local is_decided = check_shapes(op, { dims_of(op.inputs[1]), (dims_of(op.inputs[2])) }, true)
      undecided[#undecided + 1] = not is_decided and op or nil
    end
    ops = undecided
    return ops[1] == nil
  end
  table.insert(ops[1].graph._feed_watchers, { check = check, seen = {} })
end

---@param op cg.Operation
---@return boolean
local function is_users_arithmetic(op)
  if not ARITHMETIC[op.type] or not op.defined_at or op._gradient_of or op._is_imported then return false end
  return lineage.source_of(op.inputs[1]) ~= lineage.source_of(op.inputs[2]) -- or else all pairs are meant
end

---@param losses cg.Tensor[] What is being differentiated.
function M.check(losses)
  if not warnings._is_on("column_broadcast") then return end
  local undecided = {}
  lineage.walk(losses, function(op)
    if op._broadcast_checked then return true end
    op._broadcast_checked = true
    if is_users_arithmetic(op) and not check_shapes(op, { op.inputs[1]:_dims(), (op.inputs[2]:_dims()) }) then
      undecided[#undecided + 1] = op.graph == op.graph._root and op or nil
    end
  end)
  if undecided[1] then check_when_fed(undecided) end
end

return M
