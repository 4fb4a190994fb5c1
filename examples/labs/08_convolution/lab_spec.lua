local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local np = cg.np

local function initialized_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

local function build_network(work)
  local images, is_training = cg.placeholder(cg.float32, { cg.None, 784 }), cg.placeholder(cg.bool, {})
  local logits = work.network(images, is_training)
  assert.shape({ cg.None, 10 }, logits, "The network must give 10 logits for each image.")
  assert.uses_op("Conv2D", logits)
  local count = 0
  for _, variable in ipairs(cg.trainable_variables()) do
    count = count + variable.shape:num_elements()
  end
  assert(count <= 250000, ("The network has %d parameters, but may have 250000."):format(count))
  return images, is_training, logits
end

lab.task("convolve slides the kernel over the image", {
  points = 2,
  hint = "The result has #image - #kernel + 1 rows, and likewise columns. Two loops choose the position (i, j), "
    .. "and two more add up image[i + u - 1][j + v - 1] * kernel[u][v].",
}, function(work)
  local small = work.convolve({ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }, { { 1, 0 }, { 0, 10 } })
  assert.close(
    { { 51, 62 }, { 84, 95 } },
    small,
    "The image is [1 2 3; 4 5 6; 7 8 9], and the kernel [1 0; 0 10]."
  )
  assert.avoids_op("Conv2D")
  local image, kernel = np.random.randn(5, 7), np.random.randn(2, 3)
  local wanted = cg.nn.conv2d(image:reshape(1, 5, 7, 1), kernel:reshape(2, 3, 1, 1), 1, "VALID")
  local found = work.convolve(image:totable(), kernel:totable())
  assert.close(
    cg.Session():run(wanted):reshape(4, 5),
    found,
    1e-4,
    "The image is 5 x 7, and the kernel 2 x 3."
  )
end)

lab.task("output_size counts the positions", {
  points = 1,
  hint = 'With "VALID" there is the first position, and one more for each whole stride in size - kernel_size. '
    .. 'With "SAME" every stride that starts inside the image counts, whatever the kernel.',
}, function(work)
  for _, padding in ipairs({ "VALID", "SAME" }) do
    for _, case in ipairs({ { 28, 5, 1 }, { 28, 2, 2 }, { 28, 5, 2 }, { 7, 2, 2 }, { 10, 3, 3 }, { 4, 4, 3 } }) do
      local size, kernel, stride = unpack(case)
      local found = work.output_size(size, kernel, stride, padding)
      local result =
        cg.nn.conv2d(cg.zeros({ 1, size, size, 1 }), cg.zeros({ kernel, kernel, 1, 1 }), stride, padding)
      local call = ('output_size(%d, %d, %d, "%s")'):format(size, kernel, stride, padding)
      assert.close(result.shape[2], found, call .. " differs from what cg.nn.conv2d makes.")
    end
  end
end)

lab.task("a block convolves, rectifies and pools", {
  points = 2,
  hint = 'cg.layers.conv2d(x, filters, 5, { padding = "same", activation = cg.nn.relu }) makes the kernels and biases. '
    .. "cg.layers.max_pooling2d needs both the size and the stride of its window.",
}, function(work)
  local x = cg.constant(np.random.randn(2, 8, 8, 3))
  local pooled = work.block(x, 4)
  assert.shape({ 2, 4, 4, 4 }, pooled, "The input has the shape (2, 8, 8, 3), and there are 4 filters.")
  assert.parameter_count(304, "Each of 4 filters needs 5 x 5 x 3 weights and a bias.")
  local sess, kernels, biases =
    initialized_session(), np.random.randn(5, 5, 3, 4), cg.array({ -15, -5, 0, 5 })
  for _, variable in ipairs(cg.trainable_variables()) do
    local value = variable.shape:num_elements() == 4 and biases or kernels
    variable:load(value:reshape(variable.shape:as_list()), sess)
  end
  local wanted = cg.nn.max_pool(cg.nn.relu(cg.nn.conv2d(x, kernels, 1, "SAME") + biases), 2, 2, "VALID")
  assert.close(
    sess:run(wanted),
    sess:run(pooled),
    1e-3,
    "The shape is right. Is there a ReLU, and a maximum?"
  )
end)

lab.task("the network gives logits, the same in each test", {
  points = 2,
  hint = "Reshape the images to { -1, 28, 28, 1 }, and flatten after the blocks. The last layer has no activation, "
    .. "since the loss applies the softmax. Give dropout { training = is_training }.",
}, function(work)
  local images, is_training, logits = build_network(work)
  assert.avoids_op("Softmax", logits, "The loss applies the softmax, so the network must not.")
  local sess, feeds = initialized_session(), { [images] = np.random.randn(50, 784), [is_training] = false }
  local first = sess:run(logits, feeds)
  assert.close(first, sess:run(logits, feeds), "Two runs differ although is_training is false.")
  for _, variable in ipairs(cg.trainable_variables()) do -- so that no choice of initial values decides the signs
    variable:load(np.random.normal(0, 0.1, variable.shape:as_list()), sess)
  end
  assert(
    sess:run(logits, feeds):min() < 0,
    "No logit is ever negative. The last layer must have no activation."
  )
end)

lab.task("the test accuracy reaches 0.985", {
  points = 3,
  hint = "Adam does well with a rate that starts near 0.005 and falls to 0: cg.train.cosine_decay(0.005, step, steps). "
    .. "Give `step` to minimize too, or the rate never falls.",
}, function(work)
  local STEPS = 1000
  local images, is_training, logits = build_network(work)
  local labels = cg.placeholder(cg.int64, { cg.None })
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local train = work.training(loss, cg.train.get_or_create_global_step(), STEPS)
  assert(train, "training returns nothing, but must return an op.")
  local sess, mnist = initialized_session(), cg.datasets.mnist.read_data_sets()
  for _ = 1, STEPS do
    local x, y = mnist.train:next_batch(64)
    sess:run(train, { [images] = x, [labels] = y, [is_training] = true })
  end
  local predictions = {}
  for k, part in ipairs(np.split(mnist.test.images, 50)) do
    predictions[k] = sess:run(logits, { [images] = part, [is_training] = false }):argmax(1)
  end
  local accuracy = np.concatenate(predictions):equal(mnist.test.labels):mean()
  assert(accuracy >= 0.985, ("The test accuracy is %.4f, but must reach 0.985."):format(accuracy))
end)
