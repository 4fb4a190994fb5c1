-- Estimator:predict.
local array = require("cg.core.array")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local length = require("cg.estimator.length")
local log = require("cg.core.log")
local nest = require("cg.core.nest")
local sessions = require("cg.monitoring.session")
local text = require("cg.core.text")

---@class cg.estimator.Prediction
---@field hooks any[]
---@field keys? string[]
---@field checkpoint? string
---@field config? cg.ConfigProto
---@field by_example boolean

---@param predictions any
---@param keys? string[]
---@return any
local function chosen(predictions, keys)
  if not keys or not keys[1] then return predictions end
  if not build.is_list(predictions) then
    errors.raise("ValueError", "predict_keys needs predictions that are a map, but they are one Tensor")
  end
  local kept, known = {}, table.concat(text.sorted_keys(predictions), ", ")
  for _, key in ipairs(keys) do
    kept[key] = predictions[key]
  end
  if not next(kept) then
    local message = "none of the predict_keys (%s) is among the predictions (%s)"
    errors.raise("ValueError", message, table.concat(keys, ", "), known)
  end
  for _, key in ipairs(keys) do
    if not kept[key] then
      log.warn("predict_keys has '%s', which is not among the predictions (%s)", key, known)
    end
  end
  return kept
end

---@param batch any
---@return integer
local function rows_of(batch)
  local is_map, rows = build.is_list(batch), nil
  for _, key in ipairs(is_map and nest.keys(batch) or { false }) do
    local name, value = "predictions", batch
    if is_map then
      name, value = "predictions." .. tostring(key), batch[key]
    end
    if not array.is(value) then
      local message =
        "%s is a scalar, but needs a row for each example; or give { yield_single_examples = false }"
      errors.raise("ValueError", message, name)
    end
    if rows and #value ~= rows then
      errors.raise(
        "ValueError",
        "Batch length of predictions should be same: %s has %d rows, not %d",
        name,
        #value,
        rows
      )
    end
    rows = #value
  end
  return rows or errors.raise("ValueError", "the predictions are an empty map")
end

---@param session cg.MonitoredSession
---@param fetches any
---@return any batch Nil at the end, where the session is closed, as it is after an error.
local function next_batch(session, fetches)
  local batch = session:_enter(function()
    if not session:should_stop() then return session:run(fetches) end
  end)
  if batch == nil then session:close() end
  return batch
end

---@param request cg.estimator.Prediction
---@param model cg.estimator.Model
---@return fun(): any
return function(request, model)
  local spec, graph = model.spec, model.graph
  local fetches = chosen(spec.predictions, request.keys)
  if
    length.runs_of(graph, fetches) == math.huge
    and not request.hooks[1]
    and not spec.prediction_hooks[1]
  then
    log.warn("the input of predict never ends, and so nor do the predictions")
  end
  local hooks = hook_lib._joined(model.hooks, request.hooks, spec.prediction_hooks)
  local session =
    sessions.SingularMonitoredSession(hooks, spec.scaffold, "", request.config, nil, nil, request.checkpoint)
  local batch, row, rows = nil, 0, 0
  return function()
    while row == rows do
      batch = graph:as_default(function() return next_batch(session, fetches) end)
      if batch == nil or not request.by_example then return batch end
      row, rows = 0, rows_of(batch)
    end
    row = row + 1
    return nest.map(batch, function(values) return values[row] end)
  end
end
