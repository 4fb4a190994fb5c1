-- Watches the runs of a Session, and decides where to stop.
local Dump = require("cg.debug.graph.dump")
local array = require("cg.core.array")
local callbacks = require("cg.core.callbacks")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local filters = require("cg.debug.graph.filters")
local naming = require("cg.debug.graph.naming")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local WATCH_TOKEN = "<watcher>" -- see src/bind/host_call.h

---@class cg.Breakpoint
---@field number integer
---@field pattern string For the names of nodes.
---@field slot? integer
---@field label string
---@field condition? cg.Callable Takes a datum and its Array.
---@field action? cg.Callable Takes the same, and may return a replacement. Without one, it stops at the prompt.

---What to do until the next stop.
---@class cg.DebugPlan
---@field stops_at_start? boolean
---@field runs? integer Stop once this many have ended.
---@field steps? integer Stop once this many nodes have run.
---@field filter? string Stop at the end of a run in which a value passes this.
---@field skips? boolean Watch nothing in one run, and stop at the start of the next.
---@field records? boolean Keep the values of every run, and stop only at breakpoints.
---@field is_off? boolean

---Where the prompt is.
---@class cg.DebugStop
---@field at "start"|"node"|"end"
---@field data? cg.DebugTensorDatum[] The outputs of the node.
---@field reason? string
---@field failure? any

---@class cg.GraphDebugger
---@field session cg.Session
---@field converse fun(debugger: cg.GraphDebugger, stop: cg.DebugStop) Holds the dialogue at a stop, and sets `plan`.
---@field plan cg.DebugPlan
---@field idle_plan cg.DebugPlan The one for when nobody is at the prompt any more.
---@field filters table<string, cg.Callable>
---@field breakpoints cg.Breakpoint[]
---@field replacements table<string, cg.Array> By the name of a tensor: its next value.
---@field number integer Of the present or last run.
---@field request { fetches: any, feeds: any }
---@field dump? cg.DebugDump
---@field stop? cg.DebugStop
---@field passed? cg.DebugTensorDatum The first value of the run that passed the plan's filter.
---@field is_running? boolean
---@field stops_never? boolean Its input has ended.
---@field breakpoints_made integer
---@overload fun(session: cg.Session, plan: cg.DebugPlan, converse: function): cg.GraphDebugger
local Debugger = class.new("GraphDebugger")

---@param session cg.Session
---@param plan cg.DebugPlan
---@param converse function
function Debugger:init(session, plan, converse)
  self.session, self.plan, self.converse, self.number = session, plan, converse, 0
  self.idle_plan, self.filters =
    plan.records and plan or { is_off = true }, { has_inf_or_nan = filters.has_inf_or_nan }
  self.breakpoints, self.breakpoints_made, self.replacements = {}, 0, {}
end

---@return cg.DebugDump
function Debugger:values()
  if not self.dump then
    local is_early = self.number == 0 or (self.stop or {}).at == "start"
    errors.raise(
      "KeyError",
      is_early and "there are no values yet; `run` or `step` first" or "the values of this run were not kept"
    )
  end
  return assert(self.dump)
end

---@param name string
---@return cg.Callable
function Debugger:filter(name)
  if not self.filters[name] then
    errors.raise(
      "KeyError",
      "there is no filter '%s', only: %s",
      name,
      table.concat(text.sorted_keys(self.filters), ", ")
    )
  end
  return self.filters[name]
end

---@param node any A Tensor, Variable or Operation, or a name in which `*` stands for anything.
---@param condition? cg.Callable
---@param action? cg.Callable
---@return cg.Breakpoint
function Debugger:add_breakpoint(node, condition, action)
  local label, slot = node, nil
  if type(node) ~= "string" or not node:find("*", 1, true) then
    local op
    op, slot = naming.node(self.session.graph, node)
    label = naming.running_node(op).name
  end
  self.breakpoints_made = self.breakpoints_made + 1
  local breakpoint = {
    number = self.breakpoints_made,
    pattern = "^" .. naming.pattern(label) .. "$",
    slot = slot,
    label = label,
  }
  breakpoint.condition, breakpoint.action = condition, action
  table.insert(self.breakpoints, breakpoint)
  return breakpoint
end

---@param number integer
function Debugger:remove_breakpoint(number)
  for k, breakpoint in ipairs(self.breakpoints) do
    if breakpoint.number == number then return table.remove(self.breakpoints, k) and nil end
  end
  errors.raise("KeyError", "there is no breakpoint %s", number)
end

---An Array to take the place of another. A single number fills it.
---@param value any
---@param like cg.Array
---@param name string
---@return cg.Array
local function fitted(value, like, name)
  local given = errors.at(
    ("cannot replace '%s'"):format(name),
    function() return array.new(value, like.dtype) end
  )
  if given.ndim == 0 then return (array.evaluate("Fill", { array.new(like.shape, dtypes.int64), given })) end
  if not tensor_shape.same(given.shape, like.shape) then
    local message = "cannot replace '%s', which has shape %s, by a value of shape %s"
    errors.raise("ValueError", message, name, text.tuple(like.shape), text.tuple(given.shape))
  end
  return given
