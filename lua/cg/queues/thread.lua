-- What stands for a thread of a QueueRunner.
local api = require("cg.core.api")
local class = require("cg.core.class")
local demand = require("cg.queues.demand")
local errors = require("cg.core.errors")
local lineage = require("cg.core.lineage")
local run_options = require("cg.core.run_options")

---One enqueue op of a QueueRunner in one Session. Once started, it runs whenever its queue needs elements.
---@class cg.QueueThread
---@field name string
---@field _runner cg.QueueRunner
---@field _op any
---@field _session cg.Session
---@field _coordinator? cg.Coordinator
---@field _team cg.QueueThread[] The threads that were made together with it. The last to end closes the queue.
---@field _state "new"|"ready"|"running"|"ended"
---@field _failure any
---@field _options cg.RunOptions
---@field _ancestors? table<cg.Operation, boolean>
---@overload fun(runner: cg.QueueRunner, op: any, session: cg.Session, team: cg.QueueThread[], coordinator?: cg.Coordinator): cg.QueueThread
local QueueThread = class.new("QueueThread")

---@param runner cg.QueueRunner
---@param op any
---@param session cg.Session
---@param team any
---@param coordinator? cg.Coordinator
function QueueThread:init(runner, op, session, team, coordinator)
  self._runner, self._op, self._session, self._team, self._coordinator =
    runner, op, session, team, coordinator
  self.name, self._state = ("QueueRunnerThread-%s-%s"):format(runner.name, op.name), "new"
  self._options = run_options.RunOptions()
end

---Starts a thread that `create_threads` did not.
function QueueThread:start()
  if self._state == "ended" then return end
  if self._state ~= "new" then errors.raise("RuntimeError", "%s was already started", self.name) end
  self._state = "ready"
  demand.add_thread(self)
end

---Whether it was started, and has neither ended nor been stopped.
---@return boolean
function QueueThread:is_alive()
  return (self._state == "ready" or self._state == "running") and self._session._handle ~= nil
end

---Checks that it has ended. Nothing could end it during a wait.
---@param timeout? number If given, it is no error that the thread is alive.
function QueueThread:join(timeout)
  if timeout or not self:is_alive() then return end
  local advice = self._coordinator and "call coord:request_stop() first"
    or "give start_queue_runners a Coordinator, and call its request_stop first"
  errors.raise("RuntimeError", "join would wait for ever for %s; %s", self.name, advice)
end

---Whether running its op involves this node.
---@param node cg.Operation
---@return boolean
function QueueThread:_needs(node)
  if not self._ancestors then
    self._ancestors = {}
    lineage.walk({ self._op }, function(op) self._ancestors[op] = true end)
  end
  return self._ancestors[node] == true
end

---Runs an op that closes the queue, which may be closed already.
---@param op cg.Operation
function QueueThread:_close_queue(op)
  if not self._session._handle then return end
  local succeeded, err = pcall(self._session.run, self._session, op)
  if not succeeded and not (errors.is_error(err) and err.code == "CancelledError") then error(err, 0) end
end

function QueueThread:_stop()
  self._state = "ended"
  if self == self._team[1] then self:_close_queue(self._runner.cancel_op) end
end

function QueueThread:_finish()
  self._state = "ended"
  for _, thread in ipairs(self._team) do
    if thread._state ~= "ended" or thread._failure then return end
  end
  self:_close_queue(self._runner.close_op)
end

---@param err any
function QueueThread:_fail(err)
  self._state, self._failure = "ended", err
  if self._coordinator then
    self._coordinator:request_stop(err)
  else
    table.insert(self._runner.exceptions_raised, err)
  end
end

-- A timeout and Ctrl-C end the user's run, and are not the thread's fault.
local IS_PASSING = { DeadlineExceededError = true, CancelledError = true }

---Runs its op once, if it can. An error that is not the end of the input is raised, for the user's run to fail with.
---@param timeout_ms integer 0 for none.
---@return boolean has_run
---@return cg.Error? stall Why not, if another queue is empty.
function QueueThread:_step(timeout_ms)
  if self._state ~= "ready" then return false end
  local session = self._session
  self._state, self._options.timeout_in_ms = "running", timeout_ms
  local succeeded, err = xpcall(session.run, errors.note_frames, session, self._op, nil, self._options)
  if self._state == "running" then self._state = "ready" end
  if succeeded then return true end
  if demand.is_stall(err) then return false, err end
  if self._runner._is_end_of_input(err) then
    self:_finish()
    return true
  end
  if errors.is_error(err) and err.message:find("^You must feed") then
    err.message = err.message
      .. "\n  A queue runner runs it, and gets no feeds. Run the enqueue op yourself instead"
  end
  if not (errors.is_error(err) and IS_PASSING[err.code]) then self:_fail(err) end
  errors.pass_on(err)
  return false
end

---@return string
function QueueThread:__tostring() return ("<cg.QueueThread '%s', %s>"):format(self.name, self._state) end

return api.publish(QueueThread)
