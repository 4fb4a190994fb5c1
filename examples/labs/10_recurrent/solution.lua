-- A recurrent network by hand, and an LSTM that predicts a sine wave.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

local LENGTH, BATCH_SIZE, STEPS = 10, 32, 1000
local LOGS = "logs/" .. os.date("%m%d-%H%M%S") -- a run of its own in the board

---Returns every run of `length` values that another value follows, in order, and those following values. For
---{ 1, 2, 3, 4 } and a length of 2, the inputs hold 1, 2 and 2, 3, and the targets are 3 and 4.
---@param series number[]
---@param length integer
---@return any inputs An Array of shape [count, length, 1].
---@return any targets An Array of shape [count].
function M.windows(series, length)
  -- BEGIN SOLUTION: Cut the series into inputs and targets.
  local inputs, targets = {}, {}
  for first = 1, #series - length do
    inputs[first] = { unpack(series, first, first + length - 1) }
    targets[first] = series[first + length]
  end
  return cg.array(inputs):reshape(-1, length, 1), cg.array(targets)
  -- END SOLUTION
end

---Returns the state after the last step of `state = tanh(input * W + state * U + b)`. Use no cell.
---@param inputs cg.Tensor Of shape [batch, time, features], with a known time.
---@param state cg.Tensor The first state, of shape [batch, units].
---@param W cg.Tensor Of shape [features, units].
---@param U cg.Tensor Of shape [units, units].
---@param b cg.Tensor Of shape [units].
---@return cg.Tensor state
function M.simple_rnn(inputs, state, W, U, b)
  -- BEGIN SOLUTION: Update the state once for each step in time.
  for _, input in ipairs(cg.unstack(inputs, { axis = 1 })) do
    state = cg.tanh(cg.matmul(input, W) + cg.matmul(state, U) + b)
  end
  return state
  -- END SOLUTION
end

---Returns the next value of each sequence, as predicted by a recurrent layer (an LSTM of 32 units will do) and a dense
---layer on its last output.
---@param inputs cg.Tensor Of shape [batch, time, 1].
---@return cg.Tensor predictions Of shape [batch].
function M.predict(inputs)
  -- BEGIN SOLUTION: Run an LSTM over the inputs, and turn its last output into a number.
  local outputs = cg.nn.dynamic_rnn(cg.nn.rnn_cell.LSTMCell(32), inputs, { dtype = cg.float32 })
  return cg.squeeze(cg.layers.dense(outputs:slice(":", -1), 1), { 1 })
  -- END SOLUTION
end

---Returns a list of the `count` values that follow `start`. Each is predicted from the `#start` values before it, which
---soon are predictions themselves. `start` stays as it is.
---@param predict_next fun(window: number[]): number
---@param start number[]
---@param count integer
---@return number[]
function M.forecast(predict_next, start, count)
  -- BEGIN SOLUTION: Predict a value, move the window on to include it, and repeat.
  local window, future = { unpack(start) }, {}
  for k = 1, count do
    future[k] = predict_next(window)
    table.remove(window, 1)
    table.insert(window, future[k])
  end
  return future
  -- END SOLUTION
end

---Returns an op that takes one step to lower the mean squared error, and adds 1 to `step`.
---@param targets cg.Tensor Of shape [batch].
---@param predictions cg.Tensor Of shape [batch].
---@param step cg.Variable
---@param steps integer How many there will be.
---@return cg.Operation train
function M.training(targets, predictions, step, steps)
  -- BEGIN SOLUTION: Choose a loss, an optimizer and a learning rate.
  local loss = cg.losses.mean_squared_error(targets, predictions)
  return cg.train.AdamOptimizer(cg.train.cosine_decay(0.01, step, steps)):minimize(loss, step)
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

---@param first integer
---@param count integer
---@return number[] values About 21 to a period.
local function wave(first, count) return cg.np.sin(0.3 * cg.np.arange(first, first + count)):totable() end

---@param truth number[]
---@param future number[]
local function draw(truth, future)
  local plt, ahead = cg.plot, cg.np.arange(1, #future + 1)
  plt.subplot(2, 1, 1)
  plt.plot(ahead, truth, { label = "wave" })
  plt.plot(ahead, future, ".", { label = "forecast" })
  plt.ylim(-1.2, 2.4)
  plt.ylabel("value")
  plt.legend()
  plt.subplot(2, 1, 2)
  plt.plot(ahead, cg.array(future) - cg.array(truth))
  plt.xlabel("steps ahead")
  plt.ylabel("error")
  plt.savefig("forecast.png")
end

lab.main(function()
  local train_inputs, train_targets = M.windows(wave(0, 1000), LENGTH)
  local test_inputs, test_targets = M.windows(wave(1000, 300), LENGTH)

  local inputs = cg.placeholder(cg.float32, { cg.None, LENGTH, 1 }, "inputs")
  local targets = cg.placeholder(cg.float32, { cg.None }, "targets")
  cg.name_scope("simple_rnn", function() -- only to be looked at in the board
    local W, U = cg.random_normal({ 1, 4 }), cg.random_normal({ 4, 4 })
    M.simple_rnn(inputs, cg.zeros({ cg.shape(inputs)[1], 4 }), W, U, cg.zeros({ 4 }))
  end)
  local predictions = M.predict(inputs)
  local train = M.training(targets, predictions, cg.train.get_or_create_global_step(), STEPS)
  local rmse = cg.sqrt(cg.reduce_mean(cg.square(predictions - targets)))
  local summary = cg.summary.scalar("rmse", rmse)

  local sess = cg.Session()
  local writer = cg.summary.FileWriter(LOGS, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, STEPS do
    local rows = cg.np.random.choice(#train_targets, BATCH_SIZE)
    sess:run(train, { [inputs] = train_inputs:take(rows, 0), [targets] = train_targets:take(rows, 0) })
    if step % 20 == 0 then
      local out = sess:run(
        { rmse = rmse, summary = summary },
        { [inputs] = test_inputs, [targets] = test_targets }
      )
      writer:add_summary(out.summary, step)
      if step % 100 == 0 then print(("Step %d: test RMSE %.5f"):format(step, out.rmse)) end
    end
  end
  writer:close()

  local function predict_next(window)
    return sess:run(predictions, { [inputs] = cg.array(window):reshape(1, LENGTH, 1) })[1]
  end
  draw(wave(1000 + LENGTH, 150), M.forecast(predict_next, wave(1000, LENGTH), 150))
end)

return M