end

---@param datum cg.DebugTensorDatum One that the run has not used yet.
---@param value any
function Debugger:replace(datum, value)
  if not datum.array then errors.raise("ValueError", "%s has no value to replace", datum.op:_label()) end
  self:values():_fill(datum, fitted(value, assert(datum.array), datum.tensor_name))
  datum.is_replaced = true
end

---@class cg.DebugTensorDatum
---@field is_replaced? boolean

---Calls the actions of the breakpoints that a value meets.
---@param datum cg.DebugTensorDatum
---@return string? reason Why to stop.
function Debugger:_meet_breakpoints(datum)
  local reason
  for _, breakpoint in ipairs(self.breakpoints) do
    local condition = breakpoint.condition
    local is_met = datum.node_name:find(breakpoint.pattern)
      and (breakpoint.slot or datum.output_slot) == datum.output_slot
      and (
        not condition
        or (datum.array or breakpoint.label == datum.node_name)
          and filters._verdict(condition(datum, datum.array))
      )
    if is_met and breakpoint.action then
      local replacement = breakpoint.action(datum, datum.array)
      if replacement ~= nil then self:replace(datum, replacement) end
    elseif is_met then
      reason = reason or ("Breakpoint %d"):format(breakpoint.number)
    end
  end
  return reason
end

---@param stop cg.DebugStop
function Debugger:_stop(stop)
  if not (self.plan.is_off or self.stops_never) then
    errors.with_field(self, "stop", stop, self.converse, self, stop)
  end
end

---Called after each node.
---@param name string
---@param arrays table<integer, cg.Array> By output, from 1.
---@return table<integer, cg.Array> replacements
function Debugger:_see(name, arrays)
  local op, dump, data, reason = self.session.graph._by_name[name], self:values(), {}, nil
  for position = 1, op and math.max(table.maxn(arrays), 1) or 0 do
    if arrays[position] or next(arrays) == nil then
      table.insert(data, dump:_add(op, position - 1, arrays[position]))
    end
  end
  for _, datum in ipairs(data) do
    local replacement, filter = self.replacements[datum.tensor_name], self.plan.filter
    self.replacements[datum.tensor_name] = nil
    if replacement then self:replace(datum, replacement) end
    if
      filter
      and datum.array
      and not self.passed
      and filters._verdict(self.filters[filter](datum, datum.array))
    then
      self.passed = datum
    end
    reason = self:_meet_breakpoints(datum) or reason
  end
  if self.plan.steps and next(arrays) and op and op.type ~= "Const" then
    self.plan.steps = self.plan.steps - 1
  end
  if reason or self.plan.steps == 0 then self:_stop({ at = "node", data = data, reason = reason }) end
  local replaced = {}
  for _, datum in ipairs(data) do
    replaced[datum.output_slot + 1] = datum.is_replaced and datum.array or nil
    if datum ~= self.passed then dump:_trim(datum) end
  end
  return replaced
end

---A run that nobody can look at goes at full speed.
---@return boolean
function Debugger:_must_watch()
  local plan = self.plan
  if plan.skips or plan.is_off then return false end
  return plan.runs == 1
    or (plan.steps or plan.filter or plan.records or self.breakpoints[1] or next(self.replacements)) ~= nil
end

---@param succeeded boolean
---@param result any
function Debugger:_after_run(succeeded, result)
  local plan, code = self.plan, not succeeded and errors.is_error(result) and result.code
  plan.runs = plan.runs and plan.runs - 1
  if code == "SystemExit" or code == "CancelledError" then return end
  local is_failure = not succeeded and code ~= "OutOfRangeError" and not plan.records
  if plan.skips then
    self.plan = { stops_at_start = true }
  elseif is_failure or plan.runs == 0 or plan.steps or self.passed then
    self:_stop({ at = "end", failure = not succeeded and result or nil })
  end
end

---@param run function The Session's own.
---@param fetches any
---@param feeds any
---@param ... any
---@return any
function Debugger:run(run, fetches, feeds, ...)
  local session = self.session
  if self.is_running or self.stop or self.plan.is_off or not session._handle then
    return run(session, fetches, feeds, ...)
  end
  self.number, self.request, self.dump, self.passed =
    session._runs + 1, { fetches = fetches, feeds = feeds }, nil, nil
  if self.plan.stops_at_start then self:_stop({ at = "start" }) end
  if self:_must_watch() and session._handle then
    self.dump = Dump(session.graph, self.number)
    callbacks.register(session, WATCH_TOKEN, function(_, name, arrays) return self:_see(name, arrays) end)
    native.watch_next_run(session._handle, true)
  end
  self.is_running = true
  local succeeded, result = xpcall(run, errors.note_frames, session, fetches, feeds, ...)
  self.is_running, self.replacements = false, {}
  if session._handle then native.watch_next_run(session._handle, false) end
  self:_after_run(succeeded, result)
  if not succeeded then errors.pass_on(result) end
  return result
end

return Debugger
