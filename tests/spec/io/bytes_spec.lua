local cg = require("cg")
local support = require("support")

describe("ops on bytes and files:", function()
  local function refused(code, fetch, ...)
    support.raises(code, function() support.evaluate(fetch) end, ...)
  end

  it("decode_raw is the inverse of tobytes", function()
    for _, dtype in ipairs({ cg.uint8, cg.int16, cg.int64, cg.float32, cg.float64, cg.bool }) do
      local values = cg.array({ { 0, 1 }, { 100, 7 } }):astype(dtype)
      support.same(
        values,
        support.evaluate(cg.decode_raw({ values[1]:tobytes(), values[2]:tobytes() }, dtype))
      )
    end
    support.same(
      { 258 },
      support.evaluate(cg.io.decode_raw({ bytes = "\1\2", out_type = cg.int16, little_endian = false }))
    )
    support.same({ 0, 1 }, support.evaluate(cg.to_float(cg.decode_raw("\0\9", cg.bool))))
    support.raises("TypeError", function() cg.array({ "a" }):tobytes() end, "strings")
  end)

  it("decode_raw refuses lengths that do not fit", function()
    refused("InvalidArgumentError", cg.decode_raw("abc", cg.int16), "3 bytes", "int16")
    refused(
      "InvalidArgumentError",
      cg.decode_raw({ "ab", "abc" }, cg.uint8),
      "first has 2 bytes",
      "index 1 has 3"
    )
  end)

  it("string_to_number refuses what is not wholly a number of its type", function()
    for _, text in ipairs({ "", " ", "1,5", "1 2", "1\0" }) do
      refused("InvalidArgumentError", cg.string_to_number(text), "is no float32")
    end
    refused("InvalidArgumentError", cg.string_to_number({ "1", "1.5" }, cg.int32), '"1.5" is no int32')
    refused("InvalidArgumentError", cg.string_to_number("2147483648", cg.int32), "is no int32")
    refused("InvalidArgumentError", cg.string_to_number("9223372036854775808", cg.int64), "is no int64")
  end)

  it("read_file sees each change to a file, which write_file makes with its folders", function()
    local path, sess = support.folder() .. "/a/b [1]/损失", cg.Session()
    local contents = cg.placeholder(cg.string, {})
    local write, read = cg.write_file(path, contents), cg.read_file(path)
    for _, text in ipairs({ ("long\0"):rep(100000), "", "\31\139 short" }) do
      sess:run(write, { [contents] = text })
      assert.are.equal(text, sess:run(read))
    end
  end)

  it("read_file and write_file give the path and the reason", function()
    local folder = support.folder()
    refused("NotFoundError", cg.read_file(folder .. "/none"), folder .. "/none")
    refused("NotFoundError", cg.read_file(""), "''")
    refused("FailedPreconditionError", cg.read_file(folder), folder, "directory")
    refused("InvalidArgumentError", cg.write_file(folder .. "/a\0b", ""), "NUL")
    refused(
      "FailedPreconditionError",
      cg.write_file(support.write(folder .. "/file", "") .. "/below", ""),
      "/file/below"
    )
  end)

  it("matching_files finds what gfile.Glob finds", function()
    local folder = support.folder() .. "/set [1]"
    for _, name in ipairs({ "cats/2.png", "cats/1.png", "cats/é.png", "cats/.3.png", "dogs/1.jpg", "list" }) do
      support.evaluate(cg.write_file(folder .. "/" .. name, ""))
    end
    for pattern, count in pairs({
      ["*/*"] = 5,
      ["*/1.???"] = 2,
      ["cats/[12].png"] = 2,
      ["*/"] = 2,
      list = 1,
      ["no/*"] = 0,
    }) do
      local found = support.evaluate(cg.matching_files(folder .. "/" .. pattern))
      assert.are.equal(count, #found)
      support.same(cg.gfile.Glob(folder .. "/" .. pattern), found)
    end
    support.same(
      { folder .. "/cats", folder .. "/list" },
      support.evaluate(cg.matching_files({ folder .. "/l*", folder .. "/c*" }))
    )
  end)
end)
