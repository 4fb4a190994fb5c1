-- The variable that counts the steps of training.
local None = require("cg.core.none")
local Variable = require("cg.variables.variable")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local scopes = require("cg.core.scopes")
local variable_scopes = require("cg.variables.scope")

local GraphKeys = scopes.GraphKeys

local M = {}

---The variable in GraphKeys.GLOBAL_STEP, or else the one named "global_step"; nil if there is neither.
---@param graph? cg.Graph The default graph if left out.
---@return cg.Variable?
function M.get_global_step(graph)
  graph = graph or build.graph_of(nil)
  local steps, named = graph:get_collection(GraphKeys.GLOBAL_STEP), graph._by_name.global_step
  if #steps > 1 then
    errors.raise("ValueError", "the collection GraphKeys.GLOBAL_STEP has %d items, not one", #steps)
  end
  return steps[1] or named and named._variable
end

---Makes the global step: an int64 that starts at 0 and is not trained.
---@param graph? cg.Graph The default graph if left out.
---@return cg.Variable
function M.create_global_step(graph)
  graph = graph or build.graph_of(nil)
  if M.get_global_step(graph) then
    errors.raise("ValueError", "the global step already exists; use get_or_create_global_step")
  end
  return graph:_outermost(function()
    local name, collections =
      variable_scopes.get_variable_scope():_inner_name("global_step"),
      { GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP }
    return graph:name_scope(
      None,
      function() return Variable(0, false, collections, { name = name, dtype = dtypes.int64 }) end
    )
  end)
end

---The global step, made if need be. Given to `minimize`, it counts the steps.
---@param graph? cg.Graph The default graph if left out.
---@return cg.Variable
function M.get_or_create_global_step(graph) return M.get_global_step(graph) or M.create_global_step(graph) end

---The value of the global step in a Session.
---@param sess cg.Session|cg.MonitoredSession
---@param global_step_tensor cg.TensorLike
---@return integer
function M.global_step(sess, global_step_tensor) return sess:run(global_step_tensor) end

return M
