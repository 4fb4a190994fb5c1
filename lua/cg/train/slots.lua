-- Slots: the variables that optimizers and averages keep beside another. Their names are keys of checkpoints, so they
-- are TensorFlow's: the variable scope, the other's name, and the slot's, with no name scope.
local None = require("cg.core.none")
local Variable = require("cg.variables.variable")
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local variable_scopes = require("cg.variables.scope")

local M = {}

---@param primary cg.Tensor A Tensor or Variable.
---@param initial_value cg.TensorLike
---@param name string
---@return cg.Variable
function M.new(primary, initial_value, name)
  return primary.graph:_outermost(function()
    local full_name = variable_scopes.get_variable_scope():_inner_name(primary.op.name .. "/" .. name)
    local is_fixed = primary.shape:is_fully_defined()
    return primary.graph:name_scope(
      None,
      function() return Variable(initial_value, false, nil, is_fixed, nil, full_name) end
    )
  end)
end

---@param primary cg.Tensor
---@param value number
---@param name string
---@return cg.Variable
function M.filled(primary, value, name)
  return M.new(primary, function()
    local shape = primary.shape:is_fully_defined() and primary:_dims() or build.op("Shape", { primary })
    return constants.fill(shape, build.tensor(value, primary.dtype))
  end, name)
end

return M
