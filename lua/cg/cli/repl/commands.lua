-- The commands of the REPL, which start with a colon.
local arguments = require("cg.cli.arguments")
local cg = require("cg")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local flags = require("cg.system.flags")
local help = require("cg.cli.help")
local layout = require("cg.console.layout")
local native = require("cg.native")
local script = require("cg.cli.script")
local text = require("cg.core.text")
local tree = require("cg.cli.repl.tree")
local variables_table = require("cg.cli.repl.variables")

local M = {}

local OVERVIEW = {
  { "?NAME, help(f)", "Show the reference entry of a function, method, class or namespace." },
  { ":vars [PREFIX]", "List the graph's variables, with their shapes and the number of parameters." },
  { ":graph [SCOPE]", "Draw the graph, or one of its scopes, as a tree." },
  { ":reset [all]", "Start with an empty graph. With `all`, also forget your locals and globals." },
  { ":time [CODE]", "Run the code and say how long it took; without code, how long the last input took." },
  { ":load FILE", "Run a file as if it were pasted here." },
  { ":quit, Ctrl-D", "Leave." },
  { "_", "The last value that was printed." },
  { "Tab", "Complete a name." },
  { "Ctrl-R", "Search the history." },
  { "Ctrl-C", "Stop what is running, or drop what is typed." },
}

---@param line string
local function say(line) io.stdout:write(line, "\n") end

---@param seconds number
---@return string
local function duration(seconds)
  if seconds >= 1 then return ("%.2f s"):format(seconds) end
  return seconds >= 0.9995e-3 and ("%.1f ms"):format(seconds * 1e3) or ("%.0f us"):format(seconds * 1e6)
end

---A path as a shell would take it: perhaps in quotes, and with ~ for the home folder.
---@param typed string
---@return string
function M.path_of(typed) return arguments.expanded(select(2, typed:match("^([\"'])(.*)%1$")) or typed) end

---@type table<string, fun(repl: cg.repl.Repl, argument: string)>
local COMMANDS = {}

COMMANDS.help = function(repl, name)
  if name ~= "" and not name:find("^:") then return say(help.of_name(name, repl.scope)) end
  local INDENT = 18
  local width = layout.size() - 1
  for _, row in ipairs(OVERVIEW) do
    local label = layout.colored(row[1], "1")
    if width < 3 * INDENT then say(label) end
    local first = width < 3 * INDENT and "  " or layout.padded("  " .. label, INDENT)
    say(layout.wrapped(row[2], width, first, (" "):rep(layout.width(first))))
  end
end

COMMANDS.vars = function(_, prefix) say(variables_table(prefix)) end

COMMANDS.graph = function(_, scope) say(tree.text(cg.get_default_graph(), scope)) end

COMMANDS.reset = function(repl, what)
  if what ~= "" and what ~= "all" then errors.raise("ValueError", "write :reset or :reset all") end
  default_session.close_all() -- an InteractiveSession would go on serving the old graph
  cg.reset_default_graph()
  flags._forget()
  if what == "all" then repl:forget() end
  collectgarbage()
  say(what == "all" and "The graph is empty, and your names are forgotten." or "The graph is empty.")
end

COMMANDS.time = function(repl, code)
  if code ~= "" then repl:evaluate(code) end
  if not repl.took then errors.raise("ValueError", "nothing has run yet; write :time CODE") end
  say(("time: %s (CPU: %s)"):format(duration(repl.took.wall), duration(repl.took.cpu)))
end

COMMANDS.load = function(repl, typed)
  if typed == "" then errors.raise("ValueError", "write :load FILE") end
  local path = M.path_of(typed)
  if not native.stat(path) and native.stat(path .. ".lua") then path = path .. ".lua" end
  repl:call(script.load(path, function(source, name) return repl.scope:compile(source, name) end))
end

COMMANDS.quit = function(repl, argument)
  if argument ~= "" then errors.raise("ValueError", ":quit takes nothing, but got '%s'", argument) end
  repl.is_over = true
end

---@type string[] With their colons.
M.NAMES = {}
for k, name in ipairs(text.sorted_keys(COMMANDS)) do
  M.NAMES[k] = ":" .. name
end

---@param repl cg.repl.Repl
---@param name string
---@param argument string
function M.run(repl, name, argument)
  if COMMANDS[name] then return COMMANDS[name](repl, argument) end
  local advice = argument:find("^[({]")
      and ". To go on with a call of a method, end the line before with the colon"
    or text.suggestion(":" .. name, M.NAMES)
  errors.raise(
    "ValueError",
    "there is no command :%s%s",
    name,
    advice ~= "" and advice or "; :help lists them"
  )
end

return M
