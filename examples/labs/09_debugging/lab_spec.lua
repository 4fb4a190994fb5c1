local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local np = cg.np

local function start(work)
  local model, sess = work.build(), cg.Session()
  sess:run(cg.global_variables_initializer())
  return model, sess
end

local function feeds_of(model, images, labels) return { [model.images] = images, [model.labels] = labels } end

local function random_batch() return np.random.rand(100, 784), np.random.randint(0, 10, { 100 }) end

lab.task("the loss stays finite", {
  points = 3,
  hint = "`cglua --check-numerics lab.lua` names the op and its line. Look at the range of each of its inputs: "
    .. "for what kind of image does that happen? A tiny constant in the right place is enough.",
}, function(work)
  local model, sess = start(work)
  local images, labels = random_batch()
  images[37] = np.zeros({ 784 })
  for step = 1, 2 do
    local loss = sess:run({ model.loss, model.train }, feeds_of(model, images, labels))[1]
    assert(
      loss - loss == 0,
      ("On a batch such as the scanner gives, the loss of step %d is %s."):format(step, loss)
    )
  end
  images = random_batch()
  assert.close(
    sess:run(model.logits, { [model.images] = images }),
    sess:run(model.logits, { [model.images] = images * np.random.uniform(0.7, 2, { 100, 1 }) + 0.25 }),
    0.05,
    "The loss is finite, but the brightness and contrast of an image now change its logits."
  )
end)

lab.task("training sees all of the data", {
  points = 3,
  hint = "Put cg.debug.breakpoint() before the `return` of M.batch, and run lab.lua. Say `p rows` and `continue` "
    .. "a few times. Where should the second batch start?",
}, function(work)
  local COUNT, SIZE = 60, 10
  local numbers = np.arange(COUNT)
  local data = { images = np.tile(numbers:reshape(-1, 1), { 1, 784 }):astype(cg.float32), labels = numbers }
  for pass = 1, 2 do
    local seen = {}
    for k = 1, COUNT / SIZE do
      local images, labels = work.batch(data, (pass - 1) * COUNT / SIZE + k, SIZE)
      assert.shape({ SIZE, 784 }, images, "A batch has the wrong size.")
      assert.close(images:slice(":", 0), labels, "The labels of a batch are not those of its images.")
      seen[k] = labels
    end
    local count = #np.unique(np.concatenate(seen))
    local message = "In pass %d over %d examples, the batches hold only %d different ones."
    assert(count == COUNT, message:format(pass, COUNT, count))
  end
end)

lab.task("a step does no needless work", {
  points = 3,
  hint = "Run lab.lua, and read profile.txt. One scope, with its gradients, costs more than the layers. "
    .. "How much of the product there is ever used? Write out one such element as a sum.",
}, function(work)
  local LIMIT = 60e6 -- the layers and their gradients take 41 million
  local model, sess = start(work)
  local images, labels = random_batch()
  local feeds, metadata = feeds_of(model, images, labels), cg.RunMetadata()
  local options = cg.RunOptions({ trace_level = cg.RunOptions.FULL_TRACE })
  sess:run({ model.train, model.loss }, feeds, { options = options, run_metadata = metadata })
  local Builder = cg.profiler.ProfileOptionBuilder
  local counting = Builder(Builder.float_operation()):with_empty_output():build()
  local count = cg.profiler.profile({ run_meta = metadata, options = counting }).total_float_ops
  local message =
    "A step on 100 images takes %.0f million floating-point operations, but %.0f million are enough."
  assert(count <= LIMIT, message:format(count / 1e6, LIMIT / 1e6))

  assert.parameter_count(101770, "The network must keep its size.")
  local squares = 0
  for _, value in ipairs(sess:run(cg.trainable_variables())) do
    squares = squares + (value.ndim == 2 and np.square(value):sum() or 0)
  end
  local cross_entropy = cg.losses.sparse_softmax_cross_entropy(labels, model.logits)
  local penalty = sess:run(model.loss - cross_entropy, feeds)
  assert.close(
    1e-4 * squares,
    penalty,
    1e-4,
    "The step is fast, but the penalty has another value than before."
  )
end)

lab.task("the test accuracy reaches 0.95", {
  points = 1,
  hint = "This trains with your `build` and `batch`. Repair the NaN and the batches first.",
}, function(work)
  local model, sess = start(work)
  local mnist = cg.datasets.mnist.read_data_sets()
  local data = {}
  data.images, data.labels = mnist.train:next_batch(30000)
  data.images[120] = np.zeros({ 784 })
  for step = 1, 900 do
    local loss = sess:run({ model.loss, model.train }, feeds_of(model, work.batch(data, step, 100)))[1]
    assert(loss - loss == 0, ("The loss of step %d is %s."):format(step, loss))
  end
  local logits = sess:run(model.logits, { [model.images] = mnist.test.images })
  local accuracy = logits:argmax(1):equal(mnist.test.labels):mean()
  assert(accuracy >= 0.95, ("The test accuracy is %.4f, but must reach 0.95."):format(accuracy))
end)
