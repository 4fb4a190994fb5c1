-- What the assertions share. That of an element-wise condition shows the first elements that break it.
local array = require("cg.core.array")
local build = require("cg.core.build")
local checks = require("cg.ops.checks")
local cond = require("cg.control.cond")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")

local M = {}

local USUAL_SUMMARIZE = 3

---@class cg.Condition
---@field claim string Such as "Condition x < y did not hold element-wise:".
---@field holds cg.Tensor
---@field operands cg.Tensor[] x, and perhaps y; they broadcast to the shape of `holds`.
---@field data? any[] To show instead of the claim and the operands.
---@field summarize? integer
---@field message? string

---Works on Tensors or on Arrays.
---@param apply fun(op_type: string, inputs: any[]): any
---@param constant fun(value: any, dtype: cg.DType): any
---@param holds any
---@param operands any[]
---@param most integer Negative for all.
---@return any[] findings How many elements break it, of how many, the first ones' indices, and each operand there.
local function find_breaches(apply, constant, holds, operands, most)
  local first, axis = most < 0 and ":" or (":%d"):format(most), constant(0, dtypes.int32)
  local function flat(value) return apply("Reshape", { value, constant({ -1 }, dtypes.int32) }) end
  local broken, shape = apply("LogicalNot", { holds }), apply("Shape", { holds })
  local positions = flat(apply("Where", { flat(broken) }))
  local shown = positions:slice(first)
  local findings =
    { apply("Size", { positions }), apply("Size", { holds }), apply("Where", { broken }):slice(first) }
  for _, operand in ipairs(operands) do
    table.insert(findings, apply("GatherV2", { flat(apply("BroadcastTo", { operand, shape })), shown, axis }))
  end
  return findings
end

---The findings for a run. They are computed only in one that fails.
---@param condition cg.Condition
---@param all_hold cg.Tensor
---@return cg.Tensor[]
local function findings_in_run(condition, all_hold)
  local function nothing()
    local blanks =
      { build.tensor(0, dtypes.int32), build.tensor(0, dtypes.int32), constants.zeros({ 0 }, dtypes.int64) }
    for _, operand in ipairs(condition.operands) do
      table.insert(blanks, build.tensor({}, operand.dtype))
    end
    return blanks
  end
  local function something()
    local most = condition.summarize or USUAL_SUMMARIZE
    return find_breaches(build.op, build.tensor, condition.holds, condition.operands, most)
  end
  return cond.cond(all_hold, nothing, something, true, "breaches")
end

---@param condition cg.Condition
---@param findings? any[] None for a scalar, whose operands are `values`.
---@param values? any[]
---@return any[] parts Strings, and Tensors or Arrays.
local function report(condition, findings, values)
  local parts = { condition.claim }
  if findings then
    parts = { condition.claim, findings[1], "of", findings[2], "elements break it, first at", findings[3] }
    values = { unpack(findings, 4) }
  end
  for k, operand in ipairs(condition.operands) do
    table.insert(parts, ("%s (%s) = "):format(k == 1 and "x" or "y", operand.name))
    table.insert(parts, (values or condition.operands)[k])
  end
  return parts
end

---The user's message, and then the parts.
---@param message? string
---@param parts any[]
---@return any[]
local function after_message(message, parts)
  return message and table.move(parts, 1, build.length(parts), 2, { message }) or parts
end

---Raises an error that starts with the user's message.
---@param code string
---@param message? string
---@param format string
---@param ... any
function M.refuse(code, message, format, ...)
  errors.raise(code, "%s%s", message and message .. ".  " or "", format:format(...))
end

---The result of an assertion that is known to hold without a run.
---@return cg.Operation
function M.decided() return control.no_op("static_checks_determined_all_ok") end

---An Assert that shows the message, and then the user's data or else our parts.
---@param holds cg.Tensor One bool.
---@param parts any[] Shown whole, unless `summarize` is given.
---@param data? any[]
---@param summarize? integer
---@param message? string
---@return cg.Operation
function M.assert_showing(holds, parts, data, summarize, message)
  local shown = checks._shown(after_message(message, data or parts))
  return checks._assert(holds, shown, summarize or not data and -1 or nil)
end

---Raises now if the operands are known without a run, and break the condition.
---@param condition cg.Condition One op compares its operands.
function M.check_now(condition)
  local comparison, values = condition.holds.op, {}
  for k, operand in ipairs(comparison.inputs) do
    values[k] = operand:_value()
    if not values[k] then return end
  end
  local holds, most = array.evaluate(comparison.type, values), condition.summarize or USUAL_SUMMARIZE
  if array.evaluate("Where", { array.evaluate("LogicalNot", { holds }) }).shape[1] == 0 then return end
  local findings = holds.ndim > 0 and find_breaches(array.evaluate, array.new, holds, values, most) or nil
  local words = {}
  for k, part in
    ipairs(after_message(condition.message, condition.data or report(condition, findings, values)))
  do
    local value = build.is_tensor(part) and part:_as_tensor():_value() or part
    words[k] = tostring(value):gsub("%s+", " "):gsub(" $", "")
  end
  errors.raise("InvalidArgumentError", "assertion failed: %s", table.concat(words, " "))
end

---@param condition cg.Condition
---@return cg.Operation
function M.add_assert(condition)
  local all_hold, dims = reduce.reduce_all(condition.holds), condition.holds:_dims()
  local has_findings = not condition.data and not (dims and #dims == 0)
  local parts = report(condition, has_findings and findings_in_run(condition, all_hold) or nil)
  local summarize = condition.data and condition.summarize -- the findings are cut already
  return M.assert_showing(all_hold, parts, condition.data, summarize, condition.message)
end

return M
