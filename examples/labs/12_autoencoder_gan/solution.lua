-- Two ways to learn from digits without their labels: an autoencoder, and a generative adversarial network.
local cg = require("cg")
local lab = require("cg.lab")

local M = {}

local BATCH_SIZE, NOISE_SIZE, AUTOENCODER_STEPS, GAN_STEPS = 64, 32, 1500, 3000
local LOGS = "logs/" .. os.date("%m%d-%H%M%S") -- a run of its own in the board

---Returns one picture with the images side by side, filling row after row.
---@param images any An Array of shape [count, height, width].
---@param columns integer It divides the count.
---@return any grid An Array of shape [count / columns * height, columns * width].
function M.image_grid(images, columns)
  -- BEGIN SOLUTION: Arrange the images in a grid.
  local height, width = images.shape[2], images.shape[3]
  return images:reshape(-1, columns, height, width):transpose({ 0, 2, 1, 3 }):reshape(-1, columns * width)
  -- END SOLUTION
end

---Returns a code of 2 numbers for each image. A hidden layer of 128 units will do.
---@param images cg.Tensor Of shape [batch, 784].
---@return cg.Tensor codes Of shape [batch, 2].
function M.encode(images)
  -- BEGIN SOLUTION: Squeeze each image into 2 numbers.
  return cg.layers.dense(cg.layers.dense(images, 128, cg.nn.relu), 2)
  -- END SOLUTION
end

---Returns an image for each code, with pixels from 0 to 1. A hidden layer of 128 units will do.
---@param codes cg.Tensor Of shape [batch, 2].
---@return cg.Tensor images Of shape [batch, 784].
function M.decode(codes)
  -- BEGIN SOLUTION: Rebuild an image from each code.
  return cg.layers.dense(cg.layers.dense(codes, 128, cg.nn.relu), 784, cg.sigmoid)
  -- END SOLUTION
end

---Returns an op that takes one step to bring the rebuilt images nearer to the images.
---@param images cg.Tensor
---@param rebuilt cg.Tensor
---@return cg.Operation train
function M.autoencoder_training(images, rebuilt)
  -- BEGIN SOLUTION: Choose a loss and an optimizer.
  return cg.train.AdamOptimizer(0.003):minimize(cg.losses.mean_squared_error(images, rebuilt))
  -- END SOLUTION
end

---Returns the players' losses, made of sigmoid cross-entropies that are each a mean over the batch. The discriminator's is
---the sum of two: the real logits against 1, and the fake logits against 0. The generator's is the fake logits against 1.
---@param real_logits cg.Tensor Of shape [batch, 1].
---@param fake_logits cg.Tensor Likewise.
---@return cg.Tensor discriminator_loss
---@return cg.Tensor generator_loss
function M.gan_losses(real_logits, fake_logits)
  -- BEGIN SOLUTION: Return the two losses.
  local real = cg.losses.sigmoid_cross_entropy(cg.ones_like(real_logits), real_logits)
  local fake = cg.losses.sigmoid_cross_entropy(cg.zeros_like(fake_logits), fake_logits)
  return real + fake, cg.losses.sigmoid_cross_entropy(cg.ones_like(fake_logits), fake_logits)
  -- END SOLUTION
end

---Returns an op for each player, which lowers its loss by changing only the variables of its own scope, "discriminator"
---or "generator". Adam with a rate of 0.002 and a `beta1` of 0.5 will do.
---@param discriminator_loss cg.Tensor
---@param generator_loss cg.Tensor
---@return cg.Operation train_discriminator
---@return cg.Operation train_generator
function M.gan_training(discriminator_loss, generator_loss)
  -- BEGIN SOLUTION: Give each player an optimizer for its own variables.
  local function minimize(loss, scope)
    return cg.train.AdamOptimizer(0.002, 0.5):minimize(loss, { var_list = cg.trainable_variables(scope) })
  end
  return minimize(discriminator_loss, "discriminator"), minimize(generator_loss, "generator")
  -- END SOLUTION
end

-- The rest is given. It runs under `cglua lab.lua`, and stops at the first part that is still to do.

---@param noise cg.Tensor Of shape [batch, NOISE_SIZE], with a batch of some dozens.
---@return cg.Tensor images
local function generator(noise)
  local x = noise
  for _ = 1, 2 do
    x = cg.layers.dense(x, 128, { use_bias = false })
    local mean, variance = cg.nn.moments(x, { 0 })
    x = (x - mean) / cg.sqrt(variance + 1e-3) -- each unit has to vary over the batch
    x = cg.nn.relu(x)
  end
  return cg.layers.dense(x, 784, cg.sigmoid)
end

