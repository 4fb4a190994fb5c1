-- The functions that act on the default graph: scopes and collections.
local None = require("cg.core.none")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")

local M = {}

---The names of the collections that the library itself uses, and the others that TensorFlow defines.
M.GraphKeys = {
  GLOBAL_VARIABLES = "variables",
  VARIABLES = "variables",
  LOCAL_VARIABLES = "local_variables",
  METRIC_VARIABLES = "metric_variables",
  MODEL_VARIABLES = "model_variables",
  TRAINABLE_VARIABLES = "trainable_variables",
  SUMMARIES = "summaries",
  QUEUE_RUNNERS = "queue_runners",
  TABLE_INITIALIZERS = "table_initializer",
  ASSET_FILEPATHS = "asset_filepaths",
  MOVING_AVERAGE_VARIABLES = "moving_average_variables",
  REGULARIZATION_LOSSES = "regularization_losses",
  CONCATENATED_VARIABLES = "concatenated_variables",
  SAVERS = "savers",
  WEIGHTS = "weights",
  BIASES = "biases",
  ACTIVATIONS = "activations",
  UPDATE_OPS = "update_ops",
  LOSSES = "losses",
  SAVEABLE_OBJECTS = "saveable_objects",
  RESOURCES = "resources",
  LOCAL_RESOURCES = "local_resources",
  TRAINABLE_RESOURCE_VARIABLES = "trainable_resource_variables",
  INIT_OP = "init_op",
  LOCAL_INIT_OP = "local_init_op",
  READY_OP = "ready_op",
  READY_FOR_LOCAL_INIT_OP = "ready_for_local_init_op",
  SUMMARY_OP = "summary_op",
  GLOBAL_STEP = "global_step",
  EVAL_STEP = "eval_step",
  TRAIN_OP = "train_op",
  COND_CONTEXT = "cond_context",
  WHILE_CONTEXT = "while_context",
}

---Calls `body(scope)` and returns its results. The nodes that it makes get names that start with the scope, and
---TensorBoard draws them in one box.
---
---    local y = cg.name_scope("layer", function() return cg.constant(1, { name = "a" }) end)
---    print(y.name) --> layer/a:0
---@param name string|cg.None A name that is taken gets a number. One with a trailing slash is re-entered.
---@param default_name? string Used if `name` is cg.None.
---@param values? any[] Tensors whose graph becomes the default.
---@param body function
---@return any ...
function M.name_scope(name, default_name, values, body)
  return build.scope(name == None and (default_name or "") or name --[[@as string]], values, body)
end

---Calls `body` and returns its results. The nodes that it makes run only after `control_inputs` have.
---@param control_inputs any[]|cg.None Tensors and Operations; cg.None lifts the enclosing dependencies.
---@param body function
---@return any ...
function M.control_dependencies(control_inputs, body)
  return graphs.get_default_graph():control_dependencies(control_inputs, body)
end

---Calls `body` and returns its results. The nodes that it makes ask for this device. There are only CPUs, so a run
---fails if any node asks for another, unless the Session's ConfigProto has `allow_soft_placement`.
---@param device_name_or_function string|cg.None Such as "/cpu:0"; cg.None lifts the enclosing requests.
---@param body function
---@return any ...
function M.device(device_name_or_function, body)
  return graphs.get_default_graph():device(device_name_or_function, body)
end

---Adds a value to a named list in the default graph.
---@param name any
---@param value cg.Nest
function M.add_to_collection(name, value) graphs.get_default_graph():add_to_collection(name, value) end

---Adds a value to each of several collections, once.
---@param names any A list of names, or one name.
---@param value cg.Nest
function M.add_to_collections(names, value)
  local seen = {}
  for _, name in ipairs(type(names) == "table" and names or { names }) do
    if not seen[name] then M.add_to_collection(name, value) end
    seen[name] = true
  end
end

---A copy of a collection of the default graph.
---@param key any
---@param scope? string Keeps only the items whose `name` starts with this.
---@return any[]
function M.get_collection(key, scope) return graphs.get_default_graph():get_collection(key, scope) end

---The list that holds a collection of the default graph; changing it changes the collection.
---@param key any
---@return any[]
function M.get_collection_ref(key) return graphs.get_default_graph():get_collection_ref(key) end

---Python's `with`: calls `body(resource)`, returns its results, and closes the resource, even after an error.
---A Session is the default one meanwhile.
---
---    cg.with(cg.Session(), function() print(cg.constant(2):eval()) end) --> 2
---@param resource cg.Nest A Session, a FileWriter, a file, or anything else with a `close` method.
---@param body function
---@return any ...
function M.with(resource, body)
  if
    (type(resource) ~= "table" and type(resource) ~= "userdata")
    or resource == None
    or not resource.close
  then
    errors.raise("TypeError", "cg.with needs something to close, such as a Session or a file")
  end
  local function close()
    if io.type(resource) == "closed file" then return end
    local closed, reason = resource:close()
    if io.type(resource) and not closed then
      errors.raise("UnknownError", "cannot close the file: %s", reason)
    end
  end
  if type(resource) == "table" and resource._enter then
    return errors.finally(close, resource._enter, resource, body)
  end
  return errors.finally(close, body, resource)
end

return M
