-- What a picture needs to know about ops, also about those that cglua cannot run.
local attrs = require("cg.core.attrs")

local M = {}

-- How many of an optimizer step's first inputs are variables, if that is not two.
local STEP_VARIABLES = {
  GradientDescent = 1,
  ProximalGradientDescent = 1,
  AdaMax = 3,
  Adadelta = 3,
  AdagradDA = 3,
  Adam = 3,
  Ftrl = 3,
  FtrlV2 = 3,
  RMSProp = 3,
  AdamWithAmsgrad = 4,
  CenteredRMSProp = 4,
}

---Each changes its first input, with or without "Resource" before its name.
---@type table<string, boolean>
local WRITERS = {}
for name in
  ([[Assign AssignAdd AssignSub AssignVariableOp AssignAddVariableOp AssignSubVariableOp AssignVariableXlaConcatND
  CountUpTo StridedSliceAssign ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMin ScatterMax ScatterUpdate
  ScatterNdAdd ScatterNdSub ScatterNdMin ScatterNdMax ScatterNdUpdate]]):gmatch("%S+")
do
  WRITERS[name], WRITERS["Resource" .. name] = true, true
end

---How many of the op's first inputs are variables that it changes.
---@param op string
---@return integer
function M.changed_inputs(op)
  if WRITERS[op] then return 1 end
  local optimizer = op:gsub("^Resource", ""):gsub("^Sparse", ""):match("^Apply(%u%w*)$")
  return optimizer and (STEP_VARIABLES[optimizer] or 2) or 0
end

-- The position of the input that becomes a function's first parameter. Other ops, such as MapDataset, call
-- their functions with values that are not in the graph.
M.FIRST_ARGUMENT = {
  While = 1,
  StatelessWhile = 1,
  PartitionedCall = 1,
  StatefulPartitionedCall = 1,
  If = 2,
  StatelessIf = 2,
  Case = 2,
  StatelessCase = 2,
}

---Inside a function, a tensor is named by one of its op's outputs and a position in that.
---@param op string
---@param output_name string
---@param position integer
---@return integer? index Among all of the node's outputs; nil if we do not know the op.
function M.output_index(op, output_name, position)
  local is_known, signature = pcall(attrs.signature, op)
  for k, output in ipairs(is_known and signature and signature.outputs or {}) do
    if output.name == output_name then return k - 1 + position end
  end
  return nil
end

return M
