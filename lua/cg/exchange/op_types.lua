-- Which of TensorFlow's ops are ours, perhaps under another name.
local derivative = require("cg.ops.derivative")
local native = require("cg.native")

local M = {}

local is_native = {}
for _, name in ipairs(native.op_names()) do
  is_native[name] = true
end
is_native.Foreign = nil
is_native.PyFunc = nil -- its token would name some function of the importing script
is_native.GeneratorDataset = nil

-- Only imported graphs have these.
derivative.none("TensorFlow defines none", "AudioSpectrogram", "DecodeWav", "Mfcc", "StringJoin")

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
  Inv = "Reciprocal",
  InvGrad = "ReciprocalGrad",
  Rint = "Round",
  Mod = "TruncateMod",
  BiasAddV1 = "BiasAdd",
  ParallelDynamicStitch = "DynamicStitch",
  Snapshot = "Identity",
  DeepCopy = "Identity",
  GuaranteeConst = "Identity",
  Iterator = "IteratorV2",
  IteratorFromStringHandle = "IteratorFromStringHandleV2",
  IteratorGetNextSync = "IteratorGetNext",
  ExperimentalCSVDataset = "CSVDataset",
  ExperimentalUnbatchDataset = "UnbatchDataset",
  BatchCholesky = "Cholesky",
}
for name in pairs(is_native) do
  if name:find("Apply") or name:find("^Scatter%a%a%a+$") then OTHER_NAMES["Resource" .. name] = name end
  local stem = name:match("^(TensorArray.*)V3$")
  if stem then
    OTHER_NAMES[stem], OTHER_NAMES[stem .. "V2"] = name, name
  end
  if name:find("^Queue.*V2$") or name:find("Reader.*V2$") then OTHER_NAMES[name:sub(1, -3)] = name end
  if name:find("^Matrix") then OTHER_NAMES["Batch" .. name] = name end
end

---The names of the outputs of the translated ops that have several, since a function's nodes refer to them so.
local OUTPUTS = {
  BatchNormWithGlobalNormalizationGrad = "dx dm dv db dg",
  BlockLSTM = "i cs f o ci co h",
  BlockLSTMV2 = "i cs f o ci co h",
  DenseToDenseSetOperation = "result_indices result_values result_shape",
  FakeQuantWithMinMaxVarsGradient = "backprops_wrt_input backprop_wrt_min backprop_wrt_max",
  FakeQuantWithMinMaxVarsPerChannelGradient = "backprops_wrt_input backprop_wrt_min backprop_wrt_max",
  FusedBatchNormGrad = "x_backprop scale_backprop offset_backprop reserve_space_3 reserve_space_4",
  FusedBatchNormGradV2 = "x_backprop scale_backprop offset_backprop reserve_space_3 reserve_space_4",
  GRUBlockCell = "r u c h",
  GRUBlockCellGrad = "d_x d_h_prev d_c_bar d_r_bar_u_bar",
  LSTMBlockCell = "i cs f o ci co h",
  LSTMBlockCellGrad = "cs_prev_grad dicfo wci_grad wcf_grad wco_grad",
  ListDiff = "out idx",
  MaxPoolWithArgmax = "output argmax",
  NonMaxSuppressionV4 = "selected_indices valid_outputs",
  TopK = "values indices",
  UniqueWithCounts = "y idx count",
}

---The port of an output of a translated op, from 0.
---@param op string
---@param output string
---@return integer?
function M.port_of(op, output)
  local port = 0
  for name in (OUTPUTS[op] or ""):gmatch("%S+") do
    if name == output then return port end
    port = port + 1
  end
end

---@param op string
---@return boolean
function M.has(op) return is_native[op] == true end

---@param op string
---@return string?
function M.native_of(op) return is_native[op] and op or OTHER_NAMES[op] end

return M
