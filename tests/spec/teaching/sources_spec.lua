local sources = require("cg.core.sources")
local support = require("support")

describe("the lines of a source", function()
  it("are numbered as Lua numbers them, whatever ends them, and have no byte-order mark", function()
    local text = "\239\187\191local a\r\n  local b\r\rlocal c\n\rreturn debug.getinfo(1).currentline"
    local path = support.write(support.folder() .. "/a.lua", text)
    assert.equal("local a", sources.line(path, 1))
    assert.equal("  local b", sources.line("@" .. path, 2))
    assert.equal("return debug.getinfo(1).currentline", sources.line(path, dofile(path)))
    assert.same({ "local c", 4 }, { sources.at(path .. ":4") })
  end)

  it("come from a remembered chunk, by its name or by the place of a node", function()
    sources.remember("=typed 7", "x = 1\ny = 2\n")
    assert.same({ "x = 1", "y = 2" }, sources.lines("=typed 7"))
    assert.equal("y = 2", (sources.at("typed 7:2")))
  end)

  it("are nil past the end, and for what is no file", function()
    sources.remember("=short", "x = 1")
    assert.is_nil(sources.line("=short", 2))
    for _, source in ipairs({ "=README.md", "no such file", support.folder(), "/dev/stdin", "a\0b" }) do
      assert.is_nil(sources.line(source, 1))
    end
    assert.is_nil((sources.at(nil)))
  end)
end)
