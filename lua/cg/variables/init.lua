-- Variables, their collections, and the ops that initialize them.
local Variable = require("cg.variables.variable")
local build = require("cg.core.build")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gather = require("cg.ops.gather")
local nest = require("cg.core.nest")
local scopes = require("cg.core.scopes")
local text = require("cg.core.text")

local GraphKeys = scopes.GraphKeys

local M = { Variable = Variable }

---The variables that a model saves, optimizers' slots included.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Variable[]
function M.global_variables(scope) return scopes.get_collection(GraphKeys.GLOBAL_VARIABLES, scope) end
M.all_variables = M.global_variables

---The variables that optimizers change.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Variable[]
function M.trainable_variables(scope) return scopes.get_collection(GraphKeys.TRAINABLE_VARIABLES, scope) end

---The variables that are not saved, such as the counters of metrics.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Variable[]
function M.local_variables(scope) return scopes.get_collection(GraphKeys.LOCAL_VARIABLES, scope) end

---The variables of which an ExponentialMovingAverage is kept.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Variable[]
function M.moving_average_variables(scope)
  return scopes.get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)
end

---The variables that were put in GraphKeys.MODEL_VARIABLES.
---@param scope? string Keeps only those whose name starts with this.
---@return cg.Variable[]
function M.model_variables(scope) return scopes.get_collection(GraphKeys.MODEL_VARIABLES, scope) end

---Whether the variable has a value in the Session that runs this.
---@param variable cg.Variable
---@return cg.Tensor
function M.is_variable_initialized(variable) return build.op("IsVariableInitialized", { variable }) end
derivative.none("its result is bool", "IsVariableInitialized")

---The names of the variables that have no value in the Session that runs this.
---@param var_list? cg.Variable[] The global and the local variables if left out.
---@param name? string
---@return cg.Tensor
function M.report_uninitialized_variables(var_list, name)
  return build.scope(name or "report_uninitialized_variables", var_list, function()
    local names, have_values = {}, {}
    for k, variable in ipairs(nest.flatten(var_list or { M.global_variables(), M.local_variables() })) do
      have_values[k], names[k] = M.is_variable_initialized(variable), variable.op.name
    end
    return gather.boolean_mask(build.tensor(names, dtypes.string), build.op("LogicalNot", { have_values }))
  end)
end

---An Operation that gives these variables their initial values.
---@param var_list cg.Variable[]
---@param name? string
---@return cg.Operation
function M.variables_initializer(var_list, name)
  local initializers = {}
  for k, variable in ipairs(var_list) do
    if not class.is(variable, "Variable") then
      errors.raise("TypeError", "var_list must hold Variables, not %s", text.describe(variable))
    end
    initializers[k] = variable.initializer
  end
  return control._group(initializers, name or "init")
end
M.initialize_variables = M.variables_initializer

---An Operation that initializes the global variables that exist now. Make it after the optimizer, which has
---variables of its own.
---@return cg.Operation
function M.global_variables_initializer()
  local initializer = M.variables_initializer(M.global_variables())
  initializer.graph._last_initializer = initializer
  return initializer
end
M.initialize_all_variables = M.global_variables_initializer

---An Operation that initializes the local variables that exist now.
---@return cg.Operation
function M.local_variables_initializer()
  local initializer = M.variables_initializer(M.local_variables())
  initializer.graph._last_local_initializer = initializer
  return initializer
end
M.initialize_local_variables = M.local_variables_initializer

return M
