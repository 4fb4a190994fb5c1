-- Writes the man page from the program's help and the tables of docs/command-line.md.
-- Usage, from the project's root: cglua scripts/packaging/man_page.lua FILE
local cg = require("cg")
local native = require("cg.native")

local PAGE = "docs/command-line.md"

local out = {}

---@param ... string Lines of roff.
local function add(...) table.move({ ... }, 1, select("#", ...), #out + 1, out) end

---@param words string Markdown, or plain text.
---@return string
local function roff(words)
  local plain = words:gsub("%[(.-)%]%b()", "%1"):gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("~", "\\(ti")
  return (plain:gsub("`(.-)`", "\\fB%1\\fR"):gsub("^[.']", "\\&%0"))
end

---@param command string
---@return string
local function help_of(command)
  local program = native.real_path("/proc/self/exe"):gsub("'", [['\'']])
  local pipe = assert(io.popen(("'%s' %s --help"):format(program, command)))
  local help = pipe:read("*a")
  pipe:close()
  return assert(help:match("^Usage: (.*)"), "no help for " .. command)
end

---A line of help is prose, or an indented term with its meaning, which may go on in lines that are indented further.
---@param help string
local function add_help(help)
  for paragraph in (help .. "\n"):gmatch("\n*(.-)\n\n") do
    if not paragraph:find("^  ") then add(".PP") end
    for line in paragraph:gmatch("[^\n]+") do
      local term, meaning = (line .. "  "):match("^  (%S.-)  +(.-) *$")
      if term then add(".TP", "\\fB" .. roff(term) .. "\\fR") end
      if meaning ~= "" then add(roff(meaning or line:match("%S.*"))) end
    end
  end
end

---@param usage string A line for each way to call it.
local function add_synopsis(usage)
  for line in usage:gmatch("%S[^\n]*") do
    add((roff(line):gsub("^cglua", "\\fB%0\\fR")), ".br")
  end
  out[#out] = nil
end

---@param heading string
local function add_table(heading)
  local page = cg.gfile.GFile(PAGE):read() --[[@as string]]
  local rows = page:match("\n## " .. heading .. "\n.-\n|%-[^\n]*(.-\n)\n")
  add(".SH " .. heading:upper())
  for term, meaning in assert(rows, PAGE .. " has no table under " .. heading):gmatch("\n| (.-) | ([^\n]*) |") do
    add(".TP", roff(term), roff(meaning))
  end
end

local path = arg[1] or error("Usage: cglua scripts/packaging/man_page.lua FILE", 0)
local usage, description, options, commands =
  help_of(""):match("^(.-)\n\n(.-)\nOptions:\n(.-)\nCommands[^\n]*(.-)\n\n")

add(('.TH CGLUA 1 "" "cglua %s" "User Commands"'):format(cg.VERSION), ".nh", ".ad l")
add(".SH NAME", "cglua \\- TensorFlow 1's way of modelling, for Lua", ".SH SYNOPSIS")
add_synopsis(usage)
add(".SH DESCRIPTION")
add(roff('Runs a script with LuaJIT. `require("cg")` gives it graphs, sessions, variables and summaries.'))
add_help(description)
add(".SH OPTIONS")
add_help(options)
add(".SH COMMANDS")
for command in commands:gmatch("\n  (%a+)") do
  local synopsis, rest = help_of(command):match("^(.-)\n\n(.*)")
  add(".SS " .. command)
  add_synopsis(synopsis)
  add_help(rest)
end
add_table("Environment")
add_table("Exit status")
add(".SH FILES")
add_help([[
These are in share/cglua under the prefix of the installation, which is /usr for the Debian package.

  README.md, docs  The manual and the API reference.
  examples  Programs to run and to copy, such as mnist.lua, and the sources of the labs.
  luacats  Definitions with which lua-language-server completes the names in cg.
]])
add(".SH SEE ALSO", "\\fBluajit\\fR(1), \\fBbusted\\fR(1)")
cg.with(cg.gfile.GFile(path, "w"), function(file) file:write(table.concat(out, "\n") .. "\n") end)
