-- Producing on demand. Lua has one thread, so a queue's kernel calls back here where TensorFlow's would wait (see
-- src/input/queue_demand.h), and the started threads of its runners take turns to run their op once.
local callbacks = require("cg.core.callbacks")
local errors = require("cg.core.errors")

local M = {}

---The started threads of one queue in one Session.
---@class cg.Producers
---@field [integer] cg.QueueThread
---@field turn integer The position of the one that ran last.

---@class cg.Session
---@field _producers? table<cg.Operation, cg.Producers> By the queue's node.

---@type cg.Producers
local NO_THREADS = { turn = 0 }

---The errors of runs that found a queue empty or full. In TensorFlow such a thread would wait, and not fail.
local stalls = setmetatable({}, { __mode = "k" })

---@param err any
---@return boolean
function M.is_stall(err) return stalls[err] == true end

---@param thread cg.QueueThread
function M.add_thread(thread)
  local session, node = thread._session, thread._runner.queue.queue_ref.op
  session._producers = session._producers or {}
  session._producers[node] = session._producers[node] or { turn = 0 }
  table.insert(session._producers[node], thread)
end

---@param queue cg.QueueBase
---@param timeout_ms integer
---@param problem string
---@return cg.Error
local function new_stall(queue, timeout_ms, problem)
  local node = queue.queue_ref.op
  local message = ("%s '%s' %s%s"):format(
    queue.__name,
    node.name,
    problem,
    node.defined_at and "\n  The queue was defined at " .. node.defined_at or ""
  )
  local err =
    errors.new(timeout_ms > 0 and "DeadlineExceededError" or "FailedPreconditionError", message, node)
  stalls[err] = true
  return err
end

---@param queue cg.QueueBase
---@param threads cg.Producers
---@return string
local function why_nothing_comes(queue, threads)
  if #threads == 0 and queue._has_runner then
    return "Its QueueRunner has not been started in this Session: call cg.train.start_queue_runners(sess) after "
      .. "building the graph"
  end
  if #threads == 0 then
    return "Run an enqueue op first, close the queue, or add a QueueRunner and call cg.train.start_queue_runners(sess)"
  end
  for _, thread in ipairs(threads) do
    if thread._failure then
      return "The runner that start_queue_runners started has failed: " .. tostring(thread._failure)
    end
  end
  return "The runners that start_queue_runners started have stopped, or themselves wait for this queue"
end

---Lets the next thread that can go on run once.
---@param session cg.Session
---@param queue cg.QueueBase
---@param wanted integer How many elements the queue must come to hold; 0 if it is only being topped up.
---@param held integer
---@param timeout_ms integer
---@return boolean
local function produce(session, queue, wanted, held, timeout_ms)
  local threads, upstream_stall =
    session._producers and session._producers[queue.queue_ref.op] or NO_THREADS, nil
  for _ = 1, #threads do
    threads.turn = threads.turn % #threads + 1
    local has_run, stall = threads[threads.turn]:_step(timeout_ms)
    if has_run then return true end
    upstream_stall = upstream_stall or stall
  end
  if wanted == 0 then return false end
  if upstream_stall then error(upstream_stall, 0) end
  local kept = queue._min_after_dequeue or 0
  local problem = ("holds %d of the %d elements needed%s, and nothing can ever fill it. %s"):format(
    held,
    wanted,
    kept > 0 and (" (with min_after_dequeue = %d)"):format(kept) or "",
    why_nothing_comes(queue, threads)
  )
  error(new_stall(queue, timeout_ms, problem), 0)
end

---Elements beyond the capacity may wait if a runner uses the queue, since its thread would make room for them.
---@param session cg.Session
---@param queue cg.QueueBase
---@param added integer
---@param held integer
---@param timeout_ms integer
---@return boolean
local function allow_backlog(session, queue, added, held, timeout_ms)
  for _, threads in pairs(session._producers or {}) do
    for _, thread in ipairs(threads) do
      if thread:is_alive() and thread:_needs(queue.queue_ref.op) then return true end
    end
  end
  local problem = "holds %d elements and has no room for %d more, and nothing can drain it during this run. Dequeue "
    .. "first, raise its capacity of %d, or leave the enqueue to a QueueRunner and cg.train.start_queue_runners"
  error(new_stall(queue, timeout_ms, problem:format(held, added, queue._capacity)), 0)
end

---Answers the calls of a new queue's kernels, in every Session.
---@param queue cg.QueueBase
function M.serve(queue)
  local node = queue.queue_ref.op
  callbacks.register(
    node.graph,
    node.name,
    function(session, needs_room, count, held, timeout_ms)
      return (needs_room and allow_backlog or produce)(session, queue, count, held, timeout_ms)
    end
  )
end

return M
