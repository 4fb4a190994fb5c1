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
local function got(typed) return select(2, term:send(typed .. "\r"):expect("got ([^\n]*)\nsay> $")) end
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

  it("leaves the terminal as it was, also when the process is told to end", function()
    local command =
      [[a=$(stty -g); sh -c 'echo pid $$; exec "$0" %s' $cglua; [ $a = $(stty -g) ] && echo same]]
    term = terminal.start(command:format(ECHO))
    local _, pid = term:expect("pid (%d+)\nsay> $")
    os.execute("kill " .. pid)
    term:expect("same\n")
    assert.are.equal("l", term.raw:match(".*\27%[%?2004(.)"))
  end)

  it("is plain, with a prompt, if libedit is missing", function()
    local folder = support.folder()
    support.write(folder .. "/libedit.so.2", "")
    support.write(folder .. "/libedit.so.0", "")
    start("LD_LIBRARY_PATH=" .. folder)
    assert.are.equal([["a\t"]], got("a\t"))
    assert.are.equal(0, term:finish(keys.CTRL_D))
  end)
end)

describe("the history", function()
  local function with_file(contents)
    local state = support.folder()
    require("cg").gfile.MakeDirs(state .. "/cglua")
    local path = support.write(state .. "/cglua/echo_history", contents)
    start("", { state = state })
    return path
  end

  it("is saved at once in a private folder, without blanks or repeats, and comes back", function()
    start()
    for _, line in ipairs({ "first é", "", "second", "second ", terminal.pasted("a\n\n\tb") }) do
      got(line)
    end
    local state = term.state
    assert.are.equal("first é\nsecond\na\n\t\n\t\tb\n", support.read(state .. "/cglua/echo_history"))
    assert.are.equal("700\n", support.shell("stat -c %a " .. state .. "/cglua").out)
    term:close()
    start("", { state = state })
    assert.are.equal([["a\n\n\tb"]], got(keys.UP))
    assert.are.equal('"first é"', got(keys.CTRL_R .. "rst"))
  end)

  it("lets an arrow end a search, and move within an entry of several lines", function()
    with_file("older\nab\n\tcd\n")
    assert.are.equal([["abX\ncd"]], got(keys.UP .. keys.UP .. "X"))
    assert.are.equal('"oXlder"', got(keys.CTRL_R .. "older" .. keys.RIGHT .. "X"))
  end)

  it("gives back a long entry whole", function()
    with_file(("x"):rep(3000) .. "\n")
    assert.are.equal('"' .. ("x"):rep(3000) .. '"', got(keys.UP))
  end)

  it("is read as an editor on Windows saves it, or with damage", function()
    local path = with_file("\239\187\191one\r\n\ttwo\r\n\0\0\255\254\r\nlast")
    assert.are.equal('"last"', got(keys.UP))
    assert.are.equal([["one\ntwo"]], got(keys.CTRL_R .. "one"))
    support.contains(support.read(path), "last\none\n\ttwo\n")
  end)

  it("keeps the newest 1000 entries once it has 2000", function()
    local path = with_file(("old\n"):rep(1500) .. ("new\n"):rep(1000))
    assert.are.equal(("new\n"):rep(1000), support.read(path))
  end)

  it("warns once if it cannot be saved, and still works", function()
    start("", { state = support.write(support.folder() .. "/file", "") })
    support.contains(term:enter("one"), "the history is not saved")
    assert.are.equal('got "two"\n', term:enter("two"))
    assert.are.equal('"one"', got(keys.UP .. keys.UP))
  end)
end)
