-- One run of a monitored session: merges what the caller and the hooks ask of it, and hands out the results.
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local hook_lib = require("cg.monitoring.hook")
local nest = require("cg.core.nest")
local run_options = require("cg.core.run_options")
local text = require("cg.core.text")

local M = {}

local Base = hook_lib.SessionRunHook

---Appends fetches to a list. A plain list or map is taken apart, since a Session runs a flat list much faster.
---@param flat any[]
---@param fetches any
---@return any[]|false keys Those of its parts; false if it went in whole.
local function add_fetches(flat, fetches)
  local first = #flat + 1
  if type(fetches) == "table" and not getmetatable(fetches) then
    local keys, count = {}, 0
    for key, fetch in pairs(fetches) do
      count = count + 1
      if key ~= count and type(key) ~= "string" then nest.keys(fetches) end -- which refuses a hole
      keys[count], flat[first + count - 1] = key, fetch
    end
    return keys
  end
  flat[first] = fetches
  return false
end

---The results for what `add_fetches` put at position `first`.
---@param results any[]
---@param first integer
---@param keys any[]|false
---@return any
local function results_at(results, first, keys)
  if not keys then return results[first] end
  local values = {}
  for k = 1, #keys do
    values[keys[k]] = results[first + k - 1]
  end
  return values
end

---The feeds of the caller and the hooks so far, with those of one more hook.
---@param graph cg.Graph
---@param feeds? table
---@param more table
---@return table
local function merged_feeds(graph, feeds, more)
  if feeds == nil then return more end
  if not build.is_list(feeds) or feeds[1] ~= nil then return feeds end -- which the Session refuses
  local merged, is_fed = {}, {}
  for _, map in ipairs({ feeds, more }) do
    for key, value in pairs(map) do
      for _, leaf in ipairs(nest.flatten(key)) do
        local tensor = graph:as_graph_element(leaf)
        if is_fed[tensor] then
          errors.raise(
            "RuntimeError",
            "'%s' is fed by a hook, and also by the caller or another hook",
            tensor.name
          )
        end
        is_fed[tensor] = true
      end
      merged[key] = value
    end
  end
  return merged
end

---@param options? cg.RunOptions
---@param more cg.RunOptions
---@return cg.RunOptions
local function merged_options(options, more)
  if not options then return more end
  return run_options.RunOptions(
    math.max(options.trace_level, more.trace_level),
    math.max(options.timeout_in_ms, more.timeout_in_ms)
  )
end

---Runs, and keeps `monitor._step` up to date.
---@param monitor cg.MonitoredSession
---@param fetches any
---@param feeds any
---@param options? cg.RunOptions
---@param metadata? cg.RunMetadata
---@return any results
---@return boolean stop_requested
function M.run(monitor, fetches, feeds, options, metadata)
  local hooks, context = monitor._hooks, hook_lib._context(monitor, fetches, feeds)
  local flat = { monitor._global_step }
  local first = #flat + 1
  local keys, places = add_fetches(flat, fetches), {} -- for hook k, its first position at 2k - 1 and its keys at 2k
  for k = 1, #hooks do
    local before_run = hooks[k].before_run
    local request = before_run and before_run ~= Base.before_run and before_run(hooks[k], context)
    if request then
      if not class.is(request, "SessionRunArgs") then
        local message = "before_run must return a cg.train.SessionRunArgs or nothing, not %s"
        errors.raise("TypeError", message, text.describe(request))
      end
      if request.fetches ~= nil then
        places[2 * k - 1] = #flat + 1
        places[2 * k] = add_fetches(flat, request.fetches)
      end
      if request.feed_dict then feeds = merged_feeds(monitor.graph, feeds, request.feed_dict) end
      if request.options then options = merged_options(options, request.options) end
    end
  end

  local results
  if options or metadata then
    metadata = metadata or run_options.RunMetadata()
    results = monitor._session:run(flat, feeds, options, metadata)
  else
    results = monitor._session:run(flat, feeds)
  end
  if first > 1 then monitor._step = results[1] end

  for k = 1, #hooks do
    local after_run = hooks[k].after_run
    if after_run and after_run ~= Base.after_run then
      local values = { options = options, run_metadata = metadata }
      if places[2 * k - 1] then values.results = results_at(results, places[2 * k - 1], places[2 * k]) end
      after_run(hooks[k], context, values)
    end
  end
  return results_at(results, first, keys), context.stop_requested
end

return M
