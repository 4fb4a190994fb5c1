-- Mistakes in what is given to a loss.
local errors = require("cg.core.errors")
local lineage = require("cg.core.lineage")
local warnings = require("cg.core.warnings")

local M = {}

local SQUASHES = { Softmax = "softmax", Sigmoid = "sigmoid" }

---Warns if the logits of a cross-entropy are probabilities already.
---@param logits cg.Tensor
function M.check(logits)
  local op = lineage.source_of(logits).op
  local squash, place = SQUASHES[op.type], errors.user_line()
  if not squash or not place then return end
  warnings._warn(
    "probabilities_as_logits",
    { op.defined_at or place, place },
    ("the logits of this loss are the output of a %s (%s)"):format(squash, op:_origin()),
    ("The loss turns logits into probabilities itself, and twice makes training slow. Give it the scores from before the %s; a last layer needs no activation."):format(
      squash
    )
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
