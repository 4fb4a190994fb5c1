-- Mistakes in what is given to a loss.
local errors = require("cg.core.errors")
local lineage = require("cg.core.lineage")
local warnings = require("cg.core.warnings")

local M = {}

local SQUASHES = { Softmax = "softmax", Sigmoid = "sigmoid" }

---Ops whose result holds some elements of their first input.
local PICKS = { GatherV2 = true, Slice = true, StridedSlice = true, Unpack = true, Pack = true }

---Ops that leave probabilities nearly as they are if their other input is one number, as in a guard against log(0).
local GUARDS = { Add = true, AddV2 = true, Maximum = true, Minimum = true }

---@param tensor cg.Tensor
---@return boolean
local function is_number(tensor) return tensor.op.type == "Const" and #(tensor:_dims() or {}) == 0 end

---The op that has computed the values of these logits.
---@param logits cg.Tensor
---@return cg.Operation
local function maker_of(logits)
  local op = lineage.source_of(logits).op
  local first, second = op.inputs[1], op.inputs[2]
  if PICKS[op.type] or op.type == "ClipByValue" or GUARDS[op.type] and is_number(second) then
    return maker_of(first)
  end
  if GUARDS[op.type] and is_number(first) then return maker_of(second) end
  return op
end

---@param op cg.Operation Makes probabilities.
---@param taker string
---@param advice string
local function warn(op, taker, advice)
  local place = errors.user_line()
  if not place then return end
  op._taken_as_logits = true
  warnings._warn(
    "probabilities_as_logits",
    { op.defined_at or place, place },
    ("the logits of this %s are the output of a %s (%s)"):format(taker, SQUASHES[op.type], op:_origin()),
    advice:format(SQUASHES[op.type])
  )
end

---Warns if the logits of a cross-entropy are probabilities already.
---@param logits cg.Tensor
function M.check(logits)
  local op = maker_of(logits)
  if not SQUASHES[op.type] then return end
  warn(
    op,
    "loss",
    "The loss turns logits into probabilities itself, and twice makes training slow. Give it the scores from before the %s; a last layer needs no activation."
  )
end

---Warns of a softmax of a softmax, unless a loss has said so.
---@param logits cg.Tensor
function M.check_softmax(logits)
  local op = maker_of(logits)
  if op.type ~= "Softmax" or op._taken_as_logits then return end
  warn(
    op,
    "softmax",
    "A second softmax makes all probabilities nearly equal. Give it the scores from before the first %s."
  )
end

---What to do about labels that should have the shape of the predictions, but have not.
---@param labels cg.Tensor
---@param predictions cg.Tensor
---@return string?
function M.shape_advice(labels, predictions)
  local given, wanted = labels:_dims() or {}, predictions:_dims() or {}
  local classes = wanted[#wanted]
  if #given == #wanted - 1 and classes == 1 then
    return "Make the labels a column with cg.expand_dims(labels, -1)"
  end
  if #given == #wanted + 1 and given[#given] == 1 then
    return "Drop the labels' last axis with cg.squeeze(labels, -1)"
  end
  if #given == #wanted - 1 or (#given == #wanted and given[#given] == 1) then
    local advice =
      "For class numbers, use the cross-entropy with `sparse` in its name, or cg.one_hot(labels, %s)"
    return advice:format(classes < 0 and "classes" or classes)
  end
end

return M
