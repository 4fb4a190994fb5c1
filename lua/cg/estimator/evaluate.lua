-- Estimator:evaluate.
local SessionLog = require("cg.summary.session_log")
local Summary = require("cg.summary.message")
local basic_hooks = require("cg.monitoring.basic_hooks")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local global_steps = require("cg.train.global_step")
local graph_export = require("cg.monitoring.graph_export")
local hook_lib = require("cg.monitoring.hook")
local length = require("cg.estimator.length")
local log = require("cg.core.log")
local means = require("cg.metrics.means")
local progress = require("cg.monitoring.progress")
local reader = require("cg.summary.reader")
local scopes = require("cg.core.scopes")
local sessions = require("cg.monitoring.session")
local text = require("cg.core.text")
local variables = require("cg.variables")
local writer_cache = require("cg.summary.writer_cache")

---@class cg.estimator.Evaluation
---@field hooks any[]
---@field steps? integer
---@field checkpoint? string
---@field is_latest boolean
---@field folder string
---@field config? cg.ConfigProto

---@param spec cg.EstimatorSpec
---@return table<string, any> values
---@return cg.Operation update
local function metrics_of(spec)
  local loss, update_loss = means.mean(assert(spec.loss))
  local values, updates = { loss = loss, global_step = global_steps.get_global_step() }, { update_loss }
  for _, name in ipairs(text.sorted_keys(spec.eval_metric_ops)) do
    if values[name] then
      errors.raise(
        "ValueError",
        "Metric with name '%s' is not allowed, because Estimator defines one itself",
        name
      )
    end
    values[name], updates[#updates + 1] = unpack(spec.eval_metric_ops[name])
  end
  return values, control._group(updates, "update_metrics")
end

---Numbers become curves, and the results of summary ops are written under the metric's name.
---@param results table<string, any>
---@param checkpoint? string
---@return cg.Summary
local function summary_of(results, checkpoint)
  local values = {}
  for _, name in ipairs(text.sorted_keys(results)) do
    local result = results[name]
    if type(result) == "number" and name ~= "global_step" then
      table.insert(values, { tag = name, simple_value = result })
    elseif type(result) == "string" then
      local is_summary, summary = pcall(Summary.FromString, result)
      for k, value in ipairs(is_summary and summary.value or {}) do
        value.tag = ("%s/%d"):format(name, k - 1)
        table.insert(values, value)
      end
    end
  end
  values[#values + 1] = checkpoint
    and {
      tag = "checkpoint_path",
      tensor = { dtype = dtypes.string.as_datatype_enum, tensor_shape = {}, string_val = { checkpoint } },
      metadata = { plugin_data = { plugin_name = "text" } },
    }
  return Summary({ value = values })
end

---@param folder string
---@param step integer
---@return boolean
local function has_later_results(folder, step)
  local found = false
  for _, name in ipairs(gfile.IsDirectory(folder) and gfile.ListDirectory(folder) or {}) do
    pcall(function() -- a file that is damaged, or holds no events, counts as far as it can be read
      for event in reader.summary_iterator(folder .. "/" .. name) do
        found = found or (event.summary ~= nil and event.step > step)
      end
    end)
  end
  return found
end

---The hook that writes the results. Its START makes them replace earlier ones for the same step. It also hides those of
---all later steps, which is right only for the latest checkpoint.
---@param request cg.estimator.Evaluation
---@param final cg.FinalOpsHook
---@return table
local function reporter(request, final)
  local writer, give_back
  return {
    _start = function(_, monitor)
      writer, give_back = writer_cache._borrow(request.folder)
      graph_export.add_to(monitor.graph, writer)
      if request.is_latest or not has_later_results(request.folder, monitor._step) then
        writer:add_session_log(SessionLog(SessionLog.START), monitor._step)
      end
    end,
    end_ = function()
      local results = final.final_ops_values
      writer:add_summary(summary_of(results, request.checkpoint), results.global_step)
    end,
    _release = function() return give_back and give_back() end,
  }
end

---@param request cg.estimator.Evaluation
---@param model cg.estimator.Model
---@return table<string, any>
return function(request, model)
  local spec, scaffold = model.spec, model.spec.scaffold
  local values, update = metrics_of(spec)
  if scaffold.local_init_op then
    scaffold.local_init_op =
      control._group({ scaffold.local_init_op, variables.local_variables_initializer() }, "local_init")
  end
  local runs, most = length.runs_of(model.graph, update), request.steps or math.huge
  if runs == math.huge and not request.steps and not request.hooks[1] and not spec.evaluation_hooks[1] then
    errors.raise("ValueError", "the input never ends, so evaluate needs 'steps'")
  end
  local total, final = math.min(runs or math.huge, most), basic_hooks.FinalOpsHook({ final_ops = values })
  local shown = progress.ProgressHook(
    "Evaluating",
    false,
    function() return total < math.huge and total or nil end
  )
  local hooks = hook_lib._joined(
    model.hooks,
    request.hooks,
    spec.evaluation_hooks,
    { final, reporter(request, final), shown }
  )
  local session =
    sessions.SingularMonitoredSession(hooks, scaffold, "", request.config, nil, nil, request.checkpoint)
  local made = 0
  scopes.with(session, function()
    while made < most and not session:should_stop() do
      session:run(update)
      made = made + 1
    end
  end)
  if made == 0 then log.warn("the input of evaluate is empty, so its results mean nothing") end
  return final.final_ops_values
end
