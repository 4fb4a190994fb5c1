-- A deep network: initialization, dropout and batch normalization. README.md has the tasks.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

---Returns random values for the weights of a ReLU layer, by He's rule.
---@param inputs integer
---@param units integer
---@return cg.Tensor values [inputs, units]
function M.initial_weights(inputs, units)
  -- BEGIN SOLUTION: Return normal values with the mean 0 and the right deviation.
  return cg.random_normal({ inputs, units }, { stddev = math.sqrt(2 / inputs) })
  -- END SOLUTION
end

---While `training` is true, each element becomes 0 with the probability `rate`, and the others grow so that the mean
---stays the same. Otherwise the result equals `x`.
---@param x cg.Tensor [n, units]; n is not known until the run.
---@param rate number
---@param training cg.Tensor A bool.
---@return cg.Tensor
function M.dropout(x, rate, training)
  -- BEGIN SOLUTION: Multiply by a random mask and rescale, but only in training.
  local function dropped()
    local is_kept = cg.greater_equal(cg.random_uniform(cg.shape(x)), rate)
    return x * cg.cast(is_kept, cg.float32) / (1 - rate)
  end
  return cg.cond(training, dropped, function() return x end)
  -- END SOLUTION
end

---Returns `x` with each column at the mean 0 and the variance 1. Add 0.001 to the variance before you take its root,
---so that a constant column gives zeros.
---@param x cg.Tensor [n, units]
---@return cg.Tensor
function M.normalize(x)
  -- BEGIN SOLUTION: Standardize each column over the batch.
  local mean, variance = cg.nn.moments(x, { 0 })
  return (x - mean) / cg.sqrt(variance + 0.001)
  -- END SOLUTION
end

---The model: at least two hidden layers, with batch normalization and dropout. You choose the sizes and the rate.
---@param x cg.Tensor [n, 784]
---@param training cg.Tensor A bool.
---@return cg.Tensor logits [n, 10]
function M.network(x, training)
  -- BEGIN SOLUTION: Stack dense, batch normalization, ReLU and dropout twice or more, and end with ten logits.
  local hidden = x
  for layer, units in ipairs({ 256, 128 }) do
    cg.variable_scope("hidden" .. layer, function()
      -- The normalization's offset takes the place of a bias.
      hidden = cg.layers.dense(hidden, units, { use_bias = false, kernel_initializer = "he_normal" })
      hidden = cg.layers.batch_normalization(hidden, { training = training, momentum = 0.9 })
      hidden = M.dropout(cg.nn.relu(hidden), 0.2, training)
    end)
  end
  return cg.layers.dense(hidden, 10, { name = "logits" })
  -- END SOLUTION
end

---Returns one op that takes a step of an optimizer of your choice, and updates the moving averages.
---@param loss cg.Tensor
---@return cg.Operation
function M.train_step(loss)
  -- BEGIN SOLUTION: Group the optimizer's op with those in cg.GraphKeys.UPDATE_OPS.
  local descent = cg.train.AdamOptimizer(0.002):minimize(loss)
  return cg.group(descent, cg.group(cg.get_collection(cg.GraphKeys.UPDATE_OPS)))
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

local LOGS = os.date("logs/%m%d-%H%M%S")

---Sends noise through ten ReLU layers, and plots its root mean square after each.
---@param label string
---@param make_weights fun(inputs: integer, units: integer): cg.Tensor
---@param between fun(x: cg.Tensor): cg.Tensor Comes before each ReLU.
local function plot_signal(label, make_weights, between)
  local signal, sizes = cg.random_normal({ 100, 200 }), {}
  for layer = 1, 10 do
    signal = cg.nn.relu(between(cg.matmul(signal, make_weights(200, 200))))
    sizes[layer] = cg.sqrt(cg.reduce_mean(cg.square(signal)))
  end
  sizes = cg.with(cg.Session(), function(sess) return sess:run(sizes) end)
  print(("%-24s  after ten layers the signal is %.2g"):format(label, sizes[10]))
  cg.plot.plot(cg.np.arange(1, 11), sizes, "o-", { label = label })
end

local function draw_signals()
  local function with_deviation(stddev)
    return function(inputs, units) return cg.random_normal({ inputs, units }, { stddev = stddev }) end
  end
  plot_signal("initial_weights", M.initial_weights, cg.identity)
  plot_signal("deviation 0.03", with_deviation(0.03), cg.identity)
  plot_signal("deviation 0.3", with_deviation(0.3), cg.identity)
  plot_signal("deviation 0.3, normalize", with_deviation(0.3), M.normalize)
  local plt = cg.plot
  plt.yscale("log")
  plt.xlabel("layer")
  plt.ylabel("size of the signal")
  plt.legend()
  plt.savefig("signal.png")
end

---@return table<string, any>
local function build()
  local x = cg.placeholder(cg.float32, { cg.None, 784 }, "x")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local training = cg.placeholder(cg.bool, {}, "training")
  local logits = M.network(x, training)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local accuracy = cg.reduce_mean(cg.cast(cg.equal(cg.argmax(logits, 1), labels), cg.float32))
  cg.summary.scalar("loss", loss)
  cg.summary.scalar("accuracy", accuracy)
  for _, variable in ipairs(cg.global_variables()) do
    cg.summary.histogram("values/" .. variable.op.name, variable)
  end
  return {
    report = { accuracy = accuracy, summary = cg.summary.merge_all() },
    step = M.train_step(loss),
    feeds = function(is_training, images, digits)
      return { [x] = images, [labels] = digits, [training] = is_training }
    end,
  }
end

---Trains as the check does, and logs that for the board.
---@param sess cg.Session
---@param model table<string, any>
---@param mnist table<string, cg.DataSet>
---@return table<string, number[]> curves
local function train(sess, model, mnist)
  local curves, writers = { steps = {}, train = {}, validation = {} }, {}
  writers.train = cg.summary.FileWriter(LOGS .. "/train", sess.graph)
  writers.validation = cg.summary.FileWriter(LOGS .. "/validation")
  local function measure(run, step, feeds)
    local out = sess:run(model.report, feeds)
    writers[run]:add_summary(out.summary, step)
    table.insert(curves[run], out.accuracy)
    return out.accuracy
  end

  sess:run(cg.global_variables_initializer())
  for step = 1, 2000 do
    local batch = model.feeds(true, mnist.train:next_batch(100))
    if step % 50 == 0 then
      table.insert(curves.steps, step)
      measure("train", step, batch)
      local accuracy =
        measure("validation", step, model.feeds(false, mnist.validation.images, mnist.validation.labels))
      if step % 250 == 0 then print(("Step %4d: the validation accuracy is %.4f"):format(step, accuracy)) end
    end
    sess:run(model.step, batch)
  end
  writers.train:close()
  writers.validation:close()
  return curves
end

lab.main(function()
  draw_signals()
  cg.reset_default_graph()
  local model, mnist, sess = build(), cg.datasets.mnist.read_data_sets(), cg.Session()
  local curves = train(sess, model, mnist)
  local accuracy = sess:run(model.report.accuracy, model.feeds(false, mnist.test.images, mnist.test.labels))
  print(("The accuracy on the test images is %.4f."):format(accuracy))
  sess:close()

  local plt = cg.plot
  plt.figure()
  plt.plot(curves.steps, curves.train, { label = "a training batch, with dropout" })
  plt.plot(curves.steps, curves.validation, { label = "validation" })
  plt.xlabel("step")
  plt.ylabel("accuracy")
  plt.legend()
  plt.savefig("accuracy.png")
  print("Look at signal.png and accuracy.png, and run: cglua board --logdir logs")
end)

return M
