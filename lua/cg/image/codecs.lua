-- PNG and JPEG. As in TensorFlow, each decoder reads both formats.
local build = require("cg.core.build")
local colors = require("cg.image.colors")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")

local M = {}

---The pixels [height, width, channels] of a PNG file's bytes. Of 16-bit samples it keeps the high byte.
---
---    local png = cg.image.encode_png(cg.constant({ { { 255, 0, 0 }, { 0, 0, 255 } } }, cg.uint8))
---    print(cg.Session():run(cg.image.decode_png(png, { channels = 1 })):flatten()) --> [76 29]
---@param contents cg.TensorLike A scalar string.
---@param channels? integer 1 for grey, 2 with alpha, 3 for RGB, 4 with alpha. Those of the file if 0 or left out.
---@param dtype? cg.DType Only uint8.
---@param name? string
---@return cg.Tensor
function M.decode_png(contents, channels, dtype, name)
  return build.op("DecodePng", { contents }, { channels = channels, dtype = dtype }, name)
end

---The uint8 pixels [height, width, channels] of a JPEG file's bytes. An orientation in its Exif data is not applied.
---@param contents cg.TensorLike A scalar string.
---@param channels? integer 1 for grey or 3 for RGB. Those of the file if 0 or left out.
---@param ratio? integer 2, 4 or 8 decodes an image that many times smaller, which is quicker than resizing it.
---@param fancy_upscaling? boolean False repeats colour samples rather than interpolate them.
---@param try_recover_truncated? boolean Gives what is left of a cut or damaged image, in place of an error.
---@param acceptable_fraction? number Only 1.
---@param dct_method? string "INTEGER_FAST" if left out, or "INTEGER_ACCURATE".
---@param name? string
---@return cg.Tensor
function M.decode_jpeg(
  contents,
  channels,
  ratio,
  fancy_upscaling,
  try_recover_truncated,
  acceptable_fraction,
  dct_method,
  name
)
  return build.op("DecodeJpeg", { contents }, {
    channels = channels,
    ratio = ratio,
    fancy_upscaling = fancy_upscaling,
    try_recover_truncated = try_recover_truncated,
    acceptable_fraction = acceptable_fraction,
    dct_method = dct_method,
  }, name)
end

---The pixels [height, width, channels] of a PNG or JPEG file's bytes.
---@param contents cg.TensorLike A scalar string.
---@param channels? integer As for `decode_png`.
---@param dtype? cg.DType uint8 if left out. Floats are from 0 to 1, and keep all 16 bits of a PNG that has them.
---@param name? string
---@param expand_animations? boolean Concerns only GIF files, which are refused either way.
---@return cg.Tensor
function M.decode_image(contents, channels, dtype, name, expand_animations)
  dtype = dtype or dtypes.uint8
  return build.scope(name or "decode_image", contents, function()
    local image = build.op("DecodeImage", { contents }, {
      channels = channels,
      dtype = dtype.is_floating and dtypes.float32 or dtypes.uint8,
      expand_animations = expand_animations,
    })
    return dtype == image.dtype and image or colors.convert_image_dtype(image, dtype)
  end)
end

---The bytes of a PNG file.
---@param image cg.TensorLike uint8 [height, width, channels], with 1 to 4 channels.
---@param compression? integer From 0 (none) to 9 (most); zlib's usual level if -1 or left out.
---@param name? string
---@return cg.Tensor
function M.encode_png(image, compression, name)
  image = build.typed_tensor(image, dtypes.uint8, "image")
  return build.op("EncodePng", { image }, { compression = compression }, name)
end

---The bytes of a JPEG file.
---@param image cg.TensorLike uint8 [height, width, channels], with 1 or 3 channels.
---@param format? string "grayscale" or "rgb", which the channels must fit.
---@param quality? integer From 0 to 100; 95 if left out.
---@param progressive? boolean
---@param optimize_size? boolean Only together with `progressive`, which implies it.
---@param chroma_downsampling? boolean True if left out.
---@param density_unit? string "in" if left out, or "cm".
---@param x_density? integer 300 if left out.
---@param y_density? integer 300 if left out.
---@param xmp_metadata? string
---@param name? string
---@return cg.Tensor
function M.encode_jpeg(
  image,
  format,
  quality,
  progressive,
  optimize_size,
  chroma_downsampling,
  density_unit,
  x_density,
  y_density,
  xmp_metadata,
  name
)
  return build.op("EncodeJpeg", { image }, {
    format = format,
    quality = quality,
    progressive = progressive,
    optimize_size = optimize_size,
    chroma_downsampling = chroma_downsampling,
    density_unit = density_unit,
    x_density = x_density,
    y_density = y_density,
    xmp_metadata = xmp_metadata,
  }, name)
end

derivative.none(
  "it takes a string or integers",
  "DecodePng",
  "DecodeJpeg",
  "DecodeImage",
  "EncodePng",
  "EncodeJpeg"
)

return M
