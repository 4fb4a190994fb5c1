-- Reports an uncaught error: what is wrong, the user's source line, what to do, and the calls that led there.
local errors = require("cg.core.errors")
local frames = require("cg.core.frames")
local habits = require("cg.cli.report.habits")
local log = require("cg.core.log")
local names = require("cg.cli.report.names")
local recursion = require("cg.cli.report.recursion")
local scenes = require("cg.cli.report.scene")
local sources = require("cg.core.sources")
local syntax = require("cg.cli.report.syntax")

local M = {}

local MOST_CALLERS, MOST_CITED, MOST_RETURNS = 10, 4, 3

---@class cg.Report
---@field heading string What is wrong.
---@field places string[] The lines to show; the one that failed comes last.
---@field advice string[]

---@param err any
---@return string
local function text_of(err)
  local converted, message = pcall(tostring, err)
  if converted and type(message) == "string" and not message:find("^table: 0x") then return message end
  return "an error was raised with a " .. type(err) .. " as its value"
end

---@param report cg.Report
---@return boolean is_one
local function explain_syntax_error(report)
  local source, number, message = report.heading:match("([^\n\t]-):(%d+): ([^\n]* near '[^\n]*)$")
  if not source then return false end
  local script, ending = type(arg) == "table" and arg[0], source:match("^%.%.%.(.*)") -- Lua shortens a long name
  if ending and type(script) == "string" and script:sub(-#ending) == ending then source = script end
  local lines = sources.lines(source)
  if not lines then return false end
  local at, advice = syntax.explain(message, lines, tonumber(number) --[[@as integer]])
  report.places, report.advice = { source .. ":" .. at }, { advice }
  return true
end

---The code of a line, and of those that continue a call which it opens, up to any function inside that.
---@param place string
---@return string
local function statement_at(place)
  local MOST_LINES = 20
  local source, first = place:match("^(.*):(%d+)$")
  local lines, code = sources.lines(source) or {}, ""
  for number = tonumber(first), first + MOST_LINES do
    local more = scenes.code_of(lines[number] or "")
    if code ~= "" and more:find("%f[%w_]function%f[^%w_]") then break end
    code = code .. " " .. more
    if not code:gsub("%b()", ""):find("(", 1, true) or code:find("%f[%w_]function%f[^%w_]") then break end
  end
  return code
end

---The lines `return f(...)` of a function of the user's that was running, but had given up its frame in one.
---@param scene cg.Scene
---@return string[] places
local function tail_calls(scene)
  local fn, callee, places = scene.visible.body, scene.visible.callee, {}
  for _, mention in ipairs(not fn and callee and scene.mentions or {}) do
    local is_called = callee and mention.key == callee.name and type(mention.value) == "function"
    if is_called and callee and mention.value ~= callee.func then fn = mention.value end
  end
  local info = fn and debug.getinfo(fn, "S")
  if not info or info.what ~= "Lua" or frames.is_library(info.source) then return places end
  local lines = sources.lines(info.source) or {}
  for number = info.linedefined, info.lastlinedefined do
    info.currentline = number
    local is_call = scenes.code_of(lines[number] or ""):find("%f[%w_]return%s+[%w_.:]+%s*[({]")
    places[#places + 1] = is_call and frames.place(info) or nil
  end
  return #places <= MOST_RETURNS and places or {}
end

---@param report cg.Report
---@param scene cg.Scene
local function add_advice(report, scene)
  local found
  for _, habit in ipairs(habits) do
    found = found or habit(scene)
  end
  table.insert(report.advice, found)
  for _, place in ipairs(report.places) do
    local advice = names.explain_python_value(scenes.code_of(sources.at(place) or ""), scene.visible)
    if advice and advice ~= found then return table.insert(report.advice, advice) end
  end
end

---@param report cg.Report
---@param place? string
local function explain_overflow(report, place)
  local script = type(arg) == "table" and arg[0]
  local suspects = place and { place } or type(script) == "string" and recursion.find(script) or {}
  report.heading = (place and place .. ": " or "") .. "stack overflow"
  report.places = table.move(suspects, 1, MOST_CITED, 1, {})
  report.advice =
    { "A function keeps calling itself, perhaps through others. Check the case that should end that." }
  if suspects[1] and not place then
    table.insert(
      report.advice,
      "Lua has lost the line. Those above are where the script's functions may call themselves."
    )
  end
end

---@param report cg.Report
---@param err any
---@param stack cg.Stack
local function explain(report, err, stack)
  local is_ours = errors.is_error(err)
  if not is_ours and explain_syntax_error(report) then return end
  local place = stack.users[1] and frames.place(stack.users[1]) or is_ours and err.where or nil
  if stack.is_full or err == "stack overflow" then return explain_overflow(report, place) end
  local origin, message = report.heading:match("^(.-:%d+): (.*)")
  if is_ours then
    message = err.message
    for cited in message:gsub("in the call at", "defined at"):gmatch("%f[%a]defined at (.-:%d+)%f[^%w/]") do
      report.places[#report.places + 1] = #report.places < MOST_CITED and cited or nil
    end
    if err.advice and report.heading:sub(-#err.advice) == err.advice then
      report.heading, report.advice = report.heading:sub(1, -#err.advice - 4), { err.advice }
    end
  elseif place and origin and frames.is_library("=" .. origin) then
    report.heading = ("%s: cglua could not use a value from this line: %s"):format(place, message)
    report.advice = { "Check the arguments. CGLUA_TRACEBACK=1 shows where inside cglua it failed." }
  elseif place and not origin and type(err) == "string" and stack.visible and stack.visible.callee then
    local is_inside = stack.all[1].name ~= "error" or stack.all[2] ~= stack.users[1]
    report.heading = (is_inside and place .. ": " or "") .. report.heading
  end
  local scene = scenes.new(message or report.heading, place and statement_at(place), stack.visible)
  scene.place = place
  local returns = tail_calls(scene)
  table.move(returns, 1, #returns, #report.places + 1, report.places)
  table.insert(report.places, place)
  if returns[1] and returns[#returns] ~= place then
    local note = "It failed in the call after `return` at %s, for which Lua keeps no line."
    table.insert(report.advice, note:format(table.concat(returns, " or ")))
  end
  local is_raised_by_user = stack.all[2] == stack.users[1]
    and stack.visible
    and stack.visible.callee
    and (stack.visible.callee.func == error or stack.visible.callee.func == assert)
  if not is_raised_by_user then add_advice(report, scene) end
end

---@param lines string[]
---@param stack cg.Stack
local function add_callers(lines, stack)
  local wants_all = os.getenv("CGLUA_TRACEBACK") == "1"
  local is_listed = { [stack.users[1] and frames.place(stack.users[1]) or ""] = true }
  for k = 2, wants_all and 0 or math.min(#stack.users, MOST_CALLERS + 1) do
    local place = frames.place(stack.users[k])
    lines[#lines + 1] = not is_listed[place] and "  called from " .. place or nil -- once for a recursion
    is_listed[place] = true
  end
  lines[#lines + 1] = wants_all and stack.all[1] and "  traceback, innermost call first:" or nil
  for _, frame in ipairs(wants_all and stack.all or {}) do
    local place = frame.currentline > 0 and frames.place(frame) or frame.short_src
    table.insert(lines, "    " .. place .. (frame.what == "C" and frame.name and " " .. frame.name or ""))
  end
end

---@param err any
---@return string[]
local function lines_of(err)
  local report = { heading = text_of(err), places = {}, advice = {} }
  -- Explaining looks into the script's own values. Whatever those do, the error itself is reported.
  pcall(explain, report, err, errors.stack_of(err))
  local lines = { report.heading, log.quote(report.places) }
  for _, advice in ipairs(report.advice) do
    table.insert(lines, "  " .. advice)
  end
  return lines
end

---The report without the calls.
---@param err any
---@return string
function M.describe(err) return table.concat(lines_of(err), "\n") end

---@param err any
function M.print(err)
  local stack, lines = errors.stack_of(err), lines_of(err)
  add_callers(lines, stack)
  io.stdout:flush()
  io.stderr:write(log.colored("cglua:", "1;31"), " ", table.concat(lines, "\n"), "\n")
end

return M
