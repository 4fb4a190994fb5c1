-- The calling convention of public functions: arguments by position or by name, and checks of their types.
--
-- A function's LuaCATS annotation is its signature; scripts/embed.lua collects these in cg.signatures. Inside
-- the library, functions are called unwrapped and by position. An annotation decides that:
--   * a parameter without `?` is required;
--   * cg.None becomes nil for an optional parameter, unless its type names cg.None;
--   * a last parameter named `body` takes the last argument, which may follow the options;
--   * a required parameter of the type `table<...>` or `cg.Nest` is never mistaken for the options; one of the type
--     `cg.Components` only by a map that has the parameter's own name as a key;
--   * a value is checked if every alternative of its type is one of Lua's, or a class known here.
local None = require("cg.core.none")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local signatures = require("cg.signatures")
local text = require("cg.core.text")

local M = {}

---@class cg.api.Parameter
---@field name string
---@field optional boolean
---@field takes_map boolean
---@field may_be_map boolean
---@field may_be_named boolean
---@field keeps_none boolean
---@field is_body? boolean
---@field convert? fun(value: any): any
---@field kinds? string[] The alternatives of its type, if all can be checked.

---@class cg.api.Signature
---@field label string
---@field parameters cg.api.Parameter[]
---@field positions table<string, integer>
---@field has_body boolean

---Functions that check and convert an argument, by the name of its type.
---@type table<string, fun(value: any): any>
M.converters = {}

---@type table<string, { phrase: string, test: fun(value: any): boolean }>
local kinds = {
  integer = {
    phrase = "a whole number",
    test = function(value) return type(value) == "number" and value % 1 == 0 end,
  },
  ["cg.None"] = { phrase = "cg.None", test = function(value) return value == None end },
  list = {
    phrase = "a list",
    test = function(value)
      return type(value) == "table" and (getmetatable(value) or { __is_list = true }).__is_list == true
    end,
  },
}
kinds["cg.Callable"] = { phrase = "a function", test = function(value) return class.is_callable(value) end }
for _, name in ipairs({ "string", "number", "boolean", "function", "table" }) do
  kinds[name] = { phrase = "a " .. name, test = function(value) return type(value) == name end }
end

---Lets annotations of the type cg.NAME be checked.
---@param name string
function M.know_class(name)
  local phrase = (name:find("^[AEIOU]") and "an " or "a ") .. name
  kinds["cg." .. name] = { phrase = phrase, test = function(value) return class.is(value, name) end }
end

---@param annotation string
---@return string[]?
local function checkable_kinds(annotation)
  if annotation:find("^fun%(") then return { "function" } end
  local found = {}
  for alternative in annotation:gsub("%b<>", ""):gsub("%b()", "group"):gmatch("[^|]+") do
    local kind = alternative:find("%[%]$") and "list" or alternative
    if not kinds[kind] then return nil end
    table.insert(found, kind)
  end
  return found
end

---The parameters of a library function, as words like `axis?:integer`.
---@param fn function
---@return string?
function M.annotation_of(fn)
  local info = debug.getinfo(fn, "S")
  return signatures[info.source .. ":" .. info.linedefined]
end

