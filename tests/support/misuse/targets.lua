-- Every public function, found by walking the live module. A target has `name`, `parameters` (each with `name`, `type`
-- and `optional`), `other_names`, and either `call` (the source before its arguments), or `method` and the sources
-- of `receivers`.
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local cg = require("cg")
local class = require("cg.core.class")
local plausible = require("support.misuse.plausible")
local sorted_keys = require("cg.core.text").sorted_keys
local world = require("support.misuse.world")

local OPERATORS = "__add __sub __mul __div __mod __pow __unm __concat __lt __len __index __newindex __call"

local original = api.unwrapped

local function parameters_of(fn, is_method)
  local form, list = calling.forms[original(fn)], {}
  local annotation = form and form.annotation or api.annotation_of(original(fn)) or "x?:any y?:any"
  for name, mark, kind in annotation:gmatch("([%w_.]+)(%??):(%S+)") do
    table.insert(list, { name = name, type = kind, optional = mark == "?" })
  end
  if list[1] and is_method and debug.getlocal(original(fn), 1) == list[1].name then table.remove(list, 1) end
  return list
end

local targets, by_function, seen, instances = {}, {}, {}, {}

local function add_function(path, fn, parameters)
  if by_function[fn] then return table.insert(by_function[fn].other_names, path) end
  by_function[fn] =
    { name = path, call = path, other_names = {}, parameters = parameters or parameters_of(fn) }
  table.insert(targets, by_function[fn])
end

local function add_method(name, fn, receiver, parameters)
  local identity = name:match("[^:]*$") .. tostring(fn)
  if not by_function[identity] then
    by_function[identity] = {
      name = name,
      method = name:match("[^:]*$"),
      receivers = {},
      other_names = {},
      parameters = parameters,
    }
    table.insert(targets, by_function[identity])
  end
  table.insert(by_function[identity].receivers, receiver)
  table.insert(by_function[identity].other_names, name)
  return by_function[identity]
end

local function is_public(key) return type(key) == "string" and not key:find("^_") end

local function is_static(fn)
  if type(fn) ~= "function" or (api.labels[fn] or ""):find(":") then return false end
  return debug.getlocal(original(fn), 1) ~= "self"
end

local function add_class(path, subject)
  add_function(path, subject, parameters_of(subject.init))
  for _, key in ipairs(sorted_keys(subject)) do
    if key == "extend" then
      add_method(subject.__name .. ":extend", subject.extend, path, parameters_of(subject.extend, true))
    elseif is_public(key) and key ~= "init" and is_static(subject[key]) then
      add_function(path .. "." .. key, subject[key])
    end
  end
  if subject.__name == "VarLenFeature" then return end -- it only says that it is not supported
  instances[subject.__name] = instances[subject.__name] or plausible.construction(by_function[subject])
end

local function add_namespace(path, namespace)
  for _, key in ipairs(sorted_keys(namespace)) do
    local member, inner = namespace[key], path .. "." .. key
    if type(member) == "function" or by_function[member] then
      add_function(inner, member, key == "read_data_sets" and parameters_of(member, true) or nil)
    elseif type(member) == "table" and not seen[member] then
      seen[member] = true
      if class.is_class(member) then
        add_class(inner, member)
      elseif not getmetatable(member) or getmetatable(member).__load_all then
        add_namespace(inner, member)
        seen[member] = nil -- so that its other paths are noted too
      end
    end
  end
end

local function add_methods(class_name, source)
  local object = world.evaluate(plausible.with_sizes(source, "3"))
  local own, names = getmetatable(object), {}
  local ancestor = own
  while ancestor do
    for key in pairs(ancestor) do
      names[key] = is_public(key) and key ~= "extend" or nil
    end
    ancestor = rawget(ancestor, "__parent")
  end
  for _, key in ipairs(sorted_keys(names)) do
    local fn = own[key]
    if type(fn) == "function" and key ~= "init" and not is_static(fn) then
      local target, owner = add_method(class_name .. ":" .. key, fn, source, parameters_of(fn, true)), own
      while not rawget(owner, key) do
        owner = owner.__parent
      end
      table.insert(target.other_names, owner.__name .. ":" .. key)
    end
  end
  for event in OPERATORS:gmatch("%S+") do
    if type(rawget(own, event)) == "function" then
      add_method(class_name .. ":" .. event, own[event], source, plausible.operands(event))
    end
  end
end

local function add_array_methods()
  local array = cg.np.zeros(1)
  array:totable()
  for _, name in ipairs(sorted_keys(package.loaded)) do
    local module = name:find("^cg%.np%.%w+$") and package.loaded[name]
    for _, key in ipairs(type(module) == "table" and sorted_keys(module) or {}) do
      if type(module[key]) == "function" and type(array[key]) == "function" then
        add_method("Array:" .. key, array[key], "a(D)", parameters_of(module[key], true))
      end
    end
  end
end

local function add_assertions()
  local registered, before = require("luassert.namespaces").assertion, {}
  for name in pairs(registered) do
    before[name] = true
  end
  add_namespace('require("cg.testing")', (require("cg.testing")))
  for _, name in ipairs(sorted_keys(registered)) do
    if not before[name] then add_function("luassert." .. name, registered[name], {}) end
  end
end

getmetatable(cg).__load_all()
cg.distribute.init()
add_namespace("cg", cg)
add_array_methods()
add_assertions()
for name, sources in pairs(plausible.OBJECTS) do
  instances[name] = sources[1]
end
for _, name in ipairs(sorted_keys(instances)) do
  for _, source in ipairs(plausible.OBJECTS[name] or { instances[name] }) do
    add_methods(name, source)
  end
end

return targets
