-- The names that the source of a call may use. What they make belongs to one call, and files lie in the current folder.
local cg = require("cg")
local native = require("cg.native")

local M = {}

local W = setmetatable({ cg = cg, luassert = require("luassert") }, { __index = _G })
local made

-- Forgets what the last call made or left as the default.
function M.reset()
  if made then W.close_sessions() end
  while cg.get_default_session() do
    cg.get_default_session():close()
  end
  cg.reset_default_graph()
  cg.set_random_seed(1)
  cg.np.random.seed(1)
  cg.plot.close("all")
  require("cg.system.flags")._forget()
  made = { sessions = {} }
end

function M.compile(source) return setfenv(assert(loadstring("return " .. source, "=call")), W) end

function M.evaluate(source)
  M.reset()
  return M.compile(source)()
end

-- Arrays and tensors of the given sizes

function W.a(...) return cg.np.random.uniform(0.1, 0.9, { ... }):astype(cg.float32) end

function W.f(...)
  local is_small = math.abs(cg.TensorShape({ ... }):num_elements()) < 1000
  return is_small and cg.constant(W.a(...)) or cg.ones({ ... })
end

function W.i(...) return cg.cast(W.f(...) * 3, cg.int32) end
function W.b(...) return cg.greater(W.f(...), 0.5) end
function W.s(...) return cg.fill({ ... }, "word") end
function W.v(...) return cg.Variable(W.f(...)) end

-- A tensor of which only the run learns the shape and the value.
function W.late(value)
  local function hidden(dtype) return cg.placeholder_with_default(cg.convert_to_tensor(value, dtype), cg.None) end
  for _, dtype in ipairs({ cg.int32, cg.int64 }) do
    local fits, tensor = pcall(hidden, dtype)
    if fits then return tensor end
  end
  return hidden()
end

-- A small model

function W.weights()
  made.weights = made.weights or cg.Variable({ 1, 2, 3 }, { name = "w" })
  return made.weights
end

function W.loss()
  made.loss = made.loss or cg.reduce_sum(cg.square(W.weights()), { name = "loss" })
  return made.loss
end

-- The limit ends what is endless by right, such as a loop whose bound has become infinite.
function M.new_session(graph)
  local sess = cg.Session("", graph, cg.ConfigProto({ operation_timeout_in_ms = 200 }))
  table.insert(made.sessions, sess)
  return sess
end

function W.session()
  local sess = M.new_session(W.loss().graph)
  sess:run(W.weights().initializer)
  return sess
end

function W.close_sessions()
  for _, sess in ipairs(made.sessions) do
    pcall(sess.close, sess)
  end
end

function W.trace()
  local metadata = cg.RunMetadata()
  W.session():run(W.loss(), {}, cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE }), metadata)
  return metadata
end

function W.dump()
  local sess = cg.debug.WatchedSession(W.session())
  sess:run(W.loss())
  return sess.dump
end

function W.run_context()
  local hook, context = cg.train.SessionRunHook(), nil
  function hook.before_run(_, given) context = given end
  local graph = cg.Graph()
  graph:as_default(function()
    local op = cg.no_op()
    cg.train.MonitoredSession({ hooks = { hook } }):run(op)
  end)
  return context
end

function W.input_fn()
  return cg.data.Dataset.from_tensors({ { x = W.a(2, 3) }, cg.array({ 0, 1 }, cg.int32) }, {})
end

function W.model_fn(features, _, mode)
  local y = cg.layers.dense(features.x, 1)
  local loss = cg.reduce_sum(y)
  local train_op = cg.train.GradientDescentOptimizer(0.1):minimize(loss, cg.train.get_global_step())
  return cg.estimator.EstimatorSpec(mode, y, loss, train_op)
end

function W.network() return { layers = { { type = "dense", units = 2 } } } end

function W.queue() return cg.FIFOQueue(3, { cg.float32 }, { { 3 } }) end

function W.runner()
  local queue = W.queue()
  return cg.train.QueueRunner(queue, { queue:enqueue({ W.f(3) }) })
end

function W.drawn()
  cg.plot.plot({ 1, 2, 4 }, { label = "line" })
  return cg.plot.gcf()
end

function W.echo(...) return ... end

function W.operate(event, object, ...) return getmetatable(object)[event](object, ...) end

-- Files

function W.example()
  local feature = cg.train.Feature({ float_list = cg.train.FloatList({ value = { 1, 2 } }) })
  return cg.train.Example({ features = cg.train.Features({ feature = { x = feature } }) }):SerializeToString()
end

local WRITERS = {
  text = function(path) cg.np.savetxt(path, { { 1, 2 }, { 3, 4 } }, { fmt = "%d", delimiter = "," }) end,
  npy = function(path) cg.np.save(path, W.a(3)) end,
  records = function(path)
    cg.with(cg.io.TFRecordWriter(path), function(writer) writer:write(W.example()) end)
  end,
}

function W.file(kind)
  WRITERS[kind]("input." .. kind)
  return "input." .. kind
end

function W.checkpoint()
  if native.stat("saved/model.index") then return "saved/model" end
  cg.Graph():as_default(function()
    local w, sess = cg.Variable({ 1, 2, 3 }, { name = "w" }), cg.Session()
    sess:run(w.initializer)
    cg.gfile.MakeDirs("saved")
    cg.train.Saver():save(sess, "saved/model")
  end)
  return "saved/model"
end

-- Bad values

function W.cyclic(...)
  local loop = {}
  for _, key in ipairs({ ... }) do
    loop[key] = loop
  end
  return loop
end

function W.nested(depth) return depth > 0 and { W.nested(depth - 1) } or 1 end

-- Few tables, and 2^depth leaves.
function W.doubled(depth, leaf, left, right)
  for _ = 1, depth do
    leaf = { [left or 1] = leaf, [right or 2] = leaf }
  end
  return leaf
end

function W.touchy()
  local function refuse() error("touched") end
  return setmetatable({}, { __index = refuse, __newindex = refuse, __call = refuse, __tostring = refuse })
end

function W.closed(object)
  W.close_sessions()
  pcall(function() object:close() end)
  return object
end

function W.closed_file() return W.closed(io.open(W.file("text"))) end

function W.foreign()
  return cg.Graph():as_default(function() return W.f(3) end)
end

function W.escaped()
  local inner
  cg.while_loop(function(k) return cg.less(k, 1) end, function(k)
    inner = k + 1
    return inner
  end, { 0 })
  return inner
end

function W.finalized()
  local graph = cg.Graph()
  graph:finalize()
  return graph
end

-- What `make` returns, after the finalizers of all that it holds have run. A script's own finalizer can bring back such
-- an object. A real collection would take a hundred times as long.
function W.collected(make, ...)
  local object, seen = make(...), { [_G] = true }
  local function finalize(value)
    if seen[value] or not (type(value) == "table" or type(value) == "userdata") then return end
    seen[value] = true
    if type(value) == "userdata" then
      local metatable = not io.type(value) and debug.getmetatable(value)
      return metatable and metatable.__gc and metatable.__gc(value)
    end
    for key, part in next, value do
      finalize(key)
      finalize(part)
    end
  end
  finalize(object)
  return object
end

return M
