-- The read-eval-print loop.
local class = require("cg.core.class")
local commands = require("cg.cli.repl.commands")
local complete = require("cg.cli.repl.complete")
local errors = require("cg.core.errors")
local help = require("cg.cli.help")
local host = require("cg.host")
local input = require("cg.console.input")
local layout = require("cg.console.layout")
local native = require("cg.native")
local report = require("cg.cli.report")
local results = require("cg.cli.repl.results")
local settings = require("cg.core.settings")
local sources = require("cg.core.sources")
local syntax = require("cg.cli.repl.syntax")

---@class cg.repl.Repl
---@field scope cg.repl.Scope
---@field took? { wall: number, cpu: number } The seconds that the last code ran for.
---@field is_over? boolean
---@field _help? function
---@field _inputs integer
---@field _has_explained? boolean
---@overload fun(scope: cg.repl.Scope): cg.repl.Repl
local Repl = class.new("Repl")

---What users of other prompts type.
local BARE_WORDS = { help = "help", exit = "quit", quit = "quit" }

---@param ... any
---@return table values With their count in `n`.
local function packed(...) return { n = select("#", ...), ... } end

---@param scope cg.repl.Scope
function Repl:init(scope)
  self.scope, self._inputs = scope, 0
  self:_declare_own_names()
end

---But for `cg` they are locals, so no module sees them.
function Repl:_declare_own_names()
  rawset(_G, "cg", rawget(_G, "cg") or require("cg"))
  self.scope:declare("__show", function(...) return ... end)
  if self.scope:get("help") ~= nil then return end
  self._help = function(...)
    local subject = ...
    if select("#", ...) == 0 or rawequal(subject, self._help) then return commands.run(self, "help", "") end
    io.stdout:write(
      type(subject) == "string" and help.of_name(subject, self.scope) or help.of_value(subject),
      "\n"
    )
  end
  self.scope:declare("help", self._help)
end

---Forgets the user's locals and globals.
function Repl:forget()
  self.scope:forget()
  self:_declare_own_names()
end

---Calls a chunk, and notes how long it runs, even if it fails.
---@param chunk function
---@return table values
function Repl:call(chunk)
  local wall, cpu = native.monotonic_seconds(), os.clock()
  local function stop() self.took = { wall = native.monotonic_seconds() - wall, cpu = os.clock() - cpu } end
  if settings.debug then return packed(errors.finally(stop, require("cg.debug.launch").run, chunk)) end
  return packed(errors.finally(stop, chunk))
end

---Runs Lua, and prints its values.
---@param code string
function Repl:evaluate(code)
  self._inputs = self._inputs + 1
  local name = "=input " .. self._inputs
  sources.remember(name, code)
  local chunk, problem = self.scope:compile(syntax.as_chunk(code), name)
  local values = self:call(chunk or error(problem, 0))
  local first = values[1] ---@type any
  if not rawequal(first, nil) then self.scope:declare("_", first) end
  results.print(unpack(values, 1, values.n))
  if not self._has_explained and (class.is(first, "Tensor") or class.is(first, "Variable")) then
    self._has_explained = true
    results.explain(first, self.scope)
  end
end

---@param text string
function Repl:_obey(text)
  for _, piece in ipairs(syntax.pieces(text)) do
    local command, argument = syntax.command(piece)
    local word = piece:match("^%s*(%a+)%s*$")
    local value = BARE_WORDS[word] and self.scope:get(word)
    if not command and (value == nil or rawequal(value, self._help)) then command = BARE_WORDS[word] end
    if command then
      commands.run(self, command, argument)
    elseif piece:find("%S") then
      self:evaluate(piece)
    end
    if self.is_over then return end
  end
end

---@param err any
local function report_failure(err)
  if not errors.exit_status(err) then return report.print(err) end
  if err.message ~= "" then io.stderr:write("cglua: ", err.message, "\n") end
end

function Repl:run()
  if input.is_terminal() then
    local greeting = ("cglua %s. `cg` is loaded; :help lists the commands, and Ctrl-D leaves."):format(
      native.version
    )
    io.stdout:write(layout.wrapped(greeting, layout.size() - 1), "\n")
  end
  local options = {
    history = "repl",
    complete = function(before) return complete(before, self.scope) end,
    is_unfinished = syntax.is_unfinished,
  }
  while not self.is_over do
    local text = input.read("> ", options)
    if text == nil then return end
    host.take_interrupt() -- one that came between the lines is not meant for this code
    local succeeded, err = xpcall(self._obey, errors.note_frames, self, text or "")
    if host.take_interrupt() then
      io.stderr:write(native.is_terminal(2) and "\n" or "", "interrupted\n")
    elseif not succeeded then
      report_failure(err)
    end
  end
end

return Repl
