-- The hook that prints tensors.
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local hook_lib = require("cg.monitoring.hook")
local nest = require("cg.core.nest")
local progress = require("cg.monitoring.progress")
local schedule = require("cg.monitoring.schedule")
local text = require("cg.core.text")

local M = {}

---Writes the values of some tensors to standard error, in the first run and then on a schedule.
---@class cg.LoggingTensorHook: cg.SessionRunHook
---@field _tensors table
---@field _timer? cg.SecondOrStepTimer
---@field _at_end boolean
---@field _formatter? cg.Callable
---@field _tags any[]
---@field _request cg.SessionRunArgs
---@field _runs integer
---@overload fun(...: any): cg.LoggingTensorHook
local LoggingTensorHook = class.new("LoggingTensorHook", hook_lib.SessionRunHook)

---@param tensors cg.Components A map from labels to Tensors or their names, or a list of those.
---@param every_n_iter? integer Counts runs.
---@param every_n_secs? number
---@param at_end? boolean Also as the session closes.
---@param formatter? cg.Callable Makes the line, from a map of the values.
function LoggingTensorHook:init(tensors, every_n_iter, every_n_secs, at_end, formatter)
  if not build.is_list(tensors) then
    errors.raise(
      "TypeError",
      "'tensors' must be a list or a map, not %s; put it in braces",
      text.describe(tensors)
    )
  end
  if every_n_iter or every_n_secs or not at_end then
    schedule._check("every_n_secs", every_n_secs, "every_n_iter", every_n_iter)
    self._timer = schedule.SecondOrStepTimer(every_n_secs, every_n_iter)
  end
  self._tensors, self._at_end, self._formatter = tensors, at_end or false, formatter
end
M.LoggingTensorHook = api.publish(LoggingTensorHook)

---A Tensor; the name of an op with one output stands for that.
---@param given any
---@return cg.Tensor|cg.Operation
local function element_of(given)
  local element = graphs.get_default_graph():as_graph_element(given)
  if type(given) ~= "string" or element.op then return element end
  if #element.outputs ~= 1 then
    errors.raise(
      "ValueError",
      "'%s' has %d outputs; name a Tensor, such as '%s:0'",
      given,
      #element.outputs,
      given
    )
  end
  return element.outputs[1]
end

function LoggingTensorHook:begin()
  local fetches = {}
  self._tags, self._runs = {}, 0
  for k, key in ipairs(nest.keys(self._tensors)) do
    local given = self._tensors[key]
    local element = element_of(given)
    self._tags[k] = type(key) == "string" and key or type(given) == "string" and given or element.name
    fetches[self._tags[k]] = element
  end
  self._request = hook_lib.SessionRunArgs({ fetches = fetches })
  if self._timer then self._timer:reset() end
end

---@param values table<string, any>
function LoggingTensorHook:_log(values)
  local seconds = self._timer and self._timer:update_last_triggered_step(self._runs)
  if self._formatter then return progress.say("%s", tostring(self._formatter(values))) end
  local parts = {}
  for k, tag in ipairs(self._tags) do
    local value = values[tag]
    local is_fraction = type(value) == "number" and value % 1 ~= 0
    parts[k] = ("%s = %s"):format(tag, is_fraction and ("%.7g"):format(value) or tostring(value))
  end
  progress.say("%s%s", table.concat(parts, ", "), seconds and (" (%.3f sec)"):format(seconds) or "")
end

---@return cg.SessionRunArgs?
function LoggingTensorHook:before_run()
  return self._timer and self._timer:should_trigger_for_step(self._runs) and self._request or nil
end

---@param _run_context cg.SessionRunContext
---@param run_values cg.SessionRunValues
function LoggingTensorHook:after_run(_run_context, run_values)
  if run_values.results then self:_log(run_values.results) end
  self._runs = self._runs + 1
end

---@param session cg.Session
function LoggingTensorHook:end_(session)
  if self._at_end then self:_log(session:run(self._request.fetches)) end
end

return M
