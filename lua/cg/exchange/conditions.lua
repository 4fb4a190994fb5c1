-- Which tensors of a file are one condition. A branch may be entered by the condition itself, by copies of it, and in
-- a second gradient by asking which input a Merge took.
local native = require("cg.native")

local M = {}

---The tensor whose value another has, or for a bool the opposite of.
---@class cg.Origin: cg.FileEdge
---@field is_opposite? boolean

---@class cg.FileNode
---@field origin? cg.Origin That of its outputs, if they only pass a value on.

---@param edge cg.FileEdge
---@return cg.Origin
function M.origin(edge) return edge.node.origin or { node = edge.node, port = edge.port } end

---@param a cg.FileEdge
---@param b cg.FileEdge
---@return boolean
function M.same(a, b) return a.node == b.node and a.port == b.port end

---@param merge cg.FileEdge
---@param edge cg.FileEdge
---@return cg.Context? branch The one that was taken, if these are a Merge's `value_index` and a constant equal to it.
local function branch_of_index(merge, edge)
  local tensor = (M.origin(edge).node.def.attr.value or {}).tensor
  if
    merge.port ~= 1
    or not merge.node.branches
    or not tensor
    or (tensor.tensor_shape or { dim = {} }).dim[1]
  then
    return nil
  end
  local is_valid, index = pcall(native.array_from_proto, tensor)
  return is_valid and merge.node.branches[(tonumber(index:totable()) or -1) + 1] or nil
end

---Sets a node's `origin`, once its inputs have theirs.
---@param node cg.FileNode
function M.trace(node)
  local op, first = node.op, node.inputs[1] and M.origin(node.inputs[1])
  if op == "Identity" or op == "RefIdentity" or op == "ReadVariableOp" or op == "Enter" or node.pred then
    node.origin = first
  elseif op == "LogicalNot" and first then
    node.origin = { node = first.node, port = first.port, is_opposite = not first.is_opposite }
  elseif op == "Equal" and #node.inputs == 2 then
    local branch = branch_of_index(first, node.inputs[2])
    node.origin = branch
      and { node = branch.pred.node, port = branch.pred.port, is_opposite = not branch.is_true }
  end
end

return M
