local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local np = cg.np

local LENGTH = 10

local function initialized_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

local function parameters_for(work, time)
  return cg.Graph():as_default(function()
    work.predict(cg.placeholder(cg.float32, { cg.None, time, 1 }))
    local count = 0
    for _, variable in ipairs(cg.trainable_variables()) do
      count = count + variable.shape:num_elements()
    end
    return count
  end)
end

local function build(work)
  local inputs = cg.placeholder(cg.float32, { cg.None, LENGTH, 1 })
  local predictions = work.predict(inputs)
  assert(predictions, "predict returns nothing, but must return a Tensor.")
  local found = initialized_session():run(predictions, { [inputs] = np.zeros({ 3, LENGTH, 1 }) })
  assert.shape({ 3 }, found, "For 3 sequences there must be 3 numbers, without a further axis.")
  local message = "A recurrent network has as many parameters for 20 steps as for 10."
  assert.close(parameters_for(work, LENGTH), parameters_for(work, 2 * LENGTH), message)
  return inputs, predictions
end

-- Windows of the wave that start at random phases, and the values after them.
local function examples(count)
  local values = np.sin(np.random.uniform(0, 2 * math.pi, { count, 1 }) + 0.3 * np.arange(LENGTH + 1))
  return values:slice(":", ":-1"):reshape(count, LENGTH, 1), values:slice(":", -1)
end

lab.task("windows makes inputs and targets", {
  points = 2,
  hint = "There are #series - length windows. The one that starts at `first` ends at first + length - 1, and its target "
    .. "is the next value. cg.array(rows):reshape(-1, length, 1) adds the last axis.",
}, function(work)
  local inputs, targets = work.windows({ 5, 7, 2, 9, 4, 8, 1 }, 3)
  local wanted = cg.array({ { 5, 7, 2 }, { 7, 2, 9 }, { 2, 9, 4 }, { 9, 4, 8 } }):reshape(4, 3, 1)
  assert.close(wanted, inputs, "The inputs are wrong for the series 5 7 2 9 4 8 1 and a length of 3.")
  assert.close(
    { 9, 4, 8, 1 },
    targets,
    "The targets are wrong for the series 5 7 2 9 4 8 1 and a length of 3."
  )
  inputs, targets = work.windows({ 0.5, -1 }, 1)
  assert.close({ { { 0.5 } } }, inputs, "The inputs are wrong for the series 0.5 -1 and a length of 1.")
  assert.close({ -1 }, targets, "The targets are wrong for the series 0.5 -1 and a length of 1.")
end)

lab.task("simple_rnn carries its state through time", {
  points = 2,
  hint = "cg.unstack(inputs, { axis = 1 }) is a list with a [batch, features] Tensor for each step. "
    .. "Loop over it, and assign to `state` each time. `*` is no product of matrices; cg.matmul is.",
}, function(work)
  local randn, constant = np.random.randn, cg.constant
  local W, U, b = randn(3, 4) / 2, randn(4, 4) / 2, randn(4) / 2
  for _, time in ipairs({ 1, 5 }) do
    local inputs, state = randn(2, time, 3), randn(2, 4)
    local found = work.simple_rnn(constant(inputs), constant(state), constant(W), constant(U), constant(b))
    assert.shape({ 2, 4 }, found, "The state has the shape [batch, units].")
    assert.parameter_count(0, "simple_rnn must use the weights that it is given, and make none.")
    for t = 0, time - 1 do
      state = np.tanh(inputs:slice(":", t):matmul(W) + state:matmul(U) + b)
    end
    assert.close(state, cg.Session():run(found), 1e-4, ("The state after step %d is wrong."):format(time))
  end
end)

lab.task("predict reads each sequence to its end", {
  points = 2,
  hint = "cg.nn.dynamic_rnn(cell, inputs, { dtype = cg.float32 }) gives outputs of shape [batch, time, units]. "
    .. 'outputs:slice(":", -1) is the last step. A dense layer of 1 unit gives [batch, 1]; cg.squeeze drops the 1.',
}, function(work)
  local inputs, predictions = build(work)
  local sess, batch = initialized_session(), np.random.randn(20, LENGTH, 1)
  local found = sess:run(predictions, { [inputs] = batch })
  local apart = sess:run(predictions, { [inputs] = batch:slice("-2:") })
  assert.close(
    found:slice("-2:"),
    apart,
    1e-4,
    "A prediction depends on the rest of the batch, or on chance."
  )
  for _, time in ipairs({ LENGTH, LENGTH - 1, LENGTH - 4 }) do
    local changed = batch + np.eye(LENGTH)[time]:reshape(LENGTH, 1)
    local effect = np.abs(sess:run(predictions, { [inputs] = changed }) - found):max()
    assert(
      effect > 0,
      ("Value %d of the %d in a sequence has no effect on the prediction."):format(time, LENGTH)
    )
  end
end)

lab.task("forecast goes on from its own predictions", {
  points = 1,
  hint = "Copy `start` into a window. After each prediction, table.remove(window, 1) and table.insert(window, value).",
}, function(work)
  local function first_plus_last(window)
    assert(#window == 3, ("predict_next got %d values, but `start` has 3."):format(#window))
    return window[1] + window[3]
  end
  local start = { 1, 2, 3 }
  local future = work.forecast(first_plus_last, start, 5)
  assert.close({ 4, 6, 9, 13, 19 }, future, "The start is 1 2 3, and predict_next adds a window's two ends.")
  assert.close({ 1, 2, 3 }, start, "`start` must stay as it is.")
end)

lab.task("the RMSE is below 0.01", {
  points = 3,
  hint = "Minimize cg.losses.mean_squared_error with Adam. A rate that falls to 0, such as "
    .. "cg.train.cosine_decay(0.01, step, steps), removes the last jitter. The dense layer must have no activation.",
}, function(work)
  local STEPS = 1000
  local inputs, predictions = build(work)
  local targets = cg.placeholder(cg.float32, { cg.None })
  local train = work.training(targets, predictions, cg.train.get_or_create_global_step(), STEPS)
  assert(train, "training returns nothing, but must return an op.")
  local sess = initialized_session()
  for _ = 1, STEPS do
    local x, y = examples(32)
    sess:run(train, { [inputs] = x, [targets] = y })
  end
  local x, y = examples(500)
  local rmse = math.sqrt(np.square(sess:run(predictions, { [inputs] = x }) - y):mean())
  assert(rmse < 0.01, ("The RMSE on new windows is %.4f, but must be below 0.01."):format(rmse))
end)