---Returns both players, and the ops that train them.
---@return table gan
function M.build_gan()
  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local noise = cg.placeholder(cg.float32, { cg.None, NOISE_SIZE }, "noise")
  local fakes = cg.variable_scope("generator", function() return generator(noise) end)
  local real_logits, fake_logits = cg.variable_scope("discriminator", function()
    local hidden, output = cg.layers.Dense(128, cg.nn.leaky_relu), cg.layers.Dense(1)
    return output(hidden(images)), output(hidden(fakes)) -- the same variables judge both
  end)
  local gan = { images = images, noise = noise, fakes = fakes }
  gan.discriminator_loss, gan.generator_loss = M.gan_losses(real_logits, fake_logits)
  gan.train_discriminator, gan.train_generator = M.gan_training(gan.discriminator_loss, gan.generator_loss)
  return gan
end

---@param path string
---@param title string
---@param grid any An Array.
local function save_grid(path, title, grid)
  local plt = cg.plot
  plt.figure()
  plt.imshow(grid, "gray")
  plt.title(title)
  plt.axis("off")
  plt.savefig(path)
end

---@param codes any An Array of shape [count, 2].
---@param labels any An Array of class numbers.
local function draw_codes(codes, labels)
  local plt = cg.plot
  plt.figure({ figsize = { 8, 7 } })
  for digit = 0, 9 do
    local points = codes:compress(labels:equal(digit), 0)
    plt.scatter(points:slice(":", 0), points:slice(":", 1), { s = 8, label = tostring(digit) })
  end
  plt.title("The codes of test digits")
  plt.legend()
  plt.savefig("codes.png")
end

---@param mnist table
local function run_autoencoder(mnist)
  local images = cg.placeholder(cg.float32, { cg.None, 784 }, "images")
  local codes = M.encode(images)
  local rebuilt = M.decode(codes)
  local train = M.autoencoder_training(images, rebuilt)
  local mse = cg.reduce_mean(cg.square(rebuilt - images))
  local summary = cg.summary.scalar("autoencoder/mse", mse)

  local sess = cg.Session()
  local writer = cg.summary.FileWriter(LOGS .. "/autoencoder", sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, AUTOENCODER_STEPS do
    local out = sess:run(
      { train = train, mse = mse, summary = summary },
      { [images] = mnist.train:next_batch(BATCH_SIZE) }
    )
    writer:add_summary(out.summary, step)
    if step % 500 == 0 then print(("Autoencoder, step %d: MSE %.4f"):format(step, out.mse)) end
  end
  writer:close()
  print(("Test MSE: %.4f"):format(sess:run(mse, { [images] = mnist.test.images })))

  local digits, labels = mnist.test:next_batch(2000)
  local out = sess:run({ codes = codes, rebuilt = rebuilt }, { [images] = digits })
  local rows = cg.np.stack({ digits:slice(":30"):reshape(3, -1), out.rebuilt:slice(":30"):reshape(3, -1) }, 1)
  save_grid("rebuilt.png", "Digits, each above its rebuilt image", M.image_grid(rows:reshape(-1, 28, 28), 10))
  draw_codes(out.codes, labels)
end

---@param mnist table
local function run_gan(mnist)
  local gan, picture = M.build_gan(), cg.placeholder(cg.float32, { cg.None, cg.None }, "picture")
  local samples = cg.summary.image("gan/samples", picture:slice(cg.newaxis, ":", ":", cg.newaxis), 1)
  local losses = cg.summary.merge({
    cg.summary.scalar("gan/discriminator_loss", gan.discriminator_loss),
    cg.summary.scalar("gan/generator_loss", gan.generator_loss),
  })

  local sess = cg.Session()
  local writer = cg.summary.FileWriter(LOGS .. "/gan", sess.graph)
  local fixed_noise = cg.np.random.randn(80, NOISE_SIZE) -- the same each time, to see each image develop
  local function grid()
    return M.image_grid(sess:run(gan.fakes, { [gan.noise] = fixed_noise }):reshape(-1, 28, 28), 10)
  end
  sess:run(cg.global_variables_initializer())
  for step = 1, GAN_STEPS do
    local noise = cg.np.random.randn(BATCH_SIZE, NOISE_SIZE)
    local feeds = { [gan.images] = mnist.train:next_batch(BATCH_SIZE), [gan.noise] = noise }
    sess:run(gan.train_discriminator, feeds)
    sess:run(gan.train_generator, feeds)
    if step % 20 == 0 then writer:add_summary(sess:run(losses, feeds), step) end
    if step == 1 or step % 500 == 0 then
      writer:add_summary(sess:run(samples, { [picture] = grid() }), step)
      local values = sess:run({ gan.discriminator_loss, gan.generator_loss }, feeds)
      print(("GAN, round %d: discriminator's loss %.3f, generator's %.3f"):format(step, values[1], values[2]))
    end
  end
  writer:close()
  save_grid("samples.png", "Generated digits", grid())
end

lab.main(function()
  local mnist = cg.datasets.mnist.read_data_sets()
  cg.Graph():as_default(function() run_autoencoder(mnist) end)
  cg.Graph():as_default(function() run_gan(mnist) end)
end)

return M
