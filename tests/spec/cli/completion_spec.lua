-- The man page and bash's completion, against the program's help.
local support = require("support")

local function help_of(command) return support.output(support.shell(("$cglua %s --help"):format(command))) end

local commands = {}
for command in help_of(""):match("\nCommands.-\n\n"):gmatch("\n  (%a+)") do
  table.insert(commands, command)
end

local function sorted(words)
  local list, seen = {}, {}
  for word in words do
    list[#list + 1], seen[word] = not seen[word] and word or nil, true
  end
  table.sort(list)
  return table.concat(list, " ")
end

-- Those that a command's help names, less cglua's own, which go before the command.
local function options_of(command)
  local help = help_of(command):gsub("cglua %[?%-%-seed", "") .. " --help"
  return sorted(help:gmatch("[%s[](%-%-?%a[%w_-]*)"))
end

describe("completion in bash", function()
  local folder = support.folder()
  support.output(support.shell(("cd %s; mkdir logs; touch 'my model.lua' notes.txt"):format(folder)))

  local function offers(line)
    local command = [[source scripts/packaging/completion.bash; cd %s
      COMP_WORDS=("$cglua" %s'%s'); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _cglua "$cglua" "${COMP_WORDS[-1]}"; printf '%%s\n' "${COMPREPLY[@]}"]]
    local result = support.shell(command:format(folder, line:match("^(.-)(%S*)$")))
    assert.are.equal("", result.err)
    return sorted(support.output(result):gmatch("[^\n]+"))
  end

  it("offers the commands of --help, scripts and folders", function()
    assert.is_true(#commands >= 9)
    local expected = sorted((table.concat(commands, "\n") .. "\nlogs\nmy model.lua"):gmatch("[^\n]+"))
    assert.are.equal(expected, offers(""))
    assert.are.equal(expected, offers("--seed 1 --threads = 2 -i "))
    assert.are.equal("data doc", offers("d"))
  end)

  it("offers the options of each --help", function()
    for _, command in ipairs({ "", unpack(commands) }) do
      assert.are.equal(options_of(command), offers(command .. " -"), command)
    end
  end)

  it("offers what an option or a command takes", function()
    for line, expected in pairs({
      ["board --logdir "] = "logs",
      ["board --logdir = l"] = "logs",
      ["board --port "] = "",
      ["grade --csv n"] = "notes.txt",
      ["events --csv l"] = "logs",
      ["lab "] = "check list start",
      ["lab start 04"] = "04_xor",
      ["--seed 1 grade --jobs 2 04"] = "04_xor",
      ["grade 04_xor "] = "logs",
      ["data "] = "fetch",
      ["data fetch "] = "fashion_mnist mnist",
      ["doc cg.nn.conv2d_t"] = "cg.nn.conv2d_transpose",
      ["test "] = "logs my model.lua",
    }) do
      assert.are.equal(expected, offers(line), line)
    end
  end)

  it("leaves a script's arguments to files, and does not run it", function()
    support.write(folder .. "/logs/train.lua", 'io.open("ran", "w")')
    assert.are.equal("", offers("logs/train.lua --"))
    assert.are.equal("logs my model.lua notes.txt", offers("logs/train.lua "))
  end)
end)

describe("the man page", function()
  it("has every command, option and variable of the help, and each exit status", function()
    local path = support.folder() .. "/cglua.1"
    support.output(support.shell("$cglua scripts/packaging/man_page.lua " .. path))
    local page = support.read(path):gsub("\\%-", "-"):gsub("\\f%u", "")
    for _, command in ipairs({ "", unpack(commands) }) do
      local section =
        page:match(command == "" and "\n%.SH OPTIONS(.-)\n%.SH" or "\n%.SS " .. command .. "(.-)\n%.S")
      for option in options_of(command):gmatch("%S+") do
        support.contains(option == "--help" and page or section, option)
      end
    end
    for variable in help_of(""):match("Environment:(.*)"):gmatch("[%u_]+") do
      support.contains(page, "\n.TP\n" .. variable)
    end
    support.contains(page, "\n.TP\n0\n", "\n.TP\n130\nCtrl-C\n")
  end)
end)
