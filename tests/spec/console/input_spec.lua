local support = require("support")
local terminal = require("support.terminal")
local keys = terminal.keys

local ECHO = support.script([[
  local input = require("cg.console.input")
  local function complete(before) return { "alpha", "alpine", "beta", "größe", "grün" }, before:find("%S*$") end
  repeat
    local line = input.read("say> ", { history = "echo", complete = complete })
    print("got " .. require("cg.console.show")(line))
  until line == nil
]])

local term
local function start(before, how)
  term = terminal.start((before or "") .. " $cglua " .. ECHO, how)
  term:expect("say> $")
end
local function got(typed) return term:enter(typed):match("got (.*)\n") end
after_each(function()
  if term then term:close() end
end)

describe("reading a line", function()
  it("is plain, without a prompt or a history, from a pipe", function()
    local folder = support.folder()
    local result = support.shell(("XDG_STATE_HOME=%s $cglua %s"):format(folder, ECHO), "a\r\n\n\tb")
    assert.are.equal('got "a"\ngot ""\ngot "\\tb"\ngot nil\n', support.output(result))
    assert.are.same({}, require("cg").gfile.ListDirectory(folder))
  end)

  it("edits UTF-8 in any locale", function()
    start("LC_ALL=C")
    assert.are.equal('"añ→b"', got("añéb" .. keys.LEFT .. keys.BACKSPACE .. "→"))
    assert.are.equal('"ab"', got("a\195b\255"))
  end)

  it("gives false after Ctrl-C and nil after Ctrl-D, and the script goes on", function()
    start()
    term:send("abc"):expect("abc")
    term:send(keys.CTRL_C):expect("got false\nsay> $")
    assert.are.equal('"d"', got("d"))
    assert.are.equal(0, term:finish(keys.CTRL_D))
    support.contains(term:text(), "got nil")
  end)

  it("completes as far as the candidates agree, and then lists them", function()
    start()
    term:send("x a\t"):expect("x alp")
    term:send("\t"):expect("alpha +alpine\nsay> x alp")
    assert.are.equal('"x alpine"', got("i\t"))
    assert.are.equal('"gr"', got("g\t"))
    assert.are.equal('"größe"', got("grö\t"))
    assert.are.equal('"  "', got("\t"))
  end)

  it("takes a paste as it is", function()
    start()
    assert.are.equal([["a\tb\n\nc\nd"]], got(terminal.pasted("a\tb\n\nc") .. "\27[200~\r\nd\27[201~"))
    assert.are.equal([["a\t= 1"]], got("a\t= 1"))
  end)
end)
