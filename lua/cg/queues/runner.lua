-- Queue runners: the enqueue ops that keep a queue filled.
local QueueThread = require("cg.queues.thread")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local coordinator = require("cg.queues.coordinator")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local scopes = require("cg.core.scopes")

require("cg.queues.base") -- so that annotations of the type cg.QueueBase are checked

local M = {}

---@class cg.Session
---@field _teams? table<cg.QueueRunner, cg.QueueThread[]> The threads that each runner made last.

---The enqueue ops that fill a queue. Once it is started in a Session, a dequeue that lacks elements runs them in
---turn. When each has met the end of its input, the queue is closed.
---
---    local queue = cg.FIFOQueue(3, cg.float32, { shapes = { {} } })
---    cg.train.add_queue_runner(cg.train.QueueRunner(queue, { queue:enqueue(1), queue:enqueue(2) }))
---    local sess = cg.Session()
---    cg.train.start_queue_runners(sess)
---    print(sess:run(queue:dequeue_many(5))) --> [1. 2. 1. 2. 1.]
---@class cg.QueueRunner
---@field name string That of the queue.
---@field queue cg.QueueBase
---@field enqueue_ops any[]
---@field close_op cg.Operation
---@field cancel_op cg.Operation
---@field exceptions_raised any[] The errors of threads that had no Coordinator.
---@field _is_end_of_input fun(err: any): boolean
---@field _end_codes? string[] As given.
---@overload fun(queue: cg.QueueBase, enqueue_ops: any[], ...: any): cg.QueueRunner
local QueueRunner = class.new("QueueRunner")

---@param queue cg.QueueBase
---@param enqueue_ops any[] Operations or Tensors.
---@param close_op? cg.Operation Run at the end of the input; `queue:close()` if left out.
---@param cancel_op? cg.Operation Run when the Coordinator stops; `queue:close(true)` if left out.
---@param queue_closed_exception_types? string[] The codes that mean the end of the input; OutOfRangeError if left out.
---@param queue_runner_def? any Not supported.
---@param import_scope? string Not supported.
function QueueRunner:init(
  queue,
  enqueue_ops,
  close_op,
  cancel_op,
  queue_closed_exception_types,
  queue_runner_def,
  import_scope
)
  api.unsupported("queue_runner_def", queue_runner_def)
  api.unsupported("import_scope", import_scope)
  if #enqueue_ops == 0 then errors.raise("ValueError", "a QueueRunner needs at least one enqueue op") end
  if build.graph_of(nil) ~= build.graph_of(nil)._root then
    local message = "a QueueRunner cannot run what is inside a branch, a loop or a dataset's function. Make producers "
      .. "and batches outside; a queue's dequeue may be inside"
    errors.raise("ValueError", message)
  end
  self.queue, self.name, self.enqueue_ops, self.exceptions_raised = queue, queue.name, {}, {}
  for k = 1, table.maxn(enqueue_ops) do
    self.enqueue_ops[k] = queue.queue_ref.graph:as_graph_element(enqueue_ops[k])
  end
  self._is_end_of_input = coordinator._matcher("queue_closed_exception_types", queue_closed_exception_types)
  self._end_codes = queue_closed_exception_types
  self.close_op, self.cancel_op = close_op or queue:close(), cancel_op or queue:close(true)
end

---A thread for each enqueue op; none if it already has threads in this Session that have not ended.
---@param sess cg.Session
---@param coord? cg.Coordinator
---@param daemon? boolean Has no effect: no thread keeps the process alive.
---@param start? boolean If left out, call `thread:start()` on each.
---@return cg.QueueThread[]
function QueueRunner:create_threads(sess, coord, daemon, start) -- luacheck: ignore 212/daemon
  if not sess._handle then errors.raise("RuntimeError", "Attempted to use a closed Session.") end
  sess.graph:as_graph_element(self.queue.queue_ref)
  sess._teams = sess._teams or {}
  for _, thread in ipairs(sess._teams[self] or {}) do
    if thread._state ~= "ended" then return {} end
  end
  local team = {}
  sess._teams[self] = team
  for k, op in ipairs(self.enqueue_ops) do
    team[k] = QueueThread(self, op, sess, team, coord)
    if coord then coord:register_thread(team[k]) end
    if start then team[k]:start() end
  end
  return table.move(team, 1, #team, 1, {})
end

---@return string
function QueueRunner:__tostring() return ("<cg.train.QueueRunner of '%s'>"):format(self.name) end

M.QueueRunner = api.publish(QueueRunner)

---Adds a runner to those that `start_queue_runners` starts.
---@param qr cg.QueueRunner
---@param collection? string GraphKeys.QUEUE_RUNNERS if left out.
function M.add_queue_runner(qr, collection)
  qr.queue._has_runner = true
  qr.queue.queue_ref.graph:add_to_collection(collection or scopes.GraphKeys.QUEUE_RUNNERS, qr)
end

---Starts the runners of a Session's graph, and returns their threads. Nothing runs until elements are needed.
---@param sess? cg.Session The default Session if left out.
---@param coord? cg.Coordinator
---@param daemon? boolean Has no effect: no thread keeps the process alive.
---@param start? boolean If false, the threads are only made.
---@param collection? string GraphKeys.QUEUE_RUNNERS if left out.
---@return cg.QueueThread[]
function M.start_queue_runners(sess, coord, daemon, start, collection)
  sess, collection = sess or default_session.get(), collection or scopes.GraphKeys.QUEUE_RUNNERS
  if not sess then
    error(errors.new("ValueError", "start_queue_runners needs `sess`, since there is no default Session"), 0)
  end
  local runners, threads = sess.graph:get_collection(collection), {}
  if #runners == 0 then log.warn("start_queue_runners found no runner in the collection '%s'", collection) end
  for _, runner in ipairs(runners) do
    local made = runner:create_threads(sess, coord, daemon, start ~= false)
    table.move(made, 1, #made, #threads + 1, threads)
  end
  return threads
end

return M
