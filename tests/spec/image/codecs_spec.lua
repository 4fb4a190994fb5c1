local binary = require("support.bytes")
local cg = require("cg")
local support = require("support")

local flipped, image, patched = binary.flipped, cg.image, binary.patched

local function noise(shape)
  cg.np.random.seed(1)
  return cg.np.random.randint(0, 256, shape):astype(cg.uint8)
end

local function offset_of(bytes, text) return assert(bytes:find(text, 1, true)) - 1 end

describe("image files", function()
  local sess, path, png, jpeg, decoded, pixels

  local function prepare()
    sess, path, pixels = cg.Session(), support.folder() .. "/photo [1].img", noise({ 20, 18, 3 })
    png, jpeg = sess:run(image.encode_png(pixels)), sess:run(image.encode_jpeg(pixels))
    decoded = image.decode_image(cg.read_file(path))
  end

  -- Not before_each, since the default graph is reset after that.
  local function prepared(title, test)
    it(title, function()
      prepare()
      test()
    end)
  end

  local function refused(bytes, ...)
    support.write(path, bytes)
    return support.raises("InvalidArgumentError", function() sess:run(decoded) end, "'" .. path .. "'", ...)
  end

  prepared("of PNG keep every pixel, with any channels and compression", function()
    for channels = 1, 4 do
      local original = noise({ 3, 5, channels })
      support.same(original, sess:run(image.decode_png(image.encode_png(original, 3 * channels - 3))))
    end
    local even = cg.np.zeros({ 1500, 1500, 1 }, cg.uint8) -- near the limit of what deflate can pack
    assert.are.same(even.shape, sess:run(image.decode_png(image.encode_png(even, 9))).shape)
    assert.is_true(#sess:run(image.encode_png(even, 0)) > even.size)
  end)

  prepared("give the channels that are asked for", function()
    local red = image.encode_png({ { { 255, 0, 0, 7 } } })
    for channels, expected in ipairs({ { 76 }, { 76, 7 }, { 255, 0, 0 }, { 255, 0, 0, 7 } }) do
      assert.are.equal(channels, image.decode_png(red, channels).shape[3])
      support.same({ { expected } }, sess:run(image.decode_png(red, channels)))
    end
    support.same({ { { 9, 9, 9, 255 } } }, sess:run(image.decode_png(image.encode_png({ { { 9 } } }), 4)))
    support.close({ { { 1, 0, 0 } } }, sess:run(image.decode_image(red, 3, cg.float64)))
    support.raises(
      "InvalidArgumentError",
      function() sess:run(image.decode_jpeg(jpeg, 4)) end,
      "1 or 3 channels"
    )
  end)

  prepared("are decoded by what they hold, whichever decoder is asked", function()
    support.same(pixels, sess:run(image.decode_jpeg(png)))
    support.same(sess:run(image.decode_jpeg(jpeg)), sess:run(image.decode_png(jpeg)))
    assert.are.same({ 5, 5, 3 }, sess:run(image.decode_jpeg(jpeg, { ratio = 4 })).shape)
    support.raises(
      "InvalidArgumentError",
      function() sess:run(image.decode_jpeg(png, { ratio = 2 })) end,
      "is a PNG"
    )
  end)

  prepared("of a wrong format are named for what they are", function()
    refused("", "offset 0", "is empty")
    refused("\n<!DOCTYPE html><title>404</title>", "offset 0", "HTML")
    refused("GIF89a\1\0\1\0", "a GIF image")
    refused("RIFF\0\0\0\0WEBPVP8 ", "a WebP image")
    refused("\1\2\254", "starts with the bytes 01 02 fe")
    support.raises(
      "InvalidArgumentError",
      function() sess:run(image.decode_jpeg("cat.JPG")) end,
      "cg.read_file"
    )
  end)

  prepared("that are cut anywhere give the file and the offset", function()
    local fed, contents = cg.placeholder(cg.string), { png, jpeg }
    local from_memory = image.decode_image(fed)
    for _, bytes in ipairs(contents) do
      refused(bytes:sub(1, 700), "cut short at offset 700 of")
      for size = 4, #bytes - 1 do
        local function decode() sess:run(from_memory, { [fed] = bytes:sub(1, size) }) end
        support.raises("InvalidArgumentError", decode, "cut short at byte " .. size)
      end
    end
  end)

  prepared("of PNG give the chunk that is damaged", function()
    local data = offset_of(png, "IDAT") - 4
    refused(flipped(png, 5, 1), "signature at offset 0 of")
    refused(flipped(png, 19, 1), "chunk at offset 8 of", "checksum")
    refused(flipped(png, data + 500, 4), ("chunk at offset %d of"):format(data))
    refused(flipped(png, #png - 1, 4), ("chunk at offset %d of"):format(#png - 12))
  end)

  prepared("of JPEG give the place where the damage shows", function()
    local at = offset_of(jpeg, "\255\218") + 200
    local err =
      refused(patched(jpeg, at, "\255\217"), "premature end of data segment", "try_recover_truncated")
    assert.is_near(at, tonumber(err.message:match("offset (%d+)")), 2)
    at = offset_of(jpeg, "\255\196") + 5
    err = refused(patched(jpeg, at, "\254\254"), "Huffman table")
    assert.is_near(at, tonumber(err.message:match("offset (%d+)")), 16)
    refused("\255\216\255\217", "no frame header")
  end)

  prepared("with any byte changed are decoded or refused with an offset", function()
    local fed = cg.placeholder(cg.string)
    local from_memory = image.decode_image(fed)
    local small = noise({ 9, 8, 3 })
    for kind, bytes in
      ipairs(sess:run({
        image.encode_png(small),
        image.encode_jpeg(small),
        image.encode_jpeg(small, { progressive = true }),
      }))
    do
      for offset = 0, #bytes - 1 do
        local succeeded, err =
          pcall(sess.run, sess, from_memory, { [fed] = flipped(bytes, offset, 2 ^ (offset % 8)) })
        assert.is_false(succeeded and kind == 1) -- a PNG has checksums
        if not succeeded then
          assert.are.equal("InvalidArgumentError", err.code)
          assert.matches("byte %d+", err.message)
        end
      end
    end
  end)

  prepared("that claim more pixels than they can hold are refused before memory is taken", function()
    local huge = patched(png, 16, "\0\16\0\0\0\16\0\0")
    refused(
      patched(huge, 29, binary.big_endian(binary.crc32(huge:sub(13, 29)))),
      "offset 8 of",
      "1048576",
      "cannot hold"
    )
    local frame = offset_of(jpeg, "\255\192")
    refused(
      patched(jpeg, frame + 5, "\234\96\234\96"),
      ("offset %d of"):format(frame),
      "60000",
      "cannot hold"
    )
  end)

  prepared("of JPEG can be recovered in part, and may have stray bytes between their segments", function()
    local whole = sess:run(image.decode_jpeg(jpeg))
    local part = sess:run(image.decode_jpeg(jpeg:sub(1, -30), { try_recover_truncated = true }))
    support.same(whole[1], part[1])
    assert.is_false(cg.np.array_equal(whole, part))
    local padded = jpeg:sub(1, 20) .. "\0\0\0" .. jpeg:sub(21)
    support.same(whole, sess:run(image.decode_jpeg(padded)))
    refused(padded:sub(1, -30), "cut short")
  end)

  prepared("refuse options and shapes that they cannot honour", function()
    for text, build in pairs({
      ["'channels' must be from 0 to 4"] = function() image.decode_png(png, 5) end,
      ["'ratio' must be 1, 2, 4 or 8"] = function() image.decode_jpeg(jpeg, { ratio = 3 }) end,
      INTEGER_ACCURATE = function() image.decode_jpeg(jpeg, { dct_method = "FLOAT" }) end,
      ["must be a scalar"] = function() image.decode_png({ png, png }) end,
      ["1 or 3 channels"] = function() image.encode_jpeg(noise({ 2, 2, 4 })) end,
      ["must have 1 channels"] = function() image.encode_jpeg(pixels, "grayscale") end,
      ["height and width"] = function() image.encode_png(cg.zeros({ 0, 2, 1 }, cg.uint8)) end,
      acceptable_fraction = function() image.decode_jpeg(jpeg, { acceptable_fraction = 0.5 }) end,
      optimize_size = function() image.encode_jpeg(pixels, { optimize_size = true }) end,
      uint8 = function() image.encode_png(cg.zeros({ 2, 2, 1 })) end,
    }) do
      support.contains(select(2, pcall(build)), text, "codecs_spec.lua")
    end
  end)
end)
