local cg = require("cg")
local support = require("support")
local gfile, raises = cg.gfile, support.raises

describe("gfile", function()
  local folder
  before_each(function() folder = support.folder() .. '/odd [a] * "q" 数据' end)

  it("makes, lists, copies, renames and removes, with any characters in the path", function()
    gfile.MakeDirs(folder .. "/deep//er/")
    cg.with(gfile.GFile(folder .. "/b", "w"), function(file) file:write("one\ntwo") end)
    gfile.Copy(folder .. "/b", folder .. "/c")
    gfile.Rename(folder .. "/c", folder .. "/a")
    assert.are.same({ "a", "b", "deep" }, gfile.ListDirectory(folder))
    assert.are.same({ "one\n", "two" }, gfile.GFile(folder .. "/a"):readlines())
    assert.are.same(
      { 7, true },
      { gfile.Stat(folder .. "/a").length, gfile.IsDirectory(folder .. "/deep/er") }
    )
    raises("AlreadyExistsError", function() gfile.Copy(folder .. "/a", folder .. "/b") end, "overwrite")
    gfile.Remove(folder .. "/a")
    assert.are.same({ folder .. "/b" }, gfile.Glob(folder .. "/[a-c]"))
    assert.are.same({ folder .. "/deep/er" }, gfile.Glob(folder .. "/*/e?"))
    gfile.DeleteRecursively(folder)
    assert.is_false(gfile.Exists(folder))
  end)

  it("reads, seeks and appends", function()
    local path = support.write(support.folder() .. "/f", "abc\n")
    gfile.GFile(path, "ab"):write("def")
    local file = gfile.GFile(path, "rb")
    assert.are.same(
      { "a", "bc\n", 4, "def", "" },
      { file:read(1), file:readline(), file:tell(), file:read(), file:read(1) }
    )
    file:seek(-2, 2)
    assert.are.same({ "ef", 7 }, { file:read(), file:size() })
    file:close()
    raises("FailedPreconditionError", function() file:read() end, "closed")
  end)

  it("does not follow links when deleting", function()
    local kept = support.folder()
    support.write(kept .. "/precious", "")
    gfile.MakeDirs(folder)
    support.output(support.shell(("ln -s %s %s/link"):format(kept, support.quote(folder))))
    gfile.DeleteRecursively(folder .. "/link/")
    assert.are.same({ {}, { "precious" } }, { gfile.ListDirectory(folder), gfile.ListDirectory(kept) })
  end)

  it("raises failures with the path and the reason", function()
    raises("NotFoundError", function() gfile.GFile(folder) end, folder, "No such file")
    raises("NotFoundError", function() gfile.Remove(folder) end, folder)
    raises(
      "ResourceExhaustedError",
      function() gfile.GFile("/dev/full", "w"):write("x") end,
      "/dev/full",
      "No space left"
    )
  end)

  it("raises a failed write in a hot loop too", function()
    local file = gfile.GFile("/dev/null", "w")
    for _ = 1, 1000 do
      file:write("x")
    end
    file = gfile.GFile("/dev/full", "w")
    for _ = 1, 200 do
      raises("ResourceExhaustedError", function() file:write("x") end, "No space left")
    end
  end)

  it("refuses a path with a NUL everywhere", function()
    local path = support.write(support.folder() .. "/f", "")
    for _, name in ipairs({
      "Exists",
      "Stat",
      "ListDirectory",
      "MkDir",
      "MakeDirs",
      "Remove",
      "DeleteRecursively",
      "Glob",
      "GFile",
    }) do
      raises("ValueError", function() gfile[name](path .. "\0") end, "NUL")
    end
    raises("ValueError", function() gfile.Rename(path, path .. "2\0") end, "NUL")
    assert.is_true(gfile.Exists(path))
  end)
end)
