-- The Coordinator, which stops the threads of queue runners and keeps the first error.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")

local M = {}

---A test of whether an error has one of these codes.
---@param name string The parameter's.
---@param codes? string[] OutOfRangeError if left out.
---@return fun(err: any): boolean
function M._matcher(name, codes)
  local is_listed = {}
  for _, code in ipairs(codes or { "OutOfRangeError" }) do
    if not errors.codes[code] then
      errors.raise("TypeError", "'%s' must list members of cg.errors, not %s", name, tostring(code))
    end
    is_listed[code] = true
  end
  return function(err) return errors.is_error(err) and is_listed[err.code] == true end
end

---Tells the runners of queues, and a training loop, when to stop, and keeps the error that was the reason.
---@class cg.Coordinator
---@field joined boolean
---@field _threads cg.QueueThread[]
---@field _is_clean_stop fun(err: any): boolean
---@field _is_stopped boolean
---@field _error any
---@overload fun(clean_stop_exception_types?: string[]): cg.Coordinator
local Coordinator = class.new("Coordinator")

---@param clean_stop_exception_types? string[] The codes of errors that are a normal end; OutOfRangeError if left out.
function Coordinator:init(clean_stop_exception_types)
  self._is_clean_stop = M._matcher("clean_stop_exception_types", clean_stop_exception_types)
  self._threads = {}
  self:clear_stop()
end

---Stops the threads, and closes their queues.
---@param ex? cg.Nest An error that `pcall` caught. If this is the first request, `join` raises it again.
function Coordinator:request_stop(ex)
  if self._is_clean_stop(ex) then ex = nil end
  if self.joined and ex ~= nil then error(ex, 0) end
  if self._is_stopped then return end
  self._is_stopped, self._error = true, ex
  for _, thread in ipairs(self._threads) do
    thread:_stop()
  end
end

---Whether a stop was requested.
---@return boolean
function Coordinator:should_stop() return self._is_stopped end

---Forgets the request and its error. Queues that it closed stay closed.
function Coordinator:clear_stop()
  self._is_stopped, self._error, self.joined = false, nil, false
end

---Calls `body`, and passes an error in it to `request_stop`.
---@param body function
function Coordinator:stop_on_exception(body)
  local succeeded, err = xpcall(body, errors.note_frames)
  if not succeeded then self:request_stop(err) end
end

---Whether a stop was requested. Nothing could request one during a wait, so it returns at once.
---@param timeout? number Without it, it is an error if none was.
---@return boolean
function Coordinator:wait_for_stop(timeout)
  if not self._is_stopped and not timeout then
    errors.raise("RuntimeError", "wait_for_stop would wait for ever: no other thread can call request_stop")
  end
  return self._is_stopped
end

---Adds a thread to those that it stops and joins.
---@param thread cg.QueueThread
function Coordinator:register_thread(thread)
  table.insert(self._threads, thread)
  if self._is_stopped then thread:_stop() end
end

---Raises the error that was given to `request_stop`, if there was one.
function Coordinator:raise_requested_exception()
  if self._error ~= nil then errors.pass_on(self._error) end
end

---Checks that the threads have ended, and raises the error that stopped them, if there was one.
---@param threads? cg.QueueThread[] Besides those that are registered.
---@param stop_grace_period_secs? number Has no effect, since threads stop at once.
---@param ignore_live_threads? boolean
function Coordinator:join(threads, stop_grace_period_secs, ignore_live_threads) -- luacheck: ignore 212/stop_grace_period_secs
  for _, list in ipairs({ self._threads, threads }) do
    for _, thread in ipairs(list) do
      if not class.is(thread, "QueueThread") then
        errors.raise("TypeError", "join takes the list of threads that start_queue_runners returns")
      end
      if self._error == nil and not ignore_live_threads then thread:join() end
    end
  end
  self._threads, self.joined = {}, true
  self:raise_requested_exception()
end

M.Coordinator = api.publish(Coordinator)

return M
