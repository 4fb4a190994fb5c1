-- Runs scripts as jobs of several ranks, under Open MPI.
local support = require("support")

local M = {}

-- What goes before a launcher. No job of the tests takes this long unless it hangs.
M.BEFORE_LAUNCHER = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 120 "

-- The launcher, kept to this machine.
M.MPIRUN = M.BEFORE_LAUNCHER
  .. "mpirun --oversubscribe --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader"

-- `say` appends to a file of the rank's own, since the launcher mixes the ranks' output.
local PRELUDE = [[local hvd = cg.distribute hvd.init() local rank, size = hvd.rank(), hvd.size() ]]
  .. [[local function say(...) local file = io.open(("%%s/said.%%d"):format(%q, rank), "a") ]]
  .. [[for k, value in ipairs({ ... }) do file:write(k > 1 and " " or "", tostring(value)) end ]]
  .. [[file:write("\n") file:close() end ]]

-- Gives { status, out, err, said }, where said[k] is from rank k - 1. A count of nil runs without the launcher.
-- `how` may have: launch, a function that makes the command from cglua's; launcher, options of mpirun; and
-- options and arguments, as for support.run.
function M.run(count, source, how)
  how = how or {}
  local folder = support.folder()
  local command = ("$cglua %s %s %s"):format(
    how.options or "",
    support.script(PRELUDE:format(folder) .. source),
    how.arguments or ""
  )
  if how.launch then
    command = how.launch(command)
  elseif count then
    command = ("%s %s -n %d %s"):format(M.MPIRUN, how.launcher or "", count, command)
  end
  local result = support.shell(command)
  assert(result.status ~= 124, "the job hung:\n" .. result.err)
  result.said = {}
  for k = 1, count or 1 do
    local path = ("%s/said.%d"):format(folder, k - 1)
    result.said[k] = require("cg").gfile.Exists(path) and support.read(path):gsub("\n$", "") or ""
  end
  return result
end

-- What each rank said, in a job that must have succeeded.
function M.said(count, source, how)
  local result = M.run(count, source, how)
  support.output(result)
  return result.said
end

-- Asserts that the job fails with these parts in its errors.
function M.fails(count, source, ...)
  local result = M.run(count, source)
  assert(result.status ~= 0, "the job succeeded")
  support.contains(result.err, ...)
  return result
end

-- Source that trains a model on its rank's share of each batch, and says the exact values of all variables.
-- Each rank starts from other weights. The arguments are the optimizer's name, and perhaps "dense".
M.TRAINING = [[
  cg.np.random.seed(5)
  local xs, words = cg.np.random.randn(24, 6, 6, 1):astype(cg.float32), cg.np.random.randint(0, 9, { 24 })
  local rows = cg.data.Dataset.from_tensor_slices({ xs, words, words % 3 }):repeat_():shard(size, rank)
  local x, word, label = unpack(rows:batch(12 / size):make_one_shot_iterator():get_next())
  cg.set_random_seed(1 + rank)
  local features = cg.layers.flatten(cg.layers.conv2d(x, 3, 3, { activation = cg.tanh }))
  local embedded = cg.nn.embedding_lookup(cg.get_variable("table", { 9, 3 }), word)
  local scale = cg.cast(cg.Variable(1, { dtype = cg.float64 }), cg.float32)
  cg.Variable(7, { name = "unused" })
  local loss = cg.losses.sparse_softmax_cross_entropy(label, scale * cg.layers.dense(features, 3) + embedded)
  local inner = cg.train[arg[1] .. "Optimizer"](0.05, arg[1] == "Momentum" and 0.9 or nil)
  local train = hvd.DistributedOptimizer(inner, { sparse_as_dense = arg[2] == "dense" }):minimize(loss)
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  sess:run(hvd.broadcast_global_variables(0))
  local first = sess:run(cg.trainable_variables()[1])
  for _ = 1, 20 do sess:run(train) end
  assert(cg.np.abs(sess:run(cg.trainable_variables()[1]) - first):max() > 0.01)
  for _, variable in ipairs(cg.trainable_variables()) do
    for _, value in ipairs(sess:run(cg.reshape(variable, { -1 })):totable()) do say(("%a"):format(value)) end
  end]]

function M.numbers(said)
  local numbers = {}
  for word in said:gmatch("%S+") do
    table.insert(numbers, (assert(tonumber(word))))
  end
  return numbers
end

return M
