-- Convolution by hand, and then a convolutional network for MNIST.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

local BATCH_SIZE, STEPS = 64, 1000
local LOGS = "logs/" .. os.date("%m%d-%H%M%S") -- a run of its own in the board

---Returns the sums of products at every position where the kernel lies inside the image, as a list of rows. The kernel
---is not flipped, and neither has to be square. Use loops, and no ops.
---@param image number[][] A list of rows.
---@param kernel number[][]
---@return number[][] result
function M.convolve(image, kernel)
  -- BEGIN SOLUTION: Slide the kernel over the image.
  local result = {}
  for i = 1, #image - #kernel + 1 do
    result[i] = {}
    for j = 1, #image[1] - #kernel[1] + 1 do
      local sum = 0
      for u = 1, #kernel do
        for v = 1, #kernel[1] do
          sum = sum + image[i + u - 1][j + v - 1] * kernel[u][v]
        end
      end
      result[i][j] = sum
    end
  end
  return result
  -- END SOLUTION
end

---Returns the width of a convolution's result.
---@param size integer The width of the image.
---@param kernel_size integer
---@param stride integer
---@param padding "SAME"|"VALID"
---@return integer
function M.output_size(size, kernel_size, stride, padding)
  -- BEGIN SOLUTION: Count the positions of the kernel.
  if padding == "SAME" then return math.ceil(size / stride) end
  return math.floor((size - kernel_size) / stride) + 1
  -- END SOLUTION
end

---Returns the result of a 5 x 5 convolution with "SAME" padding and biases, then a ReLU, then 2 x 2 max pooling. Each
---call makes new variables.
---@param x cg.Tensor Of shape [batch, height, width, channels].
---@param filters integer
---@return cg.Tensor pooled Of shape [batch, height / 2, width / 2, filters].
function M.block(x, filters)
  -- BEGIN SOLUTION: Convolve, apply a ReLU, and pool.
  local features = cg.layers.conv2d(x, filters, 5, { padding = "same", activation = cg.nn.relu })
  return cg.layers.max_pooling2d(features, 2, 2)
  -- END SOLUTION
end

---Returns the logits of a convolutional network with at most 250,000 parameters. Blocks of 16 and 32 filters and a dense
---layer of 128 units will do. If it has dropout, that acts only while `is_training` is true.
---@param images cg.Tensor Of shape [batch, 784].
---@param is_training cg.Tensor A bool.
---@return cg.Tensor logits Of shape [batch, 10].
function M.network(images, is_training)
  -- BEGIN SOLUTION: Stack two blocks and two dense layers.
  local x = cg.reshape(images, { -1, 28, 28, 1 })
  x = M.block(x, 16) -- 14 x 14 x 16
  x = M.block(x, 32) -- 7 x 7 x 32
  x = cg.layers.dense(cg.layers.flatten(x), 128, cg.nn.relu)
  x = cg.layers.dropout(x, 0.2, { training = is_training })
  return cg.layers.dense(x, 10)
  -- END SOLUTION
end

---Returns an op that takes one step of training, and adds 1 to `step`.
---@param loss cg.Tensor
---@param step cg.Variable
---@param steps integer How many there will be.
---@return cg.Operation train
function M.training(loss, step, steps)
  -- BEGIN SOLUTION: Choose an optimizer and a learning rate.
  local rate = cg.train.cosine_decay(0.005, step, steps)
  return cg.train.AdamOptimizer(rate):minimize(loss, step)
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

---Saves a figure with a titled panel for each image.
---@param path string
---@param columns integer
---@param panels { title: string, image: any }[]
local function save_panels(path, columns, panels)
  local plt, rows = cg.plot, math.ceil(#panels / columns)
  plt.figure({ figsize = { 8, 8 * rows / columns + 0.4 * rows } })
  for k, panel in ipairs(panels) do
    plt.subplot(rows, columns, k)
    plt.imshow(panel.image, "gray")
    plt.title(panel.title)
    plt.axis("off")
  end
  plt.savefig(path)
end

---@param digit number[][]
local function draw_edges(digit)
  save_panels("edges.png", 3, {
    { title = "image", image = digit },
    { title = "vertical edges", image = M.convolve(digit, { { -1, 0, 1 }, { -2, 0, 2 }, { -1, 0, 1 } }) },
    { title = "horizontal edges", image = M.convolve(digit, { { -1, -2, -1 }, { 0, 0, 0 }, { 1, 2, 1 } }) },
  })
end

---@param kernels any An Array of shape [height, width, 1, filters].
local function draw_filters(kernels)
  local panels = {}
  for k = 1, math.min(kernels.shape[4], 32) do
    panels[k] = { title = tostring(k), image = kernels:slice(":", ":", 0, k - 1) }
  end
  save_panels("filters.png", 8, panels)
end

---@param data any A part of MNIST.
---@param predictions any An Array of class numbers.
local function draw_mistakes(data, predictions)
  local wrong, panels = cg.np.flatnonzero(predictions:not_equal(data.labels)), {}
  for k = 1, math.min(#wrong, 18) do
    local at = wrong[k] + 1
    local title = ("%d read as %d"):format(data.labels[at], predictions[at])
    panels[k] = { title = title, image = data.images[at]:reshape(28, 28) }
  end
  save_panels("mistakes.png", 6, panels)
end

lab.main(function()
  local mnist = cg.datasets.mnist.read_data_sets()
  draw_edges(mnist.test.images[1]:reshape(28, 28):totable())
  print(("A 5 x 5 kernel has %d positions across a digit"):format(M.output_size(28, 5, 1, "VALID")))

  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local labels = cg.placeholder(cg.int64, { cg.None }, "labels")
  local is_training = cg.placeholder_with_default(false, {}, "is_training")
  local logits = M.network(images, is_training)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local train = M.training(loss, cg.train.get_or_create_global_step(), STEPS)
  local summary = cg.summary.scalar("loss", loss)

  local sess = cg.Session()
  local writer = cg.summary.FileWriter(LOGS, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, STEPS do
    local x, y = mnist.train:next_batch(BATCH_SIZE)
    local feeds = { [images] = x, [labels] = y, [is_training] = true }
    local out = sess:run({ train = train, loss = loss, summary = summary }, feeds)
    writer:add_summary(out.summary, step)
    if step % 100 == 0 then print(("Step %d: loss %.4f"):format(step, out.loss)) end
  end
  writer:close()

  local parts = {} -- all 10,000 at once would take much memory
  for k, part in ipairs(cg.np.split(mnist.test.images, 20)) do
    parts[k] = sess:run(logits, { [images] = part }):argmax(1)
  end
  local predictions = cg.np.concatenate(parts)
  print(("Test accuracy: %.4f"):format(predictions:equal(mnist.test.labels):mean()))
  draw_filters(sess:run(cg.trainable_variables()[1]))
  draw_mistakes(mnist.test, predictions)
end)

return M
