-- When a hook acts.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

---Tells a hook to act at once, and then whenever so many seconds or steps have passed since it did.
---@class cg.SecondOrStepTimer
---@field _every_secs? number
---@field _every_steps? integer
---@field _last_step? integer
---@field _last_time number
---@overload fun(every_secs?: number, every_steps?: integer): cg.SecondOrStepTimer
local SecondOrStepTimer = class.new("SecondOrStepTimer")

---Refuses anything but one of a number of seconds and a number of steps.
---@param secs_name string
---@param secs? number
---@param steps_name string
---@param steps? integer
function M._check(secs_name, secs, steps_name, steps)
  if (secs == nil) == (steps == nil) then
    errors.raise("ValueError", "give exactly one of '%s' and '%s'", steps_name, secs_name)
  end
  if steps and steps <= 0 then
    errors.raise("ValueError", "'%s' must be positive, not %s", steps_name, steps)
  end
  if secs and (secs < 0 or secs ~= secs) then
    errors.raise("ValueError", "'%s' must be positive or zero, not %s", secs_name, secs)
  end
end

---@param every_secs? number
---@param every_steps? integer
function SecondOrStepTimer:init(every_secs, every_steps)
  M._check("every_secs", every_secs, "every_steps", every_steps)
  self._every_secs, self._every_steps = every_secs, every_steps
end
M.SecondOrStepTimer = api.publish(SecondOrStepTimer)

---Forgets that it has acted.
function SecondOrStepTimer:reset() self._last_step = nil end

---@param step integer
---@return boolean
function SecondOrStepTimer:should_trigger_for_step(step)
  local last = self._last_step
  if not last or last == step then return not last end
  if self._every_steps then return step >= last + self._every_steps end
  return native.monotonic_seconds() >= self._last_time + self._every_secs
end

---Notes that the hook has acted.
---@param step integer
---@return number? seconds Since it last did.
---@return integer? steps
function SecondOrStepTimer:update_last_triggered_step(step)
  local last_step, last_time = self._last_step, self._last_time
  self._last_step, self._last_time = step, native.monotonic_seconds()
  if last_step then return self._last_time - last_time, step - last_step end
end

---@return integer?
function SecondOrStepTimer:last_triggered_step() return self._last_step end

---Like `should_trigger_for_step`, but by steps it acts at the multiples of their number, so that it does not matter
---where a run was resumed.
---@param step integer
---@return boolean
function SecondOrStepTimer:_is_due(step)
  local every, last = self._every_steps, self._last_step
  if not every or not last then return self:should_trigger_for_step(step) end
  return math.floor(step / every) > math.floor(last / every)
end

return M
