-- Gives functions, classes and modules their public form, whose calling convention is in cg.core.signature.
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local signatures = require("cg.core.signature")
local text = require("cg.core.text")

local arrange, read_signature = signatures.arrange, signatures.read

local M = {
  annotation_of = signatures.annotation_of,
  converters = signatures.converters,
  is_options = signatures.is_options,
  know_class = signatures.know_class,
}

---The library function behind each public one.
---@type table<function, function>
M.originals = setmetatable({}, { __mode = "k" })

---The library function behind any number of public forms; any other value as it is.
---@param value any
---@return any
function M.unwrapped(value)
  while M.originals[value] do
    value = M.originals[value]
  end
  return value
end

---The name of each public function in messages.
---@type table<function, string>
M.labels = setmetatable({}, { __mode = "k" })

---The public form of a library function.
---@param label string Its name in messages.
---@param fn function
---@return function
function M.wrap(label, fn)
  local signature
  local function public(...)
    if signature == nil then signature = read_signature(label, M.annotation_of(fn)) end
    if not signature then return fn(...) end
    return fn(arrange(signature, ...))
  end
  M.originals[public], M.labels[public] = fn, label
  return public
end

---A public function whose parameters are worked out rather than declared. `fn` gets the arguments by name.
---@param label string
---@param annotation string As `annotation_of` gives.
---@param fn fun(arguments: table<string, any>): ...
---@return function
function M.wrap_named(label, annotation, fn)
  local signature = read_signature(label, annotation) --[[@as cg.api.Signature]]
  return function(...)
    local values, arguments = { arrange(signature, ...) }, {}
    for name, position in pairs(signature.positions) do
      arguments[name] = values[position]
    end
    return fn(arguments)
  end
end

---The public form of a library function whose first argument is fixed.
---@param label string
---@param fn function
---@param first any
---@return function
function M.wrap_bound(label, fn, first)
  local signature = read_signature(label, (assert(M.annotation_of(fn)):gsub("^%S+", ""))) --[[@as cg.api.Signature]]
  local function public(...) return fn(first, arrange(signature, ...)) end
  M.originals[public] = fn
  return public
end

---The public form of a method.
---@param class_name string
---@param name string
---@param fn function
---@return function
function M.wrap_method(class_name, name, fn)
  local signature
  local function public(self, ...)
    if not class.is(self, class_name) then
      errors.raise(
        "TypeError",
        "%s is a method of %s: call it with a colon, as in object:%s(...)",
        name,
        class_name,
        name
      )
    end
    if signature == nil then
      signature =
        read_signature(name == "init" and class_name or class_name .. ":" .. name, M.annotation_of(fn))
    end
    if not signature then return fn(self, ...) end
    return fn(self, arrange(signature, ...))
  end
  M.originals[public], M.labels[public] = fn, class_name .. ":" .. name
  return public
end

---Gives the methods of a class their public form, in place. Names that start with `_` are left alone.
---@generic T
---@param methods T
---@return T
function M.publish(methods)
  local name = rawget(methods, "__name")
  M.know_class(name)
  for key, fn in pairs(methods) do
    if type(fn) == "function" and not key:find("^_") and fn ~= class.extend then
      methods[key] = M.wrap_method(name, key, fn)
    end
  end
  return methods
end

---A public table with the members of the modules, less those whose names start with `_`.
---@param path string Such as "cg.nn".
---@param modules table[]
---@return table
function M.namespace(path, modules)
  local namespace = {}
  for _, module in ipairs(modules) do
    for key, member in pairs(module) do
      if not key:find("^_") then
        namespace[key] = type(member) == "function" and M.wrap(path .. "." .. key, member) or member
      end
    end
  end
  return namespace
end

---Of a parameter and its older name, the one that was given.
---@param name string
---@param value any
---@param old_name string
---@param old_value any
---@return any
function M.either(name, value, old_name, old_value)
  if old_value == nil then return value end
  if value ~= nil then
    errors.raise("ValueError", "give '%s' or its older name '%s', not both", name, old_name)
  end
  return old_value
end

---Refuses a parameter that keeps its place in TensorFlow's order, but cannot be used.
---@param name string
---@param value any
function M.unsupported(name, value)
  if value ~= nil then errors.raise("UnimplementedError", "'%s' is not supported", name) end
end

---Refuses a value that is not among the choices.
---@generic T
---@param name string
---@param value T
---@param choices T[]
---@return T
function M.one_of(name, value, choices)
  local shown = {}
  for k, choice in ipairs(choices) do
    if choice == value then return value end
    shown[k] = type(choice) == "string" and '"' .. choice .. '"' or tostring(choice)
  end
  errors.raise(
    "ValueError",
    "'%s' must be %s, not %s",
    name,
    table.concat(shown, " or "),
    text.describe(value)
  )
  return value
end

return M
