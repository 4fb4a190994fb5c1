local binary = require("support.bytes")
local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

local big_endian = binary.big_endian

local function refused(action, ...) support.raises("ResourceExhaustedError", action, ...) end

describe("a file cannot unpack to any size:", function()
  it("a packed record", function()
    local length = "\0\0\0\128\0\0\0\0"
    local path = harness.file("large.gz", harness.gzipped(length .. harness.framed({ length }):sub(-4)))
    refused(function() cg.io.tf_record_iterator(path, "GZIP")() end, path, "2 GB or more")
  end)

  it("a line without an end #slow", function()
    local line = cg.data.TextLineDataset("/dev/zero"):make_one_shot_iterator():get_next()
    refused(function() support.evaluate(line) end, "line 1 of '/dev/zero' has 1 GB or more")
  end)

  it("a tensor of a checkpoint, which the error names #slow", function()
    local prefix = require("support.checkpoints").of(
      function() cg.Variable(cg.zeros({ 3e7 }), { name = "wide" }) end
    )
    local source = 'refusal(function() cg.train.load_variable(arg[1], "wide") end)'
    local printed = require("support.capped").output(source, { arguments = prefix, megabytes = 100 })
    support.contains(printed, "ResourceExhaustedError: 'wide' in '" .. prefix, "[30000000]")
  end)

  it("a PNG image", function()
    local header = "IHDR" .. big_endian(30000):rep(2) .. "\1\0\0\0\0"
    local crc = big_endian(binary.crc32(header))
    local file = "\137PNG\r\n\26\n" .. big_endian(13) .. header .. crc .. ("\0"):rep(120000)
    refused(function() support.evaluate(cg.image.decode_png(file)) end, "30000", "more than 536870912 pixels")
  end)

  it("a JPEG image", function()
    local small = support.evaluate(cg.image.encode_jpeg(cg.zeros({ 1, 1, 1 }, cg.uint8)))
    local frame = small:find("\255\192")
    local file = small:sub(1, frame + 4) .. "\117\48\117\48" .. small:sub(frame + 9) .. ("\0"):rep(900000)
    refused(
      function() support.evaluate(cg.image.decode_jpeg(file)) end,
      "30000",
      "more than 536870912 pixels"
    )
  end)

  it("strings of width 0 in an .npy file", function()
    local function load(count)
      local header = ("{'descr': '|S0', 'fortran_order': False, 'shape': (%d,), }\n"):format(count)
      return cg.np.load(harness.file("empty.npy", "\147NUMPY\1\0" .. string.char(#header, 0) .. header))
    end
    support.same({ "", "" }, load(2))
    refused(function() load(1e9) end, "empty.npy", "strings of width 0")
  end)

  it("the header of an .npy file", function()
    local path = harness.file("long.npy", "\147NUMPY\2\0\0\0\16\0" .. ("'shape':( "):rep(2 ^ 17))
    refused(function() cg.np.load(path) end, path, "header of more than 65535 bytes")
  end)
end)
