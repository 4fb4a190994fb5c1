local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local np = cg.np

local function initialized_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

-- The decoder sees nothing but the code, so it cannot copy the image.
local function build_autoencoder(work)
  local images = cg.placeholder(cg.float32, { cg.None, 784 })
  local codes = work.encode(images)
  assert.shape({ cg.None, 2 }, codes, "A code must have 2 numbers.")
  local rebuilt = work.decode(codes)
  assert.shape({ cg.None, 784 }, rebuilt, "A rebuilt image must have 784 pixels.")
  return images, codes, rebuilt
end

lab.task("image_grid puts images side by side", {
  points = 1,
  hint = "Reshape to [rows, columns, height, width]. A line of the picture crosses all columns, so swap the two middle "
    .. "axes with transpose({ 0, 2, 1, 3 }), and then reshape to two axes.",
}, function(work)
  local images = np.arange(1, 37):astype(cg.float32):reshape(6, 2, 3)
  local wanted = np.vstack({
    np.hstack({ images[1], images[2], images[3] }),
    np.hstack({ images[4], images[5], images[6] }),
  })
  assert.close(wanted, work.image_grid(images, 3), "Six images of 2 x 3 hold 1 to 36, and go into 3 columns.")
  assert.close(images:reshape(12, 3), work.image_grid(images, 1), "Six images of 2 x 3 go into 1 column.")
end)

lab.task("the autoencoder gives codes, and pixels from 0 to 1", {
  points = 1,
  hint = "Each half is two dense layers with a ReLU between them. The code needs no activation; the pixels need cg.sigmoid.",
}, function(work)
  local _, codes, rebuilt = build_autoencoder(work)
  local pixels = initialized_session():run(rebuilt, { [codes] = 20 * np.random.randn(50, 2) })
  local message = "The pixels range from %.3g to %.3g, but must vary, and stay between 0 and 1."
  local low, high = pixels:min(), pixels:max()
  assert(0 <= low and low < high and high <= 1, message:format(low, high))
end)

local measured_mse -- two tasks share one training

local function test_mse(work)
  if measured_mse then return measured_mse end
  local images, codes, rebuilt = build_autoencoder(work)
  local train = work.autoencoder_training(images, rebuilt)
  assert(train, "autoencoder_training returns nothing, but must return an op.")
  local sess, mnist = initialized_session(), cg.datasets.mnist.read_data_sets()
  for _ = 1, 1500 do
    sess:run(train, { [images] = mnist.train:next_batch(64) })
  end
  local digits = mnist.test.images
  local pixels = sess:run(rebuilt, { [codes] = sess:run(codes, { [images] = digits }) })
  measured_mse = np.square(pixels - digits):mean()
  return measured_mse
end

lab.task("the test MSE is below 0.07", {
  points = 1,
  hint = "Minimize cg.losses.mean_squared_error(images, rebuilt). Its gradients are small, which Adam does not mind; "
    .. "try a rate of 0.003.",
}, function(work)
  local mse = test_mse(work)
  assert(mse < 0.07, ("The test MSE is %.4f, but must be below 0.07."):format(mse))
end)

lab.task("the code is used: the test MSE is below 0.055", {
  points = 2,
  hint = "An MSE near 0.0675 means that every image comes out as the average digit. A ReLU or a sigmoid on the code "
    .. "can get stuck, so give it no activation. Both halves need a hidden layer.",
}, function(work)
  local mse = test_mse(work)
  assert(mse < 0.055, ("The test MSE is %.4f, but must be below 0.055."):format(mse))
end)

lab.task("the two losses pull against each other", {
  points = 2,
  hint = "cg.losses.sigmoid_cross_entropy(labels, logits) is a mean, and applies the sigmoid itself. "
    .. "The labels are cg.ones_like(logits) or cg.zeros_like(logits).",
}, function(work)
  local real, fake = cg.placeholder(cg.float32, { cg.None, 1 }), cg.placeholder(cg.float32, { cg.None, 1 })
  local discriminator, generator = work.gan_losses(real, fake)
  assert.shape({}, discriminator, "The discriminator's loss must be a scalar.")
  assert.shape({}, generator, "The generator's loss must be a scalar.")
  local sess, log = cg.Session(), math.log
  local found = sess:run(
    { discriminator, generator },
    { [real] = { { log(3) }, { 0 } }, [fake] = { { -log(4) }, { 0 } } }
  )
  local context = "The real images get the probabilities 3/4 and 1/2, and the fakes 1/5 and 1/2. "
  assert.close(
    -log(3 / 4 / 2 * 4 / 5 / 2) / 2,
    found[1],
    1e-4,
    context .. "The discriminator's loss is wrong."
  )
  assert.close(-log(1 / 5 / 2) / 2, found[2], 1e-4, context .. "The generator's loss is wrong.")
  found = sess:run({ discriminator, generator }, { [real] = { { -200 } }, [fake] = { { -200 } } })
  assert.close(
    { 200, 200 },
    found,
    1e-3,
    "For logits of -200 the sigmoid rounds to 0, so work from the logits."
  )
end)

lab.task("each player changes only its own variables", {
  points = 1,
  hint = 'minimize(loss, { var_list = cg.trainable_variables("generator") }) leaves all other variables alone.',
}, function(work)
  local judge = cg.Variable(1, { name = "discriminator/w" })
  local forger = cg.Variable(2, { name = "generator/w" })
  local train_discriminator, train_generator = work.gan_training(judge * forger, -judge * forger)
  assert(train_discriminator and train_generator, "gan_training must return two ops.")
  assert.changes_variables(train_discriminator, { judge }, "The first op must train the discriminator.")
  assert.keeps_variables(train_discriminator, { forger }, "The first op must leave the generator alone.")
  assert.changes_variables(train_generator, { forger }, "The second op must train the generator.")
  assert.keeps_variables(train_generator, { judge }, "The second op must leave the discriminator alone.")
  local sess = initialized_session()
  sess:run(train_discriminator)
  sess:run(train_generator)
  assert(
    sess:run(judge) < 1 and sess:run(forger) > 2,
    "Each op must lower its own player's loss, but one raises it."
  )
end)

lab.task("the generator draws digits of many kinds", {
  points = 2,
  hint = "This plays the game with your gan_losses and gan_training, so make their tasks pass first. If one player "
    .. "outruns the other, the images become noise or all alike. Use Adam with 0.002 and a beta1 of 0.5 for both.",
}, function(work)
  local gan = work.build_gan()
  local sess, mnist = initialized_session(), cg.datasets.mnist.read_data_sets()
  local function noise(count) return np.random.randn(count, gan.noise.shape[2]) end
  for _ = 1, 3000 do
    local feeds = { [gan.images] = mnist.train:next_batch(64), [gan.noise] = noise(64) }
    sess:run(gan.train_discriminator, feeds)
    sess:run(gan.train_generator, feeds)
  end

  local fakes = sess:run(gan.fakes, { [gan.noise] = noise(500) })
  local digits, labels = mnist.test:next_batch(5000)
  local squares = np.square(fakes):sum(1):reshape(-1, 1)
    - 2 * fakes:matmul(digits.T)
    + np.square(digits):sum(1)
  local distance = squares:min(1):mean() / 784
  local message =
    "The MSE between a generated image and the nearest test digit is %.4f, but must be below 0.06."
  assert(distance < 0.06, message:format(distance))
  local kinds = np.bincount(labels:take(squares:argmin(1))):greater_equal(10):sum()
  message = "Of 500 generated images, 10 or more resemble each of only %d digits, but that must hold for 6."
  assert(kinds >= 6, message:format(kinds))
end)
