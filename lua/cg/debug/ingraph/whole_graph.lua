-- Checks of all variables, or of all tensors.
local build = require("cg.core.build")
local checks = require("cg.ops.checks")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local nest = require("cg.core.nest")
local text = require("cg.core.text")
local variables = require("cg.variables")

local M = {}

---A Tensor whose run fails with a FailedPreconditionError if one of the variables has no value. It holds their
---ranks. Nil if there are no variables.
---@param var_list? cg.Variable[] The global and the local variables if left out.
---@return cg.Tensor?
function M.assert_variables_initialized(var_list)
  local ranks = {}
  for k, variable in
    ipairs(nest.flatten(var_list or { variables.global_variables(), variables.local_variables() }))
  do
    if not class.is(variable, "Variable") then
      errors.raise("TypeError", "var_list must hold Variables, not %s", text.describe(variable))
    end
    ranks[k] = build.op("Rank", { variable })
  end
  return ranks[2] and build.tensor(ranks) or ranks[1]
end

---Computing it for a check would change a variable or read a checkpoint, or could not be done.
---@param op cg.Operation
---@return boolean
local function is_left_out(op)
  return op._variable ~= nil or op:_takes_variable() or op.type == "RestoreV2" or op._foreign ~= nil
end

---An Operation that applies `check_numerics` to every float tensor that the default graph has now, in the order of
---their making. So it needs every float placeholder fed. Of a loop it sees only the results. The option
---`--check-numerics` looks inside, and checks only what a run computes anyway.
---@return cg.Operation
function M.add_check_numerics_ops()
  local graph, latest = graphs.get_default_graph(), {}
  for _, op in ipairs(graph:get_operations()) do
    for _, output in ipairs(is_left_out(op) and {} or op.outputs) do
      if output.dtype.is_floating then
        latest = {
          graph:control_dependencies(
            latest,
            function() return checks.check_numerics(output, output.name) end
          ),
        }
        latest[1].op.defined_at = op.defined_at
      end
    end
  end
  return control._group(latest, "group_deps")
end

return M
