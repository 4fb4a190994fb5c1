-- Training scripts that send themselves a signal at a chosen point, and the means to compare what they leave.
local support = require("support")

local M = {}

-- Source for `signal(number)`, which returns once the signal is handled, and `press()`, which is Ctrl-C.
M.SIGNALS = [[
local ffi = require("ffi")
ffi.cdef("int raise(int);")
local function signal(number) ffi.C.raise(number) end
local function press() signal(2) end
]]

-- The scripts take a folder, and perhaps a signal with the place and the step at which to send it: "before" a step
-- but after its batch is drawn, "during" it, or "after" it.
local START = M.SIGNALS
  .. [[
local folder, number, place, at = arg[1], tonumber(arg[2]), arg[3], tonumber(arg[4])
local function reach(here, step)
  if here == place and step == at then signal(number) end
end

local rows = cg.np.random.normal(0, 1, { 23, 784 })
local classes = cg.np.random.randint(0, 10, { 23 })
local inputs = {
  dataset = function()
    local function jitter(x, y) return x + cg.random_normal({ 784 }), y end
    return cg.data.Dataset.from_tensor_slices({ rows, classes }):shuffle(10):map(jitter):repeat_():batch(4)
  end,
  arrays = cg.estimator.inputs.numpy_input_fn(rows, classes, { batch_size = 4, num_epochs = cg.None, shuffle = true }),
}

local function network(x, y)
  local step = cg.train.get_or_create_global_step()
  local hidden = cg.nn.dropout(cg.layers.dense(x, 8, { activation = cg.tanh }), 0.7)
  local loss = cg.losses.sparse_softmax_cross_entropy(y, cg.layers.dense(hidden, 10))
  cg.summary.scalar("loss", loss)
  -- A node that calls Lua, and keeps nothing, sends the signal from the middle of the step's run.
  local inside = require("cg.core.build").node("PyFunc", { { step + 1 } }, { token = "inside", Tout = { cg.int64 } })
  inside._has_no_position = true
  require("cg.core.callbacks").register(inside.graph, "inside", function(_, next_step)
    reach("during", next_step)
    return next_step
  end)
  return loss, cg.control_dependencies({ inside }, function() return cg.train.AdamOptimizer(0.01):minimize(loss, step) end), step
end
]]

local ESTIMATOR = [[
local hook = {
  before_run = function(_, context) reach("before", context.session:run("global_step:0") + 1) end,
  after_run = function(_, context) reach("after", context.session:run("global_step:0")) end,
}
local function model_fn(x, y, mode)
  local loss, train = network(x, y)
  return cg.estimator.EstimatorSpec(mode, { loss = loss, train_op = train })
end
local config = cg.estimator.RunConfig(folder, { save_checkpoints_steps = 10, save_summary_steps = 4 })
cg.estimator.Estimator(model_fn, { config = config }):train(inputs[INPUT], { hooks = { hook }, max_steps = 30 })
]]

-- Each fifth turn of the loop has a second run, which draws random numbers too.
local SESSION = [[
local x, y, next_feeds
if INPUT == "mnist" then
  local train = cg.datasets.mnist.read_data_sets({ validation_size = 59950 }).train
  x, y = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.int64, { cg.None })
  function next_feeds()
    local images, labels = train:next_batch(7)
    return { [x] = images, [y] = labels }
  end
elseif INPUT == "arrays" then
  x, y = inputs.arrays()
else
  x, y = unpack(inputs.dataset():make_one_shot_iterator():get_next())
end
local loss, train, step = network(x, y)
local session = cg.train.MonitoredTrainingSession({
  checkpoint_dir = folder,
  save_checkpoint_steps = 10,
  save_summaries_steps = 4,
  hooks = { cg.train.StopAtStepHook({ last_step = 30 }) },
})
cg.with(session, function(sess)
  local done = sess:run(step)
  while not sess:should_stop() do
    local feeds = next_feeds and next_feeds()
    reach("before", done + 1)
    done = sess:run({ train, step }, feeds)[2]
    reach("after", done)
    if done % 5 == 0 and done < 30 then sess:run(loss, feeds) end
  end
end)
]]

-- A function that runs the script for "Estimator" or "session", with the input "dataset", "arrays" or "mnist". It
-- trains to step 30, with checkpoints at the multiples of 10 and summaries of the steps 1, 5, 9 and so on.
function M.runner(kind, input)
  local path = support.script(
    ("local INPUT = %q\n"):format(input) .. START .. (kind == "Estimator" and ESTIMATOR or SESSION)
  )
  return function(folder, signal)
    return support.shell(("$cglua --seed 3 %s %s %s"):format(path, support.quote(folder), signal or ""))
  end
end

-- The bytes of each variable in a folder's latest checkpoint.
function M.bits(folder)
  local cg, bits = require("cg"), {}
  for _, entry in ipairs(cg.train.list_variables(folder)) do
    local value = not entry[1]:find("^_CGLUA_") and cg.train.load_variable(folder, entry[1])
    bits[entry[1]] = type(value) == "userdata" and value:tobytes() or value or nil
  end
  return bits
end

-- The `{ step, value }` of a scalar that remain when each START drops those from its step on.
function M.curve(folder, tag)
  local points = {}
  for _, event in ipairs((support.events(folder))) do
    while
      event.session_log
      and event.session_log.status == 1
      and points[1]
      and points[#points][1] >= event.step
    do
      table.remove(points)
    end
    for _, value in ipairs(event.summary and event.summary.value or {}) do
      points[#points + 1] = value.tag == tag and { event.step, value.simple_value } or nil
    end
  end
  return points
end

-- The steps of the checkpoints that a folder lists.
function M.checkpoint_steps(folder)
  local steps = {}
  for k, path in ipairs(require("cg").train.get_checkpoint_state(folder).all_model_checkpoint_paths) do
    steps[k] = tonumber(path:match("%d+$"))
  end
  return steps
end

-- Keeps messages and warnings in a list, until the function that comes with it is called.
function M.listen()
  local log, progress, lines = require("cg.core.log"), require("cg.monitoring.progress"), {}
  local warn, say = log.warn, progress.say
  function log.warn(format, ...) table.insert(lines, format:format(...)) end
  progress.say = log.warn
  return lines, function()
    log.warn, progress.say = warn, say
  end
end

return M