---@param label string
---@param annotation? string
---@return cg.api.Signature|false signature False for a function that takes its arguments as they come.
function M.read(label, annotation)
  if not annotation or (" " .. annotation):find(" %.%.%.") then return false end
  local parameters, positions = {}, {}
  for name, mark, kind in annotation:gmatch("([%w_]+)(%??):(%S+)") do
    table.insert(parameters, {
      name = name,
      optional = mark == "?",
      takes_map = kind:find("^table<") ~= nil or kind:find("^cg%.Nest") ~= nil or kind == "cg.Components",
      may_be_map = kind:find("%f[%w]table") ~= nil,
      may_be_named = kind == "cg.Components",
      keeps_none = kind:find("cg.None", 1, true) ~= nil,
      convert = M.converters[kind],
      kinds = checkable_kinds(kind),
    })
    positions[name] = #parameters
  end
  local has_body = positions.body == #parameters
  if has_body then parameters[#parameters].is_body = true end
  return { label = label, parameters = parameters, positions = positions, has_body = has_body }
end

---Whether a value has the form of options: a plain table whose keys are all identifiers.
---@param value any
---@return boolean
function M.is_options(value)
  if type(value) ~= "table" or getmetatable(value) or value[1] ~= nil then return false end
  for key in pairs(value) do
    if type(key) ~= "string" or not key:find("^[%a_][%w_]*$") then return false end
  end
  return true
end

---@param parameter? cg.api.Parameter The one that the last argument would fill.
---@param value any
---@return boolean
local function is_the_options(parameter, value)
  if parameter and parameter.takes_map and not parameter.optional then
    return parameter.may_be_named and M.is_options(value) and value[parameter.name] ~= nil
  end
  if not M.is_options(value) then return false end
  return next(value) ~= nil or not parameter or (parameter.optional and parameter.name ~= "shape")
end

---What other libraries call a parameter.
local OTHER_NAMES = {
  dim = "axis",
  lr = "learning_rate",
  std = "stddev",
  activation_fn = "activation",
  num_outputs = "units",
  scope = "name",
  type = "dtype",
}

---For a map of Tensors or Variables that has been taken for the options.
---@param signature cg.api.Signature
---@param key string
---@param value any
---@return string?
local function map_advice(signature, key, value)
  if not (class.is(value, "Tensor") or class.is(value, "Variable")) then return nil end
  for _, parameter in ipairs(signature.parameters) do
    if parameter.may_be_map and parameter.optional then
      local advice =
        "A last table with names is taken for the options. Give the map by name: { %s = { %s = ... } }"
      return advice:format(parameter.name, key)
    end
  end
end

---@param signature cg.api.Signature
---@param args any[]
---@param options table<string, any>
local function place_options(signature, args, options)
  for _, key in ipairs(text.sorted_keys(options)) do
    local position = signature.positions[key]
    if not position then
      local names = text.sorted_keys(signature.positions)
      local nearest, is_near = text.nearest(key, names)
      nearest, is_near =
        signature.positions[OTHER_NAMES[key]] and OTHER_NAMES[key] or nearest,
        is_near or signature.positions[OTHER_NAMES[key]] ~= nil
      local advice = nearest and "It takes: " .. table.concat(names, ", ") or "It takes none"
      if signature.positions.feed_dict and not is_near then
        advice = ("To feed a Tensor, write [%s] = value: without the brackets, the key is the string '%s'"):format(
          key,
          key
        )
      end
      advice = not is_near and map_advice(signature, key, options[key]) or advice
      local guess = is_near and ("; did you mean '%s'?"):format(nearest) or ""
      errors.raise_advised("TypeError", advice, "%s has no option '%s'%s", signature.label, key, guess)
    end
    if args[position] ~= nil then
      errors.raise("TypeError", "%s: '%s' is given twice, by position and by name", signature.label, key)
    end
    args[position] = options[key]
  end
end

---@param label string
---@param parameter cg.api.Parameter
---@param value any
---@return any
local function checked(label, parameter, value)
  if value == None and parameter.optional and not parameter.keeps_none then return nil end
  if value == nil then
    if parameter.optional then return nil end
    if parameter.is_body then errors.raise("TypeError", "%s needs a function as its last argument", label) end
    errors.raise("TypeError", "%s needs '%s', but got nil", label, parameter.name)
  end
  if parameter.convert then return parameter.convert(value) end
  if not parameter.kinds then return value end
  for _, kind in ipairs(parameter.kinds) do
    if kinds[kind].test(value) then return value end
  end
  local phrases = {}
  for k, kind in ipairs(parameter.kinds) do
    phrases[k] = kinds[kind].phrase
  end
  local wanted = table.concat(phrases, " or ")
  local holds_session = wanted:find("a Session") and type(value) == "table" and value.raw_session
  errors.raise_advised(
    "TypeError",
    holds_session and "Pass the Session inside it: sess:raw_session()" or nil,
    "%s: '%s' must be %s, not %s",
    label,
    parameter.name,
    wanted,
    text.describe(value)
  )
end

---@param signature cg.api.Signature
---@param ... any
---@return any ...
function M.arrange(signature, ...)
  local args, count, parameters = { ... }, select("#", ...), signature.parameters
  local room, body = #parameters, nil
  while count > 0 and args[count] == nil do
    count = count - 1
  end
  if signature.has_body and type(args[count]) == "function" then
    body, args[count], count, room = args[count], nil, count - 1, room - 1
  end
  local options
  if count > 0 and is_the_options(count <= room and parameters[count] or nil, args[count]) then
    options, args[count], count = args[count], nil, count - 1
  end
  if count > room then
    errors.raise("TypeError", "%s takes at most %d arguments, but got %d", signature.label, room, count)
  end
  if body then args[#parameters] = body end
  if options then place_options(signature, args, options) end
  for k = 1, #parameters do
    args[k] = checked(signature.label, parameters[k], args[k])
  end
  return unpack(args, 1, #parameters)
end

return M
