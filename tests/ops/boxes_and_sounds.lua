local build = require("cg.core.build")
local cg = require("cg")

require("cg.exchange.op_types")

local function floats(t, shape, low)
  return t.fed(t.array(shape, cg.float32, function(u) return (low or 0) + u end))
end

-- Three frames of two channels at 8000 Hz, after a chunk of an unknown kind.
local WAV = "RIFF\58\0\0\0WAVEfmt \16\0\0\0\1\0\2\0\64\31\0\0\0\125\0\0\4\0\16\0LIST\2\0\0\0..data\12\0\0\0"
  .. "\0\128\255\127\1\0\255\255\0\64\0\192"

return {
  {
    "crop_and_resize",
    function(t)
      local images, boxes =
        floats(t, { 2, 4, 5, t.size(1) }), { { 0.1, 0.2, 0.8, 0.9 }, { 0.9, -0.3, 0.2, 1.2 } }
      return {
        cg.image.crop_and_resize(images, boxes, { 1, 0 }, { 3, 4 }, nil, 7),
        cg.image.crop_and_resize(images, boxes, { 0, 0 }, { 1, 2 }, "nearest"),
      }
    end,
    stateful = true,
  },
  {
    "non_max_suppression",
    function(t)
      local count = t.size()
      return cg.image.non_max_suppression(floats(t, { count, 4 }), floats(t, { count }), 9, 0.2, 0.1)
    end,
    stateful = true,
  },
  {
    "DecodeWav",
    function()
      local outputs = build.node("DecodeWav", { WAV }).outputs
      return {
        outputs[1],
        outputs[2],
        build.op("DecodeWav", { WAV }, { desired_channels = 3, desired_samples = 4 }),
      }
    end,
  },
  {
    "AudioSpectrogram and Mfcc",
    function(t)
      local sound = floats(t, { 200 + t.size(1), 2 }, -0.5)
      local powers = build.op(
        "AudioSpectrogram",
        { sound },
        { window_size = 100, stride = 30, magnitude_squared = true }
      )
      return {
        build.op("AudioSpectrogram", { sound }, { window_size = 16, stride = 50 }),
        build.op("Mfcc", { powers, 8000 }, { filterbank_channel_count = 14, upper_frequency_limit = 3000 }),
      }
    end,
    stateful = true,
  },
  {
    "StringJoin",
    function()
      local words = cg.constant({ "a", "", "ccc" })
      return {
        build.op("StringJoin", { { words, "-", words } }, { separator = ", " }),
        build.op("StringJoin", { { "a", "b" } }),
      }
    end,
  },
}
