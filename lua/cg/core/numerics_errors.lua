-- What to do about the NaN or infinity that --check-numerics has stopped at.
local array = require("cg.core.array")
local lineage = require("cg.core.lineage")

local M = {}

local LOG = "The log of 0 is -inf, and that of a negative number NaN. For a cross-entropy use a loss that takes logits, "
  .. "such as cg.losses.softmax_cross_entropy; otherwise cg.log(cg.maximum(x, 1e-8))"
local DIVISION = "It divides by 0, or nearly. Add a small number to the divisor, or use cg.div_no_nan"
local ROOT =
  "A negative number has no square root. If rounding took it below 0, write cg.sqrt(cg.maximum(x, 1e-12))"
local STEEP_ROOT =
  "The gradient of a square root is infinite at 0, also inside cg.norm. Add a small number under it: cg.sqrt(x + 1e-12)"
local EXP = "exp overflows above 88 in float32. Use cg.nn.softmax, cg.sigmoid, cg.nn.softplus or cg.reduce_logsumexp, "
  .. "which do not; or subtract the maximum first"
local POWER =
  "A negative number has no fractional power, and at 0 a power below 1 is infinitely steep. Keep the base above 0 with cg.maximum(x, 1e-12)"
local DIVERGED = "The numbers have outgrown their type. If training diverges, lower the learning rate, scale the inputs, "
  .. "or clip the gradients with cg.clip_by_global_norm"

---By the type of the op that failed, or of the one whose gradient did.
local ADVICE = {
  Log = LOG,
  Log1p = LOG,
  Div = DIVISION,
  RealDiv = DIVISION,
  FloorDiv = DIVISION,
  FloorMod = DIVISION,
  Reciprocal = DIVISION,
  Sqrt = ROOT,
  Rsqrt = "1 / sqrt(x) needs x above 0. Add a small number under the root",
  Exp = EXP,
  Expm1 = EXP,
  Pow = POWER,
  Acos = "It is defined from -1 to 1, and infinitely steep at both. Keep its input inside with cg.clip_by_value",
}
ADVICE.Asin, ADVICE.Atanh = ADVICE.Acos, ADVICE.Acos

---@param message string
---@return number The largest size among the inputs' ranges.
local function largest_input(message)
  local largest = 0
  for numbers in message:gmatch("%] ([^\n]*)") do
    for word in numbers:gmatch("%S+") do
      largest = math.max(largest, math.abs(tonumber(word) or 0))
    end
  end
  return largest
end

---@param op cg.Operation
---@param message string
---@return string?
local function cause_of(op, message)
  local LARGE = 1e6
  local forward, is_large = op._gradient_of or op, largest_input(message) > LARGE
  if message:find("is empty") then
    return "An input has no elements. Check that no batch, mask or slice is empty"
  end
  if forward.type == "Sqrt" and op ~= forward then return STEEP_ROOT end
  local advice = not (is_large and forward.type == "Pow") and ADVICE[forward.type]
  if advice == EXP and op._uses_variable then
    return EXP .. ". If training diverges, lower the learning rate"
  end
  return advice or is_large and DIVERGED or nil
end

---@param value any An Array, or nil.
---@param wants_nan boolean Or else an infinity.
---@return boolean
local function holds(value, wants_nan)
  if not value or not value.dtype.is_floating or value.size == 0 then return false end
  local least, most = value:min(), value:max()
  if wants_nan then return least ~= least end
  return least == -math.huge or most == math.huge
end

---Says which feed, initial value or constant has brought in what no op made.
---@param run cg.FailedRun
---@param wants_nan boolean
---@return string
local function source_of(run, wants_nan)
  local fed, what, found = {}, wants_nan and "NaN" or "an infinity", {}
  for k, tensor in ipairs(run.fed) do
    fed[tensor.op] = array.from(run.values[k], tensor.dtype)
  end
  local function is_bad_constant(op) return op.type == "Const" and holds(op:get_attr("value"), wants_nan) end
  local function note(format, op) table.insert(found, format:format(op.name, op:_origin(), what)) end
  local function visit(op)
    if holds(fed[op], wants_nan) then
      note("The value fed for '%s' (%s) holds %s", op)
    elseif op.type == "VariableV2" and op._variable and op == op._variable.op then
      local is_bad = false
      lineage.walk(
        { op._variable.initial_value },
        function(part) is_bad = is_bad or is_bad_constant(part) end
      )
      if is_bad then note("The initial value of '%s' (%s) holds %s", op) end
    elseif is_bad_constant(op) then
      note("The constant '%s' (%s) holds %s", op)
    end
    return fed[op] ~= nil
  end
  lineage.walk(run.culprits[1].inputs, visit)
  if not found[1] and run.culprits[1].graph ~= run.culprits[1].graph._root then
    lineage.walk(run.fetches, visit)
  end
  local advice = wants_nan and ". Clean the data, as with cg.np.nan_to_num"
    or ". inf - inf and 0 * inf are NaN: for a mask, use cg.where or a large number such as -1e9"
  local unknown = "It came in as data: from a dataset or file, or in a variable that was loaded or restored"
  return (found[1] or unknown) .. advice
end

---@param run cg.FailedRun Its message is that of src/session/numerics.c.
---@return string?
function M.advice(run)
  if run.message:find("^[^\n]* finite inputs") then return cause_of(run.culprits[1], run.message) end
  return source_of(run, run.message:find("^it was given NaN") ~= nil)
end

return M
