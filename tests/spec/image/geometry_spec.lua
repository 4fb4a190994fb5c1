local cg = require("cg")
local support = require("support")

local image = cg.image

describe("cg.image", function()
  it("has gradients for resizing that are its transpose", function()
    local random = cg.np.random
    random.seed(2)
    local x, v =
      cg.constant(random.rand(2, 7, 4, 3), cg.float32), cg.constant(random.rand(2, 3, 9, 3), cg.float32)
    for method = 0, 3 do
      for _, align_corners in ipairs({ false, true }) do
        local y = image.resize_images(x, { 3, 9 }, method, align_corners)
        local grad = cg.gradients(y, x, v)[1]
        local sums =
          support.evaluate({ cg.reduce_sum(y * v), cg.reduce_sum(x * grad), y, cg.gradients(grad, v, x)[1] })
        support.close(sums[1], sums[2], 1e-5)
        support.close(sums[3], sums[4], 1e-5)
      end
    end
  end)

  it("keeps an even image even when it interpolates", function()
    local resized = support.evaluate(image.resize_images(cg.fill({ 7, 9, 1 }, 255), { 31, 23 }))
    assert.are.same({ 255, 255 }, { resized:min(), resized:max() })
  end)

  it("knows the shape of a result before the image is known", function()
    local photo = image.decode_jpeg(cg.placeholder(cg.string), 3)
    for _, result in ipairs({
      image.resize_images(photo, { 4, 6 }),
      image.resize_images(photo, cg.constant({ 4, 6 }, cg.int32), "nearest"),
      image.resize_image_with_crop_or_pad(photo, 4, 6),
      image.crop_to_bounding_box(photo, cg.placeholder(cg.int32, {}), 0, 4, 6),
      image.pad_to_bounding_box(photo, 0, 0, 4, 6),
      image.per_image_standardization(image.random_flip_left_right(cg.random_crop(photo, { 4, 6, 3 }))),
      image.rot90(image.resize_images(photo, { 6, 4 })),
    }) do
      assert.are.equal("(4, 6, 3)", tostring(result.shape))
    end
  end)

  it("gives the same results whether or not the graph knows the sizes", function()
    local value = cg.np.arange(5 * 8 * 3):reshape(5, 8, 3):astype(cg.uint8)
    local function results(x)
      return {
        image.central_crop(x, 0.5),
        image.resize_image_with_crop_or_pad(x, 8, 3),
        image.resize_images(x, { 4, 4 }, { preserve_aspect_ratio = true }),
        image.rgb_to_grayscale(x),
        image.rot90(x, 3),
      }
    end
    local fed = cg.placeholder(cg.uint8)
    support.same(support.evaluate(results(value)), support.evaluate(results(fed), { [fed] = value }))
    for k = 0, 3 do
      local turns = cg.placeholder(cg.int32, {})
      support.same(
        support.evaluate(image.rot90(value, k)),
        support.evaluate(image.rot90(value, turns), { [turns] = k })
      )
    end
  end)

  it("clips when it saturates, also to types that a float cannot span exactly", function()
    local clipped = support.evaluate(image.convert_image_dtype({ -3, 3 }, cg.int32, true))
    support.same({ -2 ^ 31, 2 ^ 31 - 128 }, clipped)
  end)

  it("explains shapes that do not fit, while the graph is built", function()
    local x = cg.zeros({ 4, 5, 3 })
    support.raises(
      "ValueError",
      function() image.flip_left_right(cg.zeros({ 28, 28 })) end,
      "(28, 28)",
      "expand_dims"
    )
    support.raises(
      "ValueError",
      function() image.resize_images(cg.read_file("a"), { 2, 2 }) end,
      "decode_image"
    )
    support.raises("ValueError", function() image.resize_images(x, { 2, 2 }, "lanczos3") end, "ResizeMethod")
    support.raises("ValueError", function() image.resize_images(x, 2) end, "height and width")
    support.raises("ValueError", function() cg.random_crop(x, { 2, 2 }) end, "(2, 2)", "the channels too")
    support.raises(
      "ValueError",
      function() image.crop_to_bounding_box(x, 0, 3, 1, 3) end,
      "width must be at least 6"
    )
    support.raises("ValueError", function() image.central_crop(x, 0) end, "central_fraction")
    support.raises("ValueError", function() image.grayscale_to_rgb(x) end, "1 channel,", "(4, 5, 3)")
    support.raises("ValueError", function() image.random_contrast(x, 1, 1) end, "lower < upper")
  end)

  it("explains sizes that do not fit, in a run", function()
    local x = cg.placeholder(cg.float32, { cg.None, cg.None, cg.None })
    for text, result in pairs({
      ["the crop does not fit"] = cg.random_crop(x, { 5, 2, 1 }),
      ["image width must be at least 0"] = image.pad_to_bounding_box(
        x,
        0,
        cg.Variable(1, { dtype = cg.int32 }),
        4,
        4
      ),
      ["channels must be 3"] = image.rgb_to_grayscale(x),
      ["no pixels"] = image.resize_images(x:slice(":0"), { 2, 2 }),
    }) do
      support.raises(
        "InvalidArgumentError",
        function() support.evaluate(result, { [x] = cg.np.zeros({ 4, 4, 1 }) }) end,
        text
      )
    end
  end)
end)
