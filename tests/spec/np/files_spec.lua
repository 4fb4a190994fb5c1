local cg = require("cg")
local np_files = require("support.np_files")
local support = require("support")
local np, raises, same = cg.np, support.raises, support.same

local RECORDED = "tests/np/files"

local function load_bytes(contents) return np.load(support.write(support.folder() .. "/a.npy", contents)) end

describe("cg.np.load", function()
  it(
    "reads each of NumPy's types, in both byte orders and both layouts",
    function() np_files.check_types(RECORDED) end
  )

  it("reads each version of .npy, and .npz", function() np_files.check_containers(RECORDED) end)

  it("refuses pickles and what no Array can hold", function() np_files.check_refusals(RECORDED) end)

  it("says what is wrong with a file", function()
    local good = support.read(RECORDED .. "/matrix.npy")
    for contents, reason in pairs({
      [""] = "is empty",
      ["1,2\n3,4\n"] = "cg.np.loadtxt",
      ["<!DOCTYPE html>"] = "HTML",
      ["\128\4\149"] = "pickle",
      ["\31\139\8"] = "gzipped",
      [good:sub(1, 40)] = "ends in its header",
      [good:sub(1, -2)] = "needs 24 bytes, but there are 23",
      [good .. good] = "several arrays",
      ["\194" .. good] = "as if it were text",
      [good:gsub("\n", "\r\n")] = "does not end where it says",
      [good:gsub("%(2, 3%)", "(2,-3)")] = "a shape",
      [good:gsub("3%), }          ", "30000000000), }")] = "truncated",
      [support.read(RECORDED .. "/plain.npz"):sub(1, -30)] = "damaged",
      [support.read(RECORDED .. "/plain.npz"):gsub("<i4", "<f4")] = "checksum",
    }) do
      raises("DataLossError", function() load_bytes(contents) end, "a.npy", reason, "files_spec.lua")
    end
    raises("NotFoundError", function() np.load("absent.npy") end, "absent.npy")
    raises("FailedPreconditionError", function() np.load(RECORDED) end, "directory")
  end)

  it("survives a cut or a changed byte anywhere", function()
    local path = support.folder() .. "/a"
    for _, name in ipairs({ "matrix.npy", "plain.npz" }) do
      local good = support.read(RECORDED .. "/" .. name)
      for at = 1, #good do
        for _, rest in ipairs({ "", "\255" .. good:sub(at + 1), "9" .. good:sub(at + 1) }) do
          local succeeded, err = pcall(np.load, support.write(path, good:sub(1, at - 1) .. rest))
          assert(succeeded or type(err) == "table", err)
        end
      end
    end
  end)
end)

describe("saving", function()
  local matrix = cg.array({ { 1.5, -2.5, 0 }, { 4.25, 0.5, -3 } })

  it("writes the bytes that NumPy does, and adds the ending", function()
    local folder = support.folder()
    np.save(folder .. "/matrix", matrix)
    np.savetxt(folder .. "/default.txt", matrix, { header = "two\nlines", footer = "end" })
    local counts = cg.array({ { 3, -7, 2 }, { 5, 3, -1 } }, cg.int32)
    np.savetxt(
      folder .. "/formats.csv",
      counts,
      { "%d", "%6.2f", "%g" },
      ",",
      "\r\n",
      "a,b,c",
      { comments = "" }
    )
    for _, name in ipairs({ "/matrix.npy", "/default.txt", "/formats.csv" }) do
      same(support.read(RECORDED .. name), support.read(folder .. name))
    end
    same({ matrix, counts }, { np.loadtxt(folder .. "/default.txt"), np.loadtxt(folder .. "/formats.csv") })
  end)

  it("keeps types, shapes and names in an archive", function()
    local arrays, path = np.load(RECORDED .. "/types.npz"), support.folder() .. "/all"
    local named = {}
    for name, a in pairs(arrays) do
      named["é/" .. name] = a
    end
    for _, save in ipairs({ np.savez, np.savez_compressed }) do
      save(path, { 1, 2 }, 0.1, named)
      local loaded = np.load(path .. ".npz")
      same({ { 1, 2 }, 0.1, #arrays.files + 2 }, { loaded.arr_0, loaded.arr_1, #loaded.files })
      for name, a in pairs(named) do
        assert(a.dtype == loaded[name].dtype and np.array_equal(a, loaded[name], true), name)
      end
    end
    np.savez(path)
    same({}, np.load(path .. ".npz").files)
  end)

  it("refuses what it cannot write", function()
    local path = support.folder() .. "/a"
    raises("NotFoundError", function() np.save(path .. "/absent/a", matrix) end, "cannot write to")
    raises("ValueError", function() np.save(path, { "a\0" }) end, "zero byte")
    raises("TypeError", function() np.savez(matrix, path) end, "name of the file")
    raises("TypeError", function() np.savez(path, nil, matrix) end, "argument 2 is nil")
    raises("TypeError", function() np.savez(path, { w = cg.constant(1) }) end, "sess:run")
    raises("ValueError", function() np.savetxt(path, matrix, "%d %d") end, "each of 3 columns")
    raises("ValueError", function() np.savetxt(path, { "a" }) end, "another 'fmt'")
    raises("ValueError", function() np.savetxt(path, np.ones({ 1, 1, 1 })) end, "one or two axes")
    same({}, cg.gfile.ListDirectory(path:sub(1, -3)))
  end)

  it("leaves the old file, and nothing else, when the disk is full", function()
    for save, name in pairs({ save = "a.npy", savez = "a.npz", savez_compressed = "a.npz", savetxt = "a.txt" }) do
      local folder = support.folder()
      local path = support.write(folder .. "/" .. name, "old")
      local result =
        support.run(("cg.np.%s(%q, cg.np.random.rand(9000))"):format(save, path), { before = "ulimit -f 8;" })
      support.contains(result.err, "script.lua:2", "cannot write to", "File too large")
      same({ 1, "old", { name } }, { result.status, support.read(path), cg.gfile.ListDirectory(folder) })
    end
  end)
end)
