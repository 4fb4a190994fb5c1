-- The command `cglua`. src/host/main.c calls the function that this returns, and exits with its result.
local arguments = require("cg.cli.arguments")
local errors = require("cg.core.errors")
local host = require("cg.host")
local native = require("cg.native")
local script = require("cg.cli.script")

local INTERRUPTED = 130

---Each is a module of this folder.
local COMMANDS = {
  board = true,
  checkpoint = true,
  data = true,
  doc = true,
  events = true,
  grade = true,
  info = true,
  lab = true,
  test = true,
}

---@param line cg.CommandLine
local function apply_settings(line)
  local loaded, settings = pcall(require, "cg.core.settings")
  if not loaded then arguments.refuse("%s", errors.message_of(settings)) end
  settings.seed, settings.check_numerics = line.seed, line.check_numerics == true
  settings.debug = line.debug == true
  if line.debug then -- compiled code calls no hook, and hides the values of its locals
    jit.off()
    jit.flush()
  end
  native.threads(line.threads)
  settings.has_own_threads = settings.has_own_threads or line.threads ~= nil
  if line.seed then
    native.seed_random(line.seed)
    math.randomseed(line.seed)
  end
end

---@param line cg.CommandLine
---@param chunk function
---@param ... string
local function launch(line, chunk, ...)
  if line.debug then return require("cg.debug.launch").run(chunk, ...) end
  return chunk(...)
end

---Gets ready for the REPL before the code that it follows, so that it can keep that code's locals.
---@param line cg.CommandLine
---@return cg.cli.Compiler
local function prepare_repl(line)
  jit.off() -- a compiled loop could not be interrupted
  jit.flush()
  host.set_interactive()
  local scope = require("cg.cli.repl.scope")()
  line.scope = scope
  return function(source, chunk_name) return scope:compile(source, chunk_name, true) end
end

---@param line cg.CommandLine
---@param words string[]
local function run_lua(line, words)
  local path, has_code = line.script_at and words[line.script_at], false
  _G.arg = table.move(words, 0, #words, -(line.script_at or 0), {})
  local compile = line.interactive and prepare_repl(line) or script.compile
  for _, action in ipairs(line.actions) do
    if action.kind == "-l" then
      require(action.text)
    else
      has_code, _G.cg = true, require("cg")
      launch(line, script.from_text(action.text, "=(command line)", compile))
    end
  end
  if path == "-" then
    launch(
      line,
      script.from_text(errors.check_io("read", "-", io.stdin:read("*a")), "=stdin", compile),
      unpack(arg)
    )
  elseif path then
    launch(line, script.load(path, compile), unpack(arg))
  elseif not (has_code or line.interactive) then
    prepare_repl(line)
  end
end

---@param words string[]
---@param line cg.CommandLine Filled in from the words.
local function run(words, line)
  for key, value in pairs(arguments.parse(words)) do
    line[key] = value
  end
  if line.help or line.version then
    io.stdout:write(line.help and arguments.USAGE or "cglua " .. native.version .. "\n")
    errors.exit(0)
  end
  apply_settings(line)
  local name = line.script_at and not line.is_file and words[line.script_at]
  if not COMMANDS[name] then return run_lua(line, words) end
  if #line.actions > 0 or line.interactive or line.debug then
    arguments.refuse("-e, -l, -i and --debug do not go with the command '%s'", name)
  end
  require("cg.cli." .. name)({ unpack(words, line.script_at + 1) })
end

---@param err any
---@return integer status
local function report(err)
  if errors.exit_status(err) then
    if err.message ~= "" then io.stderr:write("cglua: ", err.message, "\n") end
    return err.status
  end
  if err ~= nil then require("cg.cli.report").print(err) end -- busted raises nil when a test has failed
  return 1
end

---@param words string[] The program's name is at position 0.
---@return integer status
return function(words)
  local line = { actions = {} }
  local succeeded, err = xpcall(run, errors.note_frames, words, line)
  local interrupted = host.take_interrupt()
  if interrupted then io.stderr:write("cglua: interrupted\n") end
  local status = interrupted and INTERRUPTED or succeeded and 0 or report(err)
  if not line.scope or errors.exit_status(err) then return status end
  require("cg.cli.repl")(line.scope):run()
  return 0
end
