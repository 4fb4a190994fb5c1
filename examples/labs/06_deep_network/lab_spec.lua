local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

local function build(work)
  local x, training = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.bool, {})
  local logits = work.network(x, training)
  assert.shape({ cg.None, 10 }, logits)
  return x, training, logits
end

local function started_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

lab.task("the weights start by He's rule", {
  points = 1,
  hint = "cg.random_normal takes a shape and { stddev = ... }. 2 / inputs is the variance, so the deviation is its root.",
}, function(work)
  for _, shape in ipairs({ { 800, 50 }, { 50, 800 } }) do
    local weights, wanted = work.initial_weights(shape[1], shape[2]), math.sqrt(2 / shape[1])
    assert.shape(shape, weights)
    local values = started_session():run(cg.convert_to_tensor(weights))
    local case = ("For %d inputs and %d units, the "):format(shape[1], shape[2])
    assert.close(wanted, values:std(), { rtol = 0.15, atol = 0 }, case .. "deviation:") -- a truncated normal has 12% less
    assert.close(0, values:mean(), { atol = wanted / 20 }, case .. "mean:")
  end
end)

lab.task("dropout drops in training only", {
  points = 2,
  hint = "Keep the elements where cg.random_uniform(cg.shape(x)) is at least the rate, and divide by 1 - rate. Lua's `if` cannot look into a Tensor: use cg.cond(training, f, g), with two functions.",
}, function(work)
  local x, training = cg.placeholder(cg.float32, { cg.None, 200 }), cg.placeholder(cg.bool, {})
  local ready_made = { spy.on(cg.layers, "dropout"), spy.on(cg.nn, "dropout") }
  finally(function()
    ready_made[1]:revert()
    ready_made[2]:revert()
  end)
  local values, sess = np.random.uniform(1, 2, { 100, 200 }), cg.Session()
  for _, rate in ipairs({ 0.2, 0.6 }) do
    local result, case = work.dropout(x, rate, training), ("At the rate %g, "):format(rate)
    assert(
      #ready_made[1].calls + #ready_made[2].calls == 0,
      "This one is by hand, but it calls cglua's dropout."
    )
    assert.dtype(cg.float32, result)
    local function run(is_training) return sess:run(result, { [x] = values, [training] = is_training }) end
    assert.close(values, run(false), "When training is false, the result must equal x.")
    local dropped = run(true)
    local is_zero = dropped:equal(0)
    assert.close(rate, is_zero:mean(), { rtol = 0, atol = 0.02 }, case .. "the share of zeros:")
    assert.close(
      np.where(is_zero, 0, values / (1 - rate)),
      dropped,
      1e-5,
      case .. "what is kept must be x / (1 - rate)."
    )
    assert(
      not np.array_equal(is_zero[1], is_zero[2]),
      "Two rows lose the same units, but each needs its own mask."
    )
    assert(not np.array_equal(dropped, run(true)), "Two runs drop the same units, but each needs a new mask.")
  end
end)

lab.task("each column is normalized", {
  points = 1,
  hint = "local mean, variance = cg.nn.moments(x, { 0 }) has a number for each column. Divide by cg.sqrt(variance + 0.001).",
}, function(work)
  local x = cg.placeholder(cg.float32, { cg.None, 3 })
  local result = work.normalize(x)
  assert.dtype(cg.float32, result)
  assert.close(
    { { -1, 1, 0 }, { 1, -1, 0 } },
    started_session():run(result, { [x] = { { 1, 50, 7 }, { 5, 30, 7 } } }),
    1e-3,
    "For [[1, 50, 7], [5, 30, 7]]:"
  )
end)

lab.task("the network tells training from testing", {
  points = 2,
  hint = "Pass { training = training } to each cg.layers.batch_normalization, and `training` to each dropout. The last layer is a plain cg.layers.dense(hidden, 10).",
}, function(work)
  local x, training, logits = build(work)
  local layers = 0
  for _, variable in ipairs(cg.trainable_variables()) do
    layers = layers + (#variable.shape:as_list() > 1 and 1 or 0)
  end
  assert(
    layers >= 3,
    ("There are %d layers with weights, but two hidden ones and the logits make 3."):format(layers)
  )
  assert.avoids_op({ "Softmax", "LogSoftmax" }, logits)
  assert(
    cg.get_collection(cg.GraphKeys.UPDATE_OPS)[1],
    "No batch normalization gets `training`: nothing updates moving averages."
  )

  local sess, images = started_session(), np.random.rand(20, 784)
  local function run(rows, is_training) return sess:run(logits, { [x] = rows, [training] = is_training }) end
  local tested = run(images, false)
  assert(tested:min() < 0, "No logit is negative. The last layer must have no activation.")
  assert(
    np.allclose(tested, run(images, false)),
    "Two test runs differ: dropout is on when training is false."
  )
  assert(
    np.allclose(tested:slice(":2"), run(images:slice(":2"), false), { atol = 1e-3 }),
    "When training is false, an image's logits depend on the rest of its batch, and not on moving averages."
  )
  assert(
    not np.allclose(run(images, true), run(images, true)),
    "Two training runs agree, so there is no dropout in them."
  )
end)

lab.task("a step also updates the moving averages", {
  points = 1,
  hint = "cg.get_collection(cg.GraphKeys.UPDATE_OPS) is a list of ops. Add the optimizer's op to it, and return cg.group of the list.",
}, function(work)
  local hidden = cg.layers.dense(cg.constant(np.random.randn(8, 3) + 1), 4, { use_bias = false })
  local loss = cg.reduce_mean(
    cg.square(cg.layers.batch_normalization(hidden, { training = true }) - np.random.rand(8, 4))
  )
  local variables = cg.global_variables()
  local step = work.train_step(loss)
  assert(step, "train_step returns nothing.")
  assert.changes_variables(step, variables)
  assert.loss_falls(loss, step)
end)

lab.task("the test accuracy is at least 0.97", {
  points = 3,
  hint = "Layers of 128 to 256 units, dropout of 0.1 to 0.3 and Adam at 0.001 to 0.003 are enough. If training looks good and the test does not, the moving averages are not being updated.",
}, function(work)
  local x, training, logits = build(work)
  local labels = cg.placeholder(cg.int64, { cg.None })
  local step = work.train_step(cg.losses.sparse_softmax_cross_entropy(labels, logits))
  assert(step, "train_step returns nothing.")
  local mnist, sess = cg.datasets.mnist.read_data_sets(), started_session()
  for _ = 1, 2000 do
    local images, digits = mnist.train:next_batch(100)
    sess:run(step, { [x] = images, [labels] = digits, [training] = true })
  end
  local answers = sess:run(logits, { [x] = mnist.test.images, [training] = false }):argmax(1)
  local accuracy = answers:equal(mnist.test.labels):mean()
  assert(accuracy >= 0.97, ("The accuracy on the test images is %.4f."):format(accuracy))
end)
