local cg = require("cg")
local image = cg.image

local function picture(t, channels) return cg.cast(t.i(256, { t.size(2), t.size(2), channels }), cg.uint8) end

local function one_image(t, channels) return t.p({ t.size(3), t.size(3), channels or t.size(1) }) end

-- These give float32 for any input, too coarse for finite differences. So the row returns the first two
-- gradients for TensorFlow to compute too, and tests/spec/image/geometry_spec.lua checks that they are right.
local function resized(title, resize, options)
  local function row(t)
    local results = {}
    for _, how in ipairs(options) do
      local x = t.f(t.image_shape(1, 1))
      local y = resize(x, { t.pick(1, 9), t.pick(1, 9) }, how)
      local grad = cg.gradients(cg.sin(y), x)[1]
      local second = cg.gradients(cg.square(grad), x)[1]
      table.move({ y, cg.to_float(grad), cg.to_float(second) }, 1, 3, #results + 1, results)
    end
    return results
  end
  return { "image: " .. title, row, stateful = true }
end
local SAMPLINGS = { {}, { align_corners = true }, { half_pixel_centers = true } }

return {
  resized("resize_bilinear", image.resize_bilinear, SAMPLINGS),
  resized("resize_bicubic", image.resize_bicubic, SAMPLINGS),
  resized("resize_area", image.resize_area, { {} }),
  {
    "image: resize_nearest_neighbor",
    function(t)
      local x, results = t.f(t.image_shape(1, 1)), {}
      for k, how in ipairs(SAMPLINGS) do
        results[k] = cg.square(image.resize_nearest_neighbor(x, { t.pick(1, 9), t.pick(1, 9) }, how))
      end
      return results
    end,
    twice = true,
    integers = true,
  },
  {
    "image: resize_images of bytes",
    function(t)
      local x, results = picture(t, 3), {}
      for method = 0, 3 do
        table.insert(
          results,
          image.resize_images(x, { 7, 6 }, method, { preserve_aspect_ratio = method % 2 == 1 })
        )
      end
      return results
    end,
  },
  {
    "image: PNG",
    function(t)
      local png = image.encode_png(picture(t, 4), 9)
      return {
        image.decode_png(png),
        image.decode_png(png, 1),
        image.decode_image(png, 3, cg.float32),
        image.decode_png(image.encode_png(picture(t, 2)), 4),
      }
    end,
  },
  {
    "image: JPEG",
    function(t)
      local jpeg = image.encode_jpeg(picture(t, 3), { quality = 80, xmp_metadata = "<x/>", x_density = 72 })
      local grey = image.encode_jpeg(picture(t, 1), { progressive = true, density_unit = "cm" })
      return {
        jpeg,
        grey,
        image.decode_jpeg(jpeg),
        image.decode_jpeg(grey, 3, { dct_method = "INTEGER_ACCURATE" }),
      }
    end,
  },
  {
    "image: flips and turns",
    function(t)
      local x, batch = one_image(t), t.f(t.image_shape(1, 1))
      return {
        image.flip_left_right(x),
        image.flip_up_down(batch),
        image.transpose(batch),
        image.rot90(x, 3),
        image.rot90(batch, t.i(4, {})),
      }
    end,
  },
  {
    "image: crops and padding",
    function(t)
      local x, batch = one_image(t), t.f(t.image_shape(3, 3))
      return {
        image.central_crop(x, 0.4),
        image.crop_to_bounding_box(batch, 1, t.i(2, {}), 2, 1),
        image.pad_to_bounding_box(x, 1, 2, cg.shape(x)[1] + 1, 9),
        image.resize_image_with_crop_or_pad(batch, 2, 7),
      }
    end,
  },
  {
    "image: colours",
    function(t)
      local x = one_image(t, 3)
      return {
        image.grayscale_to_rgb(image.rgb_to_grayscale(x)),
        image.adjust_brightness(x, t.f({})),
        image.adjust_contrast(x, t.p({})),
      }
    end,
  },
  {
    "image: standardization and random changes",
    function(t)
      local x = one_image(t, 3)
      return {
        image.per_image_standardization(x),
        image.random_flip_left_right(x),
        image.random_flip_up_down(t.f(t.image_shape(1, 1))),
        image.random_crop(x, { 2, 3, 3 }),
        image.random_contrast(image.random_brightness(x, 0.2), 0.5, 1.5),
      }
    end,
    stateful = true,
  },
}
