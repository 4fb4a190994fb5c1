-- PNG, JPEG and WAV files. The first byte chooses the decoder and its options.
local build = require("cg.core.build")
local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

-- A few bytes of JPEG can hold a large plain image.
local M = { asks_for_memory = true }

local DECODERS = {
  function(file) return cg.image.decode_image(file) end,
  function(file) return cg.image.decode_image(file, 1, cg.float32) end,
  function(file) return cg.image.decode_jpeg(file, 3, 2) end,
  function(file) return build.node("DecodeWav", { file }).outputs end,
}

function M.seeds()
  local pixels = cg.cast(cg.reshape(cg.range(48), { 4, 4, 3 }), cg.uint8)
  local grey = pixels:slice("...", ":1")
  local seeds =
    { "4RIFF\40\0\0\0WAVEfmt \16\0\0\0\1\0\1\0\64\31\0\0\128\62\0\0\2\0\16\0data\4\0\0\0\1\2\3\4" }
  local image = cg.image
  for k, file in
    ipairs(support.evaluate({
      image.encode_png(pixels),
      image.encode_png(grey),
      image.encode_jpeg(pixels),
      image.encode_jpeg(grey, { progressive = true }),
    }))
  do
    table.insert(seeds, "1" .. file)
    table.insert(seeds, (k <= 2 and "2" or "3") .. file)
  end
  return seeds
end

function M.run(input)
  local decoder, file = harness.choose(DECODERS, input)
  support.evaluate(decoder(cg.constant(file)))
end

return M
