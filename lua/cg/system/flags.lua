-- cg.flags: a script's command-line flags, written as for TensorFlow (and Abseil): --name=value, --name value,
-- and --name or --noname for booleans.
local None = require("cg.core.none")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@class cg.Flag
---@field name string
---@field kind string As --help shows it.
---@field parse fun(word: string): any Gives nil for a word that is no such value.
---@field default any
---@field value any
---@field help string

---@type cg.Flag[]
local defined = {}

---@type table<string, cg.Flag>
local by_name = {}

local parsed = false

---@param name string
---@param default any
---@param help? string
---@param kind string
---@param parse fun(word: string): any
local function define(name, default, help, kind, parse)
  if by_name[name] then errors.raise("ValueError", "the flag '%s' is defined twice", name) end
  if not name:find("^[%a_][%w_.-]*$") or name == "help" then
    errors.raise("ValueError", "'%s' cannot be the name of a flag", name)
  end
  if default == None then default = nil end
  if default ~= nil and type(default) ~= "table" then
    local word = type(default) == "number" and ("%.17g"):format(default) or tostring(default)
    default = parse(word)
    if default == nil then
      errors.raise("ValueError", "the default of --%s must be %s, not %s", name, kind, word)
    end
  end
  by_name[name] =
    { name = name, kind = kind, parse = parse, default = default, value = default, help = help or "" }
  table.insert(defined, by_name[name])
  parsed = false
end

---@param name string
---@param default? string
---@param help? string
function M.DEFINE_string(name, default, help) define(name, default, help, "a string", tostring) end

---@param name string
---@param default? number
---@param help? string
function M.DEFINE_float(name, default, help)
  define(name, default, help, "a number", function(word)
    local number = tonumber(word)
    return number == number and number or nil
  end)
end

---@param name string
---@param default? integer
---@param help? string
function M.DEFINE_integer(name, default, help)
  define(name, default, help, "a whole number", function(word)
    local number = tonumber(word)
    return number and number % 1 == 0 and number or nil
  end)
end

local BOOLEANS = { ["true"] = true, t = true, ["1"] = true, ["false"] = false, f = false, ["0"] = false }

---@param name string
---@param default? boolean
---@param help? string
function M.DEFINE_boolean(name, default, help)
  define(name, default, help, "true or false", function(word) return BOOLEANS[word:lower()] end)
end
M.DEFINE_bool = M.DEFINE_boolean

---@param name string
---@param default? string
---@param enum_values string[] The values that it may have.
---@param help? string
function M.DEFINE_enum(name, default, enum_values, help)
  define(name, default, help, "one of " .. table.concat(enum_values, ", "), function(word)
    for _, value in ipairs(enum_values) do
      if value == word then return word end
    end
  end)
end

---A flag whose value is a list of strings, written with commas between them.
---@param name string
---@param default? string|string[]
---@param help? string
function M.DEFINE_list(name, default, help)
  define(name, default, help, "a list with commas", function(word)
    local items = {}
    for item in word:gmatch("[^,]+") do
      table.insert(items, item:match("^%s*(.-)%s*$"))
    end
    return items
  end)
end

---@param flag? cg.Flag
---@return boolean
local function is_switch(flag) return flag ~= nil and flag.kind == "true or false" end

---@param program string
---@return string
local function usage(program)
  local lines = { ("Usage: cglua %s [flags]\n"):format(program) }
  for _, flag in ipairs(defined) do
    local default = type(flag.default) == "table" and table.concat(flag.default, ",") or flag.default
    local form = is_switch(flag) and "--[no]" .. flag.name or "--" .. flag.name .. "=VALUE"
    local shown = default == nil and "" or (" (default: %s)"):format(tostring(default))
    table.insert(lines, ("  %-24s %s%s"):format(form, flag.help, shown))
  end
  table.insert(lines, ("  %-24s %s\n"):format("--help", "Show this list."))
  return table.concat(lines, "\n")
end

---Sets the flag that starts at `argv[at]`.
---@param argv string[]
---@param at integer
---@return integer? count How many words it took; nil for an unknown flag.
local function take_flag(argv, at)
  local name, equals, word = argv[at]:match("^%-%-?([^=]*)(=?)(.*)")
  local flag, negated, count = by_name[name], by_name[name:match("^no(.*)")], 1
  if not flag and is_switch(negated) and equals == "" then
    flag, word = negated, "false"
  elseif not flag then
    return nil
  elseif equals == "" and is_switch(flag) then
    -- "--flag false" must not pass for "--flag" and a stray word
    local follows = argv[at + 1] and argv[at + 1]:lower()
    word, count =
      follows == "false" and "false" or "true", (follows == "true" or follows == "false") and 2 or 1
  elseif equals == "" then
    word, count = argv[at + 1], 2
    if not word or word:find("^%-%-.") then errors.exit(2, ("the flag --%s needs a value"):format(name)) end
  end
  flag.value = flag.parse(word)
  if flag.value == nil then
    errors.exit(2, ("the flag --%s must be %s, not '%s'"):format(flag.name, flag.kind, word))
  end
  return count
end

---Reads the flags. Returns the program's name, followed by the words that are no flags.
---@param argv? string[] The program's name, then its arguments; the script's own if left out.
---@param skips_unknown? boolean Leaves unknown flags for a later call, when more have been defined.
---@return string[]
function M._parse(argv, skips_unknown)
  local script_arguments = rawget(_G, "arg") or {}
  argv = argv or { script_arguments[0] or "script.lua", unpack(script_arguments) }
  local rest, at, flags_ended = { argv[1] }, 2, false
  parsed = true
  while at <= #argv do
    local word, count = argv[at], 1
    if flags_ended or not word:find("^%-%-?[%a_-]") then
      table.insert(rest, word)
    elseif word == "--" then
      flags_ended = true
    elseif word == "--help" or word == "-help" or (word == "-h" and not by_name.h) then
      io.stdout:write(usage(argv[1]))
      errors.exit(0)
    else
      count = take_flag(argv, at) or (skips_unknown and 1 or 0)
      local name = word:match("^%-*([^=]*)")
      if count == 0 then
        errors.exit(
          2,
          ("there is no flag --%s%s\n--help lists the flags"):format(
            name,
            text.suggestion(name, text.sorted_keys(by_name))
          )
        )
      end
    end
    at = at + count
  end
  return rest
end

---@param name any
---@return cg.Flag
local function flag_named(name)
  if not parsed then M._parse(nil, true) end
  if not by_name[name] then
    errors.raise(
      "KeyError",
      "no flag '%s' is defined%s",
      tostring(name),
      text.suggestion(tostring(name), text.sorted_keys(by_name))
    )
  end
  return by_name[name]
end

---Lets a script define its flags again.
function M._forget()
  defined, by_name, parsed = {}, {}, false
end

---The values of the flags, by name. The first look reads the command line, if `cg.app.run` has not.
---@type table<string, any>
M.FLAGS = setmetatable({}, {
  __index = function(_, name) return flag_named(name).value end,
  __newindex = function(_, name, value) flag_named(name).value = value end,
})

return M
