-- The second table of docs/limits.md. messages_spec.lua and tests/spec/io/unpacked_size_spec.lua have more of its rows.
local bit = require("bit")
local capped = require("support.capped")
local support = require("support")

local function little_endian(number, size)
  return size == 0 and "" or string.char(number % 256) .. little_endian(math.floor(number / 256), size - 1)
end

local function masked_crc(bytes)
  local crc = -1
  for k = 1, #bytes do
    crc = bit.bxor(crc, bytes:byte(k))
    for _ = 1, 8 do
      crc = bit.bxor(bit.rshift(crc, 1), bit.band(crc, 1) * 0x82F63B78)
    end
  end
  return little_endian((bit.ror(bit.bnot(crc), 15) + 0xA282EAD8) % 2 ^ 32, 4)
end

local function refuses(path, reading, ...)
  support.contains(
    capped.output(("refusal(function() %s end)"):format(reading), { arguments = path }),
    path,
    ...
  )
end

local function file(name, contents) return support.write(support.folder() .. "/" .. name, contents) end

describe("a size in a file is checked against the file before anything is allocated:", function()
  it("that of a record", function()
    for _, size in ipairs({ 1e9, 2 ^ 63 }) do
      local length = little_endian(size, 8)
      local path = file("claims.tfrecord", length .. masked_crc(length) .. "payload")
      refuses(path, "cg.data.TFRecordDataset(arg[1]):each()()", "DataLossError", "is truncated")
    end
  end)

  it("but for that of a packed record, which takes memory only as its bytes arrive", function()
    for size, code in pairs({ [2e9] = "DataLossError", [2 ^ 31] = "ResourceExhaustedError" }) do
      local length = little_endian(size, 8)
      local path = file("claims", length .. masked_crc(length) .. "payload")
      support.output(support.shell("gzip " .. path))
      refuses(path .. ".gz", 'cg.data.TFRecordDataset(arg[1], "GZIP"):each()()', code)
    end
  end)

  it("that of an array", function()
    local header = "{'descr': '<f4', 'fortran_order': False, 'shape': (500000000,), }\n"
    local path = file("claims.npy", "\147NUMPY\1\0" .. little_endian(#header, 2) .. header .. "data")
    refuses(path, "cg.np.load(arg[1])", "DataLossError")
  end)

  it("that of a packed member of an archive", function()
    local np, path = require("cg").np, support.folder() .. "/claims.npz"
    np.savez_compressed(path, { a = np.zeros({ 1000 }) })
    local archive = support.read(path)
    local size_at = archive:find("PK\1\2", 1, true) + 24
    support.write(path, archive:sub(1, size_at - 1) .. little_endian(1e9, 4) .. archive:sub(size_at + 4))
    refuses(path, "cg.np.load(arg[1])", "DataLossError", "claims more bytes than the file can hold")
  end)

  it("that of MNIST's images, packed or not", function()
    local path = file("claims", "\0\0\8\3" .. "\0\15\0\0" .. "\0\0\0\28" .. "\0\0\0\28" .. "pixels")
    support.output(support.shell("gzip -k " .. path))
    for _, name in ipairs({ path, path .. ".gz" }) do
      refuses(name, 'require("cg.native").read_idx(arg[1])', "DataLossError", "[983040,28,28]")
    end
  end)
end)

describe("a file that is read whole", function()
  it("is refused unread if it has 2 GB", function()
    local path = support.folder() .. "/sparse"
    support.output(support.shell("truncate -s 2G " .. path))
    for _, reader in ipairs({ "cg.np.loadtxt", "cg.layers.from_config" }) do
      refuses(path, reader .. "(arg[1])", "ResourceExhaustedError", "2 GB")
    end
    refuses(path, "cg.np.load(arg[1])", "DataLossError", "not a NumPy file")
  end)

  it("includes an .npy file of strings or of big-endian numbers", function()
    for _, code in ipairs({ "|S4", ">f4" }) do
      local header = ("{'descr': '%s', 'fortran_order': False, 'shape': (%d,), }\n"):format(code, 2 ^ 29)
      local path = file("large.npy", "\147NUMPY\1\0" .. little_endian(#header, 2) .. header)
      support.output(support.shell("truncate -s +2G " .. path))
      refuses(path, "cg.np.load(arg[1])", "ResourceExhaustedError", "2 GB")
    end
  end)
end)

describe("an archive", function()
  it(
    "is written with at most 65,535 Arrays",
    function()
      capped.check({
        body = [[
        local arrays, one = {}, cg.np.ones({ 1 })
        for k = 1, n do arrays["a" .. k] = one end
        cg.np.savez(arg[1] .. "/many", arrays)
        return #cg.np.load(arg[1] .. "/many.npz").files]],
        most = 65535,
        result = "65535",
        refusal = { "ValueError", "at most 65535 Arrays" },
      })
    end
  )
end)

describe("a member of an archive", function()
  it("is refused unread if it does not fit the memory", function()
    local np, path = require("cg").np, support.folder() .. "/large.npz"
    np.savez_compressed(path, { a = np.random.randint(256, { size = 2 ^ 22, dtype = np.uint8 }) })
    local archive = support.read(path)
    local size_at = archive:find("PK\1\2", -100, true) + 24
    support.write(path, archive:sub(1, size_at - 1) .. little_endian(2 ^ 31, 4) .. archive:sub(size_at + 4))
    refuses(path, "cg.np.load(arg[1])", "ResourceExhaustedError", "out of memory for a member of", "2147 MB")
  end)
end)

describe("a file that unpacks to much", function()
  it("is refused from its header, if it is an image of more than 2^29 pixels", function()
    local cg = require("cg")
    local small = support.evaluate(cg.image.encode_jpeg(cg.zeros({ 1, 1, 1 }, cg.uint8)))
    local frame, side = small:find("\255\192"), "\117\48"
    local path =
      file("large.jpg", small:sub(1, frame + 4) .. side .. side .. small:sub(frame + 9) .. ("\0"):rep(9e5))
    refuses(
      path,
      "run(cg.image.decode_jpeg(cg.read_file(arg[1])))",
      "ResourceExhaustedError",
      "536870912 pixels"
    )
  end)

  it(
    "ends in an error if a line has no end #slow",
    function() refuses("/dev/zero", "cg.data.TextLineDataset(arg[1]):each()()", "ResourceExhaustedError") end
  )
end)

describe("a table", function()
  it(
    "has quoted fields of at most 16 MB in a CsvDataset",
    function()
      capped.check({
        body = [[
        local path = arg[1] .. "/quoted.csv"
        cg.with(io.open(path, "w"), function(csv) csv:write('"', (("a"):rep(1023) .. "\n"):rep(n), '"\n') end)
        return #cg.data.CsvDataset(path, { cg.string }):each()()[1] ]],
        most = 2 ^ 14 - 1,
        past = { 2 ^ 14, 2 ^ 15 },
        result = tostring(2 ^ 24 - 1024),
        refusal = { "InvalidArgumentError", "line 1", "no closing quote" },
      })
    end
  )

  it(
    "has at most 7,000 columns in savetxt",
    function()
      capped.check({
        body = [[
        cg.np.savetxt(arg[1] .. "/wide.txt", cg.np.ones({ 2, n }))
        return cg.np.loadtxt(arg[1] .. "/wide.txt"):sum()]],
        most = 7000,
        result = "14000",
        refusal = { "ValueError", "at most 7000 columns" },
      })
    end
  )
end)
