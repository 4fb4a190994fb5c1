-- Beyond the longest header, an .npy file is read straight into its Array. So is a member of an .npz.
local cg = require("cg")
local support = require("support")

local np = cg.np

describe("a large .npy file", function()
  local path
  before_each(function() path = support.folder() .. "/a.npy" end)

  local function with_header(old, new)
    local contents = support.read(path)
    local first, last = contents:find(old, 1, true)
    support.write(path, contents:sub(1, first - 1) .. new .. contents:sub(last + 1))
  end

  it("gives what the same bytes give through a pipe, for each type and order", function()
    local source = 'local a, b = cg.np.load(arg[1]), cg.np.load("/dev/stdin") '
      .. "print(a.dtype == b.dtype, a.shape[1] == b.shape[1], a.size, cg.np.array_equal(a, b))"
    for _, change in ipairs({
      { "<i2", "<i2" },
      { "<i2", ">i2" },
      { "<i2", "<u2" },
      { "<i2", "|S2" },
      { "False", "True " },
    }) do
      np.save(path, (np.arange(60000) % 3000 - 7):astype(cg.int16):reshape({ 200, 300 }))
      with_header(unpack(change))
      local result = support.run(source, { before = "cat " .. path .. " |", arguments = path })
      assert.are.equal("true\ttrue\t60000\ttrue\n", support.output(result))
    end
  end)

  it("is refused if it is cut short or goes on", function()
    np.save(path, np.zeros({ 100000 }))
    local contents = support.read(path)
    support.write(path, contents:sub(1, -2))
    support.raises("DataLossError", function() np.load(path) end, "truncated")
    support.write(path, contents .. contents)
    support.raises("DataLossError", function() np.load(path) end, "several arrays")
  end)

  for save, extension in pairs({ save = ".npy", savez = ".npz" }) do
    it("may have more than 2 GB as " .. extension .. " #slow", function()
      local source = [[
        local a = cg.np.zeros({ 2200, 1000000 }, cg.uint8)
        a[1][2], a[2200][1000000] = 3, 5
        cg.np[arg[1] ](arg[2], a)
        a = nil
        collectgarbage()
        a = cg.np.load(arg[2])
        os.remove(arg[2])
        a = type(a) == "table" and a.arr_0 or a
        print(a.size, a[1][2], a[2200][999999], a[2200][1000000])]]
      local result = support.run(source, { arguments = save .. " " .. support.folder() .. "/a" .. extension })
      assert.are.equal("2200000000\t3\t0\t5\n", support.output(result))
    end)
  end
end)

describe("a member of an .npz", function()
  it("is packed and read in pieces, and gives an Array of its own", function()
    local path, large = support.folder() .. "/a.npz", np.arange(2 ^ 21 + 3)
    for _, save in ipairs({ np.savez, np.savez_compressed }) do
      save(path, { large = large, same = large })
      local loaded = np.load(path)
      loaded.same[1] = 7
      assert.is_true(np.array_equal(large, loaded.large))
      assert.are.same({ 7, 1 }, { loaded.same[1], loaded.same[2] })
    end
  end)

  it("may have its sizes and place in Zip64's field, as NumPy writes them from 2 GB on", function()
    local path = support.folder() .. "/a.npz"
    np.savez(path, { a = { 1, 2, 3 } })
    local members, entry, ending = support.read(path):match("^(.*)(PK\1\2.*)(PK\5\6.*)$")
    local size, unknown = entry:sub(21, 24) .. "\0\0\0\0", "\255\255\255\255"
    entry = entry:sub(1, 20)
      .. unknown:rep(2)
      .. entry:sub(29, 30)
      .. "\28\0"
      .. entry:sub(33, 42)
      .. unknown
      .. "a.npy"
      .. "\1\0\24\0"
      .. size:rep(2)
      .. ("\0"):rep(8)
    support.write(path, members .. entry .. ending:sub(1, 12) .. string.char(#entry) .. ending:sub(14))
    assert.are.same({ 1, 2, 3 }, np.load(path).a:totable())
  end)

  it("may have its numbers at any offset", function()
    local native, path = require("cg.native"), support.folder() .. "/a.npz"
    for padding = 0, 8 do
      local header = "{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }" .. (" "):rep(padding) .. "\n"
      local head = "\147NUMPY\1\0" .. string.char(#header, 0) .. header
      native.write_archive(path, { { "a.npy", head, cg.array({ 1.5, -2 }, cg.float64) } })
      assert.are.same({ 3, -4 }, (np.load(path).a * 2):totable())
    end
  end)
end)
