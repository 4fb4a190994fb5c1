-- Reads the options that come before the script's name.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

M.USAGE = [=[
Usage: cglua [options] [script.lua [arguments]]
       cglua COMMAND [arguments]

Without a script, starts the REPL. A script named - is read from standard input.

Options:
  -e CODE           Run this code, with cg loaded.
  -l MODULE         Require this module.
  -i                Enter the REPL after the script, with its locals.
  --seed N          Seed graphs, cg.np.random, the order of batches and math.random.
  --threads N       Compute on N threads.
  --check-numerics  Stop at the first op that makes a NaN or an infinity.
  --debug           Open the graph debugger at each run, and the Lua debugger at an error.
  --version         Print the version.
  --help            Print this text.

Commands, each with --help:
  info              Print the instruction set, BLAS kernel, threads and data folder in use.
  data              Download a data set ahead of time.
  doc               Print an entry of the API reference.
  board             Show runs in the browser, or write them to one page.
  events            List the runs and tags of a log folder, or print its scalars as CSV.
  test              Run busted, with a fresh graph for each test.
  lab               List, start and check labs.
  grade             Grade a folder of submissions for a lab.
  checkpoint        List the tensors of a checkpoint, or print one.

Environment: CGLUA_DATA, CGLUA_OFFLINE, CGLUA_THREADS, CGLUA_ISA, CGLUA_OPTIMIZE, CGLUA_TRACEBACK,
CGLUA_CHECK_MEMORY, CGLUA_NO_WARNINGS, NO_COLOR.
]=]

---@class cg.CommandLine
---@field actions { kind: "-e"|"-l", text: string }[] In the order given.
---@field interactive? boolean
---@field check_numerics? boolean
---@field debug? boolean
---@field help? boolean
---@field version? boolean
---@field seed? integer
---@field threads? integer
---@field script_at? integer The position of the script's or command's name.
---@field scope? cg.repl.Scope Set if the REPL is to follow.
---@field is_file? boolean That name followed `--`, so it is no command.

local SWITCHES = {
  ["-i"] = "interactive",
  ["--check-numerics"] = "check_numerics",
  ["--debug"] = "debug",
  ["-h"] = "help",
  ["--help"] = "help",
  ["-v"] = "version",
  ["--version"] = "version",
}
local RANGES = { ["--seed"] = { 0, 2 ^ 32 - 1 }, ["--threads"] = { 1, 256 } }

---@param format string
---@param ... any
function M.refuse(format, ...) errors.exit(2, format:format(...)) end

---With the home folder for a leading ~, which a shell leaves alone in --logdir=~/logs.
---@param path string
---@return string
function M.expanded(path)
  local home = os.getenv("HOME")
  return home and (path == "~" or path:find("^~/")) and home .. path:sub(2) or path
end

---@param line cg.CommandLine
---@param option string
---@param value string
local function set_value(line, option, value)
  local range = RANGES[option]
  if not range then return table.insert(line.actions, { kind = option, text = value }) end
  local number = tonumber(value:match("^%d+$"))
  if not number or number < range[1] or number > range[2] then
    M.refuse("%s needs a whole number from %d to %d, not '%s'", option, range[1], range[2], value)
  end
  line[option:sub(3)] = number
end

---@param words string[] From position 1.
---@return cg.CommandLine
function M.parse(words)
  local line, at = { actions = {} }, 1
  while words[at] and words[at]:find("^%-.") and not line.is_file do
    local word = words[at]
    local option, value = word:match("^(%-%-[^=]+)=(.*)")
    if not option then
      option, value = word:match("^(%-[el])(.+)")
    end
    option = option or word
    if word == "--" then
      line.is_file = true
    elseif SWITCHES[word] then
      rawset(line, SWITCHES[word], true)
    elseif RANGES[option] or option == "-e" or option == "-l" then
      if not value then
        at, value = at + 1, words[at + 1]
      end
      if not value then M.refuse("%s needs a value", option) end
      set_value(line, option, value)
    else
      local known = { "--seed", "--threads", unpack(text.sorted_keys(SWITCHES)) }
      M.refuse(
        "unknown option '%s'%s\ncglua --help lists the options",
        word,
        #option > 2 and text.suggestion(option, known) or ""
      )
    end
    at = at + 1
  end
  line.script_at = words[at] and at
  return line
end

return M
