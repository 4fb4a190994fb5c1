-- Which of TensorFlow's ops are ours, perhaps under another name.
local native = require("cg.native")

local M = {}

local is_native = {}
for _, name in ipairs(native.op_names()) do
  is_native[name] = true
end
is_native.Foreign = nil
is_native.PyFunc = nil -- its token would name some function of the importing script
is_native.GeneratorDataset = nil

---Ops with the inputs, attributes and first outputs of one of ours.
---@type table<string, string>
local OTHER_NAMES = {
  Variable = "VariableV2",
  VarHandleOp = "VariableV2",
  AssignAddVariableOp = "AssignAdd",
  AssignSubVariableOp = "AssignSub",
  VarIsInitializedOp = "IsVariableInitialized",
  PlaceholderV2 = "Placeholder",
  NextIteration = "Identity",
  LoopCond = "Identity",
  ControlTrigger = "NoOp",
  StatelessIf = "If",
  StatelessWhile = "While",
  FusedBatchNorm = "FusedBatchNormV3",
  FusedBatchNormV2 = "FusedBatchNormV3",
  BatchMatMul = "BatchMatMulV2",
  StackPush = "StackPushV2",
  StackPop = "StackPopV2",
}
for name in pairs(is_native) do
  if name:find("Apply") or name:find("^Scatter%a%a%a+$") then OTHER_NAMES["Resource" .. name] = name end
  local stem = name:match("^(TensorArray.*)V3$")
  if stem then OTHER_NAMES[stem .. "V2"] = name end
end

---@param op string
---@return boolean
function M.has(op) return is_native[op] == true end

---@param op string
---@return string?
function M.native_of(op) return is_native[op] and op or OTHER_NAMES[op] end

return M
