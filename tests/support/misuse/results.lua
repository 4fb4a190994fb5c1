-- Puts what a call has returned to use, since a bad argument that was accepted does its harm only then.
local cg = require("cg")
local class = require("cg.core.class")
local world = require("support.misuse.world")

local M = {}

local function run(fetches)
  local sess = world.new_session(fetches[1].graph)
  pcall(sess.run, sess, { cg.global_variables_initializer(), cg.local_variables_initializer() })
  if sess.graph:get_collection("queue_runners")[1] then pcall(cg.train.start_queue_runners, sess) end
  for _, fetch in ipairs(fetches) do
    local succeeded, value = pcall(sess.run, sess, fetch)
    if succeeded then M.use(value) end
  end
end

local function use_tensor(tensor)
  local fetches, sources = { tensor }, {}
  for _, op in ipairs(tensor.dtype.is_floating and tensor.graph:get_operations() or {}) do
    local is_source = op.type == "Const" or op.type == "Fill" or op.type == "VariableV2"
    sources[#sources + 1] = is_source and op.outputs[1].dtype.is_floating and op.outputs[1] or nil
  end
  local succeeded, gradients = pcall(cg.gradients, tensor, sources)
  for k = 1, succeeded and #sources or 0 do
    fetches[#fetches + 1] = gradients[k] and cg.convert_to_tensor(gradients[k]) or nil
  end
  run({ tensor, #fetches > 1 and cg.group(fetches) or nil })
end

local function draw() cg.plot.savefig("figure.svg") end

-- By class: a function, or the source of one over the names of world.lua.
local USES = {
  { "Tensor", use_tensor },
  { "Operation", function(op) run({ op }) end },
  { "Array", function(array) return array.size < 1000 and tostring(array) end },
  { "Variable", "function(x) return x * 2 end" },
  { "IndexedSlices", "cg.convert_to_tensor" },
  { "TensorArray", "function(x) return x:stack() end" },
  { "Dataset", "function(x) return x:make_one_shot_iterator() end" },
  { "Iterator", "function(x) return x:get_next() end" },
  { "QueueBase", "function(x) return cg.group(x:enqueue({ f(3) })), x:dequeue() end" },
  { "ReaderBase", 'function(x) return x:read(cg.train.string_input_producer({ file("text") }, 1)) end' },
  { "RNNCell", "function(x) return cg.nn.dynamic_rnn(x, f(2,2,3), { dtype = cg.float32 }) end" },
  { "Layer", "function(x) return x(select(2, pcall(x, f(2,4,3))).op and f(2,4,3) or f(2,4,4,3)) end" },
  { "Optimizer", "function(x) return x:minimize(loss()) end" },
  { "Saver", 'function(x) x:restore(session(), x:save(session(), "model")) end' },
  { "Estimator", "function(x) x:train(input_fn) end" },
  {
    "SessionRunHook",
    [[function(x)
      local step = cg.assign_add(cg.train.get_or_create_global_step(), 1)
      cg.with(cg.train.MonitoredSession({ hooks = { x } }), function(sess) sess:run(step) end)
    end]],
  },
}

function M.use(value, depth)
  depth = depth or 0
  if depth > 3 then return end
  for _, entry in ipairs(USES) do
    if class.is(value, entry[1]) then
      local use = type(entry[2]) == "string" and world.compile(entry[2])() or entry[2]
      local results = { pcall(use, value) }
      return results[1] and M.use({ unpack(results, 2) }, depth + 1)
    end
  end
  if type(value) == "function" then return M.use(select(2, pcall(value, { 3, 3 })), depth + 1) end
  if type(value) ~= "table" or getmetatable(value) then return pcall(tostring, value) end
  M.use(value[1] or value.x, depth + 1)
  M.use(value[2], depth + 1)
end

-- After a call that has succeeded.
function M.use_all(source, ...)
  M.use({ ... })
  if source:find("cg.plot.", 1, true) or source:find("drawn()", 1, true) then pcall(draw) end
end

return M
