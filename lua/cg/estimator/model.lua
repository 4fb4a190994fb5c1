-- Builds an Estimator's graph for one mode, from the script's input function and model_fn.
local Saver = require("cg.saving.saver")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local global_steps = require("cg.train.global_step")
local graphs = require("cg.core.graph")
local nest = require("cg.core.nest")
local scaffolds = require("cg.monitoring.scaffold")
local scopes = require("cg.core.scopes")
local specs = require("cg.estimator.spec")
local text = require("cg.core.text")
local warm_start = require("cg.saving.warm_start")

local M = {}

---Calls a function of the script's. As in TensorFlow, a parameter gets the value of its name; one with another name
---gets the value of its position, if `order` has one.
---@param fn cg.Callable
---@param values table<string, any>
---@param known string[] The names of the values.
---@param order string[]
---@return any ...
local function call(fn, values, known, order)
  local arguments, is_known = {}, {}
  for _, name in ipairs(known) do
    is_known[name] = true
  end
  for k = 1, #known do
    local name = type(fn) == "function" and debug.getlocal(fn, k)
    arguments[k] = values[is_known[name] and name or order[k] or false]
  end
  return fn(unpack(arguments, 1, #known))
end

---@class cg.estimator.Model
---@field graph cg.Graph
---@field spec cg.EstimatorSpec
---@field hooks any[] Those that the input needs.

---Otherwise the model is built in the input's graph, and the error that follows blames one of its variables.
---@param input any A Dataset, or a nesting of Tensors.
local function check_made_here(input)
  for _, part in ipairs(class.is(input, "Dataset") and { input._handle } or nest.flatten(input)) do
    if build.is_tensor(part) and part.graph ~= graphs.get_default_graph() then
      local message = "input_fn gave '%s' of another graph. Each call of it has a new graph, and must make its Tensors "
        .. "or its Dataset itself"
      errors.raise("ValueError", message, part.name)
    end
  end
end

---@param estimator cg.Estimator
---@param input_fn cg.Callable
---@param mode string
---@param hooks any[]
---@return any features
---@return any labels
local function read_input(estimator, input_fn, mode, hooks)
  if class.is(input_fn, "Dataset") then
    errors.raise(
      "TypeError",
      "input_fn must be a function that makes the Dataset, since each call has a new graph"
    )
  end
  local values = { mode = mode, params = estimator.params, config = estimator.config }
  local features, labels = call(input_fn, values, { "mode", "params", "config" }, {})
  check_made_here(features or {})
  check_made_here(labels or {})
  if class.is(features, "Dataset") then
    local iterator = features:make_initializable_iterator()
    table.insert(hooks, { after_create_session = function(_, session) session:run(iterator.initializer) end })
    features = iterator:get_next()
  end
  if features == nil then
    errors.raise(
      "ValueError",
      "input_fn must return features and labels, or a Dataset of them, but returned nothing"
    )
  end
  if labels == nil and build.is_list(features) and features[1] ~= nil then
    if #features ~= 2 then
      local message =
        "input_fn must give features and labels, or only features, not a list of %d; put features in a map"
      errors.raise("ValueError", message, #features)
    end
    features, labels = features[1], features[2]
  end
  return features, labels
end

---@param estimator cg.Estimator
---@param features any
---@param labels any
---@param mode string
---@return cg.EstimatorSpec
local function call_model_fn(estimator, features, labels, mode)
  local ORDER = { "features", "labels", "mode", "params", "config" }
  local values = {
    features = features,
    labels = labels,
    mode = mode,
    params = estimator.params,
    config = estimator.config,
  }
  local spec = call(estimator.model_fn, values, ORDER, ORDER)
  if not class.is(spec, "EstimatorSpec") then
    errors.raise(
      "ValueError",
      "model_fn should return an EstimatorSpec, not %s, in the mode '%s'",
      text.describe(spec),
      mode
    )
  end
  if spec.mode ~= mode then
    errors.raise(
      "ValueError",
      "model_fn was called in the mode '%s', but its EstimatorSpec is for '%s'",
      mode,
      spec.mode
    )
  end
  return spec
end

---A Saver with the configuration's limits.
---@param config cg.RunConfig
---@param var_list? table
---@return cg.Saver
function M.saver(config, var_list)
  return Saver({
    var_list = var_list,
    defer_build = not var_list,
    max_to_keep = config.keep_checkpoint_max,
    keep_checkpoint_every_n_hours = config.keep_checkpoint_every_n_hours,
  })
end

---Builds a new graph, and returns `body(model)` with that as the default.
---@param estimator cg.Estimator
---@param input_fn cg.Callable
---@param mode string
---@param checkpoint? string The one that its variables will come from.
---@param body fun(model: cg.estimator.Model): ...
---@return any ...
function M.with(estimator, input_fn, mode, checkpoint, body)
  local graph, hooks = graphs.Graph(), {}
  graph.seed = estimator.config.tf_random_seed or graph.seed
  return graph:as_default(function()
    global_steps.create_global_step()
    local features, labels = read_input(estimator, input_fn, mode, hooks)
    local spec = call_model_fn(estimator, features, mode ~= specs.ModeKeys.PREDICT and labels or nil, mode)
    spec.scaffold = scaffolds.Scaffold({ copy_from_scaffold = spec.scaffold }) -- the script may use its own again
    if estimator._warm_start_from and not checkpoint then
      local by_name = {}
      for _, variable in ipairs(scopes.get_collection(scopes.GraphKeys.TRAINABLE_VARIABLES)) do
        by_name[variable.op.name] = variable
      end
      warm_start.init_from_checkpoint(estimator._warm_start_from, by_name)
    end
    return body({ graph = graph, spec = spec, hooks = hooks })
  end)
end

return M
