local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

-- Calls `write` with a FileWriter on a scratch folder. Gives the values that it wrote, by tag, each with its step.
local function logged(write)
  local folder = os.tmpname()
  os.remove(folder)
  finally(function() cg.gfile.DeleteRecursively(folder) end)
  cg.with(cg.summary.FileWriter(folder), write)
  local by_tag = {}
  for _, name in ipairs(cg.gfile.ListDirectory(folder)) do
    for event in cg.train.summary_iterator(folder .. "/" .. name) do
      for _, value in ipairs(event.summary and event.summary.value or {}) do
        value.step, by_tag[value.tag] = event.step, by_tag[value.tag] or {}
        table.insert(by_tag[value.tag], value)
      end
    end
  end
  return by_tag
end

-- Lets the student's loop train a model of the spec's, so it earns its points whatever else is missing. It runs once.
local trained
local function train(work)
  if trained then return trained end
  local x, labels = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.int64, { cg.None })
  local logits = cg.layers.dense(x, 10, { kernel_initializer = cg.zeros_initializer() })
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local model = { x = x, labels = labels, loss = loss, summary = cg.summary.scalar("loss", loss) }
  local mnist, sess = cg.datasets.mnist.read_data_sets(), cg.Session()
  local log = logged(function(writer) work.train(sess, model, mnist.train, writer) end)
  local answers = sess:run(logits, { [x] = mnist.test.images }):argmax(1)
  trained = { losses = log.loss or {}, accuracy = answers:equal(mnist.test.labels):mean() }
  return trained
end

-- The value of a function of labels and logits, for these.
local function evaluate(build, labels, logits)
  local fed_labels, fed_logits =
    cg.placeholder(cg.int64, { cg.None }), cg.placeholder(cg.float32, { cg.None, 10 })
  local result = build(fed_labels, fed_logits)
  assert.shape({}, result)
  return cg.Session():run(result, { [fed_labels] = labels, [fed_logits] = logits })
end

lab.task("the model gives ten logits", {
  points = 1,
  hint = "The weights are cg.Variable(cg.zeros({ 784, 10 })), and there is a bias for each digit. Return the logits without a softmax, and then the weights.",
}, function(work)
  local images = np.random.rand(3, 784)
  local logits, weights = work.logits(cg.constant(images))
  assert.shape({ 3, 10 }, logits, "The first result must be the logits.")
  assert.shape({ 784, 10 }, weights, "The second result must be the weights.")
  assert.parameter_count(7850)
  assert.avoids_op({ "Softmax", "LogSoftmax" }, logits)
  local sess, values = cg.Session(), np.random.randn(784, 10)
  sess:run(cg.global_variables_initializer())
  assert.close(np.zeros({ 3, 10 }), sess:run(logits), "The logits before training:")
  for _, variable in ipairs(cg.trainable_variables()) do
    sess:run(cg.assign(variable, variable == weights and values or cg.ones_like(variable)))
  end
  assert.close(
    images:matmul(values) + 1,
    sess:run(logits),
    1e-3,
    "The logits for random weights, and biases of 1:"
  )
end)

lab.task("the loss is the mean cross-entropy", {
  points = 2,
  hint = "cg.nn.sparse_softmax_cross_entropy_with_logits({ labels = labels, logits = logits }) gives a loss for each image; take their mean. Apply no softmax yourself.",
}, function(work)
  local logits = np.zeros({ 2, 10 })
  assert.close(
    math.log(10),
    evaluate(work.loss, { 3, 7 }, logits),
    1e-5,
    "For two images with ten equal logits:"
  )
  logits[1][4] = math.log(9)
  assert.close(
    math.log(2 * 10) / 2,
    evaluate(work.loss, { 3, 7 }, logits),
    1e-5,
    "When the labels have the probabilities 0.5 and 0.1:"
  )
  logits[2][1] = 500
  assert.close(
    (math.log(2) + 500) / 2,
    evaluate(work.loss, { 3, 7 }, logits),
    1e-5,
    "When a wrong digit has the logit 500:"
  )
end)

lab.task("the accuracy is the share of right answers", {
  points = 1,
  hint = "cg.argmax(logits, 1) is the answer for each row. Compare with cg.equal, not ==, and cast to cg.float32 before the mean.",
}, function(work)
  local logits = np.eye(10):take({ 2, 0, 9, 5 }, 0) * 3 - 5
  assert.close(
    0.75,
    evaluate(work.accuracy, { 2, 0, 9, 4 }, logits),
    "For the answers 2, 0, 9, 5 and the labels 2, 0, 9, 4:"
  )
  assert.close(
    0.5,
    evaluate(work.accuracy, { 2, 1 }, logits:slice(":2")),
    "For the answers 2, 0 and the labels 2, 1:"
  )
end)

lab.task("the summaries show the loss, the accuracy and the weights", {
  points = 2,
  hint = "Each summary takes its name first. Images have the shape [10, 28, 28, 1], and a digit's weights are a column, so transpose before you reshape. Only three images are written unless you give max_outputs.",
}, function(work)
  local templates = np.random.rand(10, 28, 28, 1):greater(0.5):astype(cg.float32)
  local weights = cg.Variable(templates:reshape(10, 784).T)
  local summary, sess = work.summaries(cg.constant(1.5), cg.constant(0.25), weights), cg.Session()
  assert.dtype(cg.string, summary, "The result must be one merged summary.")
  sess:run(cg.global_variables_initializer())
  local log, tags = logged(function(writer) writer:add_summary(sess:run(summary), 0) end), {}
  for tag in pairs(log) do
    table.insert(tags, tag)
  end
  table.sort(tags)
  local function find(tag, field, kind)
    local found = log[tag] and log[tag][1][field]
    return (
      assert(found, ("There is no %s '%s'. The tags are: %s."):format(kind, tag, table.concat(tags, ", ")))
    )
  end
  assert.close(1.5, find("loss", "simple_value", "scalar"), "The scalar 'loss':")
  assert.close(0.25, find("accuracy", "simple_value", "scalar"), "The scalar 'accuracy':")
  assert.close(7840, find("weights", "histo", "histogram").num, "The number of values in the histogram:")
  for digit = 0, 9 do
    local png = find("templates/image/" .. digit, "image", "image").encoded_image_string
    local pixels = sess:run(cg.image.decode_png(png))
    assert.shape({ 28, 28, 1 }, pixels, "Each image:")
    local is_same = np.array_equal(pixels:greater(pixels:mean()), templates[digit + 1]:greater(0))
    assert(is_same, ("Image %d does not show column %d of the weights."):format(digit, digit))
  end
end)

lab.task("the loop writes summaries", {
  points = 1,
  hint = "Every so often, run model.summary with the batch's feeds, and pass the result and the step to writer:add_summary.",
}, function(work)
  local losses = train(work).losses
  assert(#losses >= 10, ("The summary was written %d times, but at least 10 are needed."):format(#losses))
  for k = 2, #losses do
    local finding = "The steps must rise, but step %d follows step %d."
    assert(losses[k].step > losses[k - 1].step, finding:format(losses[k].step, losses[k - 1].step))
  end
end)

lab.task("the test accuracy is at least 0.91", {
  points = 3,
  hint = "Make the optimizer's op before you run the initializer. Take a new batch in each step: local images, labels = digits:next_batch(100). Plain descent needs a rate of 0.1 to 0.5, and a few thousand steps.",
}, function(work)
  local accuracy = train(work).accuracy
  assert(accuracy >= 0.91, ("The accuracy on the test images is %.4f."):format(accuracy))
end)
