local build = require("cg.core.build")
local cg = require("cg")
local support = require("support")

local ones, zeros = cg.np.ones, cg.np.zeros

local function random(shape, density)
  cg.set_random_seed(1) -- each op still has a stream of its own
  local kept = cg.cast(cg.less(cg.random_uniform(shape), density or 1), cg.float32)
  return support.evaluate(cg.random_normal(shape) * kept)
end

-- The outputs, and both gradients for `grad`.
local function all_three(x, filter, grad, dtype, ...)
  x, filter = cg.constant(x:astype(dtype)), cg.constant(filter:astype(dtype))
  local y = cg.nn.conv2d(x, filter, ...)
  return support.evaluate({ y, unpack(cg.gradients(y, { x, filter }, cg.constant(grad:astype(dtype)))) })
end

local function output_shape(x, filter, ...) return cg.nn.conv2d(x, filter, ...).shape:as_list() end

local function assert_near(expected, actual, title)
  for k, values in ipairs(expected) do
    local worst = math.sqrt(((values - actual[k]) ^ 2):max() / (1 + (values ^ 2):max()))
    assert(worst < 1e-5, ("%s: result %d is off by %g"):format(title, k, worst))
  end
end

describe("convolution", function()
  -- float64 always goes by tiles of patches; float32 reads padded images, or skips the gradient's zeros.
  it("gives the same by each method, at sizes that take several tiles, slices and parts", function()
    for k, case in ipairs({
      { { 5, 14, 14, 32 }, { 5, 5, 32, 64 }, 1, "SAME" },
      { { 4, 23, 19, 17 }, { 2, 3, 17, 83 }, 1, "VALID" },
      { { 6, 17, 16, 70 }, { 3, 3, 70, 17 }, 2, "SAME" },
      { { 4, 12, 11, 49 }, { 3, 1, 49, 130 }, 1, "SAME", { dilations = { 2, 1 } } },
      { { 4, 9, 9, 25 }, { 2, 2, 25, 16 }, 1, { { 0, 0 }, { 3, 0 }, { 1, 4 }, { 0, 0 } } },
      { { 1, 90, 40, 3 }, { 3, 3, 3, 9 }, { 2, 1 }, "SAME" },
      { { 70, 3, 3, 24 }, { 3, 3, 24, 20 }, 1, "SAME", { dilations = 9 } },
    }) do
      local x, filter = random(case[1]), random(case[2])
      for _, density in ipairs({ 1, 0.2, 0 }) do
        local grad = random(output_shape(x, filter, unpack(case, 3)), density)
        local expected = all_three(x, filter, grad, cg.float64, unpack(case, 3))
        local actual = all_three(x, filter, grad, cg.float32, unpack(case, 3))
        assert_near(expected, actual, ("case %d at density %g"):format(k, density))
      end
    end
  end)

  it(
    "has an images' gradient that is the transpose of the convolution, also for images cut into bands",
    function()
      local x, filter = random({ 1, 200, 9, 2 }), random({ 4, 3, 2, 3 })
      for stride = 1, 5 do
        local grad = random(output_shape(x, filter, stride, "SAME"))
        local y, dx, dfilter = unpack(all_three(x, filter, grad, cg.float64, stride, "SAME"))
        support.close(
          { (dx * x):sum(), (dfilter * filter):sum() },
          { (y * grad):sum(), (y * grad):sum() },
          1e-10
        )
      end
    end
  )

  it("does not skip a zero of the gradient that meets an infinity", function()
    local x, filter = random({ 4, 8, 8, 48 }), random({ 1, 1, 48, 16 })
    x[1][1][1][1], filter[1][1][2][1] = math.huge, math.huge
    local _, dx, dfilter = unpack(all_three(x, filter, zeros({ 4, 8, 8, 16 }), cg.float32, 1, "SAME"))
    support.close(
      { 0, 0 / 0, 0 / 0, 0 },
      { dx[4][8][8][1], dx[4][8][8][2], dfilter[1][1][1][9], dfilter[1][1][2][9] }
    )
  end)

  it("with dilation is that with holes in the filter", function()
    local x, filter = random({ 2, 9, 8, 3 }), random({ 2, 1, 3, 2 })
    local holed = zeros({ 4, 1, 3, 2 })
    holed[1], holed[4] = filter[1], filter[2]
    for _, convolve in ipairs({
      function(w, rate) return cg.nn.conv2d(x, w, 2, "SAME", { dilations = rate }) end,
      function(w, rate) return cg.nn.depthwise_conv2d(x, w, 1, "VALID", rate) end,
      function(w, rate) return cg.nn.atrous_conv2d(x, w, rate, "SAME") end,
    }) do
      support.close(support.evaluate(convolve(holed, 1)), support.evaluate(convolve(filter, 3)), 1e-5)
    end
  end)

  it("copes with the largest strides, dilations and paddings", function()
    local most, x, filter = 2 ^ 31 - 1, ones({ 1, 2, 2, 1 }), ones({ 3, 3, 1, 1 })
    local function sums(...)
      local y, dx, dfilter = unpack(all_three(x, filter, ones(output_shape(x, filter, ...)), cg.float32, ...))
      return { y:sum(), dx:sum(), dfilter:sum() }
    end
    support.same({ 4, 4, 4 }, sums(most, "SAME"))
    support.same({ 4, 4, 4 }, sums(1, "SAME", { dilations = most }))
    support.same({ 4, 4, 4 }, sums(most, { { 0, 0 }, { most, most }, { most, most }, { 0, 0 } }))
  end)

  it(
    "gives zeros for a sum over nothing",
    function()
      support.same(
        { { { { 0, 0 } } } },
        support.evaluate(cg.nn.conv2d(cg.ones({ 1, 1, 1, 0 }), cg.ones({ 1, 1, 0, 2 }), 1, "SAME"))
      )
    end
  )

  it("knows what it can of partly unknown shapes", function()
    local x, filter = cg.placeholder(cg.float32, { cg.None, 28, cg.None, 3 }), cg.placeholder(cg.float32)
    assert.are.equal("(?, 12, ?, 8)", tostring(cg.nn.conv2d(x, cg.ones({ 5, 5, 3, 8 }), 2, "VALID").shape))
    assert.are.equal("(?, 14, ?, ?)", tostring(cg.nn.conv2d(x, filter, 2, "SAME").shape))
    local grown = cg.nn.conv2d_transpose(x, filter, { cg.shape(x)[1], 56, 56, 2 }, 2)
    assert.are.equal("(?, 56, 56, 2)", tostring(grown.shape))
  end)

  it("takes TensorFlow's other names for its parameters, and gives its nodes TensorFlow's names", function()
    local x, filter = cg.ones({ 1, 2, 2, 2 }), cg.ones({ 1, 1, 2, 2 })
    local both = { input = x, filters = filter, padding = "SAME" }
    assert.are.equal("Conv2D:0", cg.nn.conv2d(both).name)
    assert.are.equal("first:0", cg.nn.conv2d(x, filter, 1, "SAME", true, "NCHW", 1, "first").name)
    assert.are.equal(
      "conv1d/Squeeze:0",
      cg.nn.conv1d({ input = x[1], filters = filter[1], padding = "SAME" }).name
    )
    both.output_shape = x.shape
    assert.are.equal("conv2d_transpose:0", cg.nn.conv2d_transpose(both).name)
  end)

  it("explains mistakes as the graph is built", function()
    local x, filter = cg.ones({ 1, 5, 5, 3 }), cg.ones({ 3, 3, 3, 4 })
    local function refuses(code, message, fn, ...)
      local args = { ... }
      support.raises(code, function() fn(unpack(args)) end, message)
    end
    local conv2d, transpose = cg.nn.conv2d, cg.nn.conv2d_transpose
    refuses("ValueError", "have 3 channels", conv2d, x, cg.ones({ 3, 3, 2, 4 }), 1, "SAME")
    refuses("ValueError", "[batch, height, width, channels]", conv2d, x[1], filter, 1, "SAME")
    refuses(
      "ValueError",
      "[batch, channels, height, width]",
      conv2d,
      x[1],
      filter,
      1,
      "SAME",
      { data_format = "NCHW" }
    )
    refuses("ValueError", "[width, in_channels, out_channels]", cg.nn.conv1d, x[1], filter, 1, "SAME")
    refuses(
      "ValueError",
      "height of 7, with its dilation, is more",
      conv2d,
      x,
      filter,
      1,
      "VALID",
      { dilations = 3 }
    )
    refuses("ValueError", "height must be from 1", conv2d, x, cg.ones({ 0, 3, 3, 4 }), 1, "SAME")
    refuses("ValueError", "'strides' must be from 1", conv2d, x, filter, 0, "SAME")
    refuses("ValueError", "'dilations' must be from 1", conv2d, x, filter, 1, "SAME", { dilations = 2 ^ 31 })
    refuses("ValueError", "must be 1 for the batch axis", conv2d, x, filter, { 2, 1, 1, 1 }, "SAME")
    refuses("ValueError", "1, 2 or 4 numbers", conv2d, x, filter, { 1, 1, 1 }, "SAME")
    refuses("TypeError", "whole numbers", conv2d, x, filter, { 1, cg.None }, "SAME")
    refuses("ValueError", '"SAME" or "VALID"', conv2d, x, filter, 1, "same")
    refuses("ValueError", "{ before, after }", conv2d, x, filter, 1, { 1, 1 })
    refuses("ValueError", "must be from 0", conv2d, x, filter, 1, { { 0, 0 }, { -1, 0 }, { 0, 0 }, { 0, 0 } })
    refuses("ValueError", '"NHWC" or "NCHW"', conv2d, x, filter, 1, "SAME", { data_format = "NWC" })
    refuses("TypeError", "'padding' is needed", conv2d, x, filter, 1)
    refuses("ValueError", "not both", conv2d, x, filter, 1, "SAME", { filters = filter })
    refuses(
      "ValueError",
      "cannot be transposed",
      transpose,
      cg.ones({ 1, 5, 5, 4 }),
      filter,
      { 1, 11, 10, 3 },
      2
    )
    refuses("ValueError", "must hold 4 sizes", transpose, x, filter, { 1, 5, 5 }, 1)
    refuses("ValueError", "(1, 1, ?, ?)", cg.nn.separable_conv2d, x, filter, filter, 1, "SAME")
    refuses(
      "TypeError",
      "must be a string",
      cg.nn.depthwise_conv2d,
      x,
      filter,
      1,
      { { 0, 0 }, { 1, 1 }, { 1, 1 }, { 0, 0 } }
    )
    local attrs = { strides = { 1, 1, 1, 1 }, padding = "SAME", data_format = "NCHW" }
    refuses("ValueError", '"NHWC" in a node', build.op, "Conv2D", { x, filter }, attrs)
  end)

  it("checks in the run the sizes that only the run knows", function()
    local sizes, grad = cg.placeholder(cg.int32), cg.placeholder(cg.float32)
    local x, filter = cg.ones({ 2, 4, 4, 2 }), cg.ones({ 2, 4, 4, 2 })
    for _, y in ipairs({
      cg.nn.conv2d_backprop_input(sizes, filter, grad, 1, "VALID"),
      cg.nn.conv2d_backprop_filter(x, sizes, grad, 1, "VALID"),
    }) do
      for _, given in ipairs({
        { 2, 4, 4, 4 },
        { 2, 4, 2, 2 },
        { -1, 4, 4, 4 },
        { 2, 4 },
        { 2 ^ 30, 2 ^ 30, 2 ^ 30, 4 },
      }) do
        local feeds = { [sizes] = given, [grad] = ones({ 2, 1, 1, 2 }) }
        support.raises("InvalidArgumentError", function() support.evaluate(y, feeds) end)
      end
    end
  end)
end)
