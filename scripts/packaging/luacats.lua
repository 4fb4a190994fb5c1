-- Writes the definitions with which lua-language-server completes `cg.`: a file for each namespace and type.
-- Usage, from the project's root: cglua scripts/packaging/luacats.lua FOLDER
--
-- The library's own sources do not serve, since cg is put together as it loads.
local annotations = dofile("scripts/lib/annotations.lua")
local api = require("cg.core.api")
local calling = require("cg.layers.calling")
local cg = require("cg")
local class = require("cg.core.class")
local public = dofile("scripts/lib/public_api.lua")
local text = require("cg.core.text")

---The lines of each file; the path of each namespace; the live classes, by the names of their types.
---@type table<string, string[]>, table<table, string>, table<string, table>
local files, namespaces, classes = {}, {}, {}

---@param out string[]
---@param format string
---@param ... any
local function add(out, format, ...) table.insert(out, (format:format(...):gsub(" $", ""))) end

---@param out string[]
---@param lines string[]
local function add_prose(out, lines)
  if lines[1] then add(out, "---%s", (public.prose(lines):gsub("\n", "\n---"))) end
end

---@param value any
---@return string
local function type_of(value)
  if value == cg.None then return "cg.None" end
  if type(value) == "number" then return value % 1 == 0 and "integer" or "number" end
  local name = type(value) == "table" and (getmetatable(value) or {}).__name
  if name and public.declarations["cg." .. name] then return "cg." .. name end
  return type(value) == "table" and "table<string, any>" or type(value)
end

---What follows the parentheses in the type of a function.
---@param found annotations.Function
---@return string
local function results_of(found)
  local kinds = {}
  for k, result in ipairs(found.returns) do
    local kind, description = annotations.split_type(result)
    kinds[k] = description:find("^%.%.%.") and "..." or kind:find("^fun") and "(" .. kind .. ")" or kind
  end
  return kinds[1] and ": " .. table.concat(kinds, ", ") or ""
end

---Any parameter may be given by name in a last table, so each function has a second form, whose keys editors offer.
---@param out string[]
---@param name string Of the table's class.
---@param parameters annotations.Parameter[]
---@return string parameters Those of that form.
local function add_options(out, name, parameters)
  if not parameters[1] or parameters[#parameters].name == "..." then return "...: any" end
  local places = {}
  add(out, "---@class %s", name)
  for k, parameter in ipairs(parameters) do
    places[k] = ("%s?: %s|any, "):format(parameter.name, name)
    add(out, "---@field %s? %s %s", parameter.name, parameter.type, parameter.description)
  end
  add(out, "")
  return table.concat(places) .. "by_name?: " .. name
end

---@param out string[]
---@param owner string The type that has the function.
---@param key string After a dot, or for a method a colon.
---@param found annotations.Function
---@param first integer The first parameter that users give.
local function add_function(out, owner, key, found, first)
  local parameters, names = { unpack(found.parameters, first) }, {}
  local by_name = add_options(out, owner .. "." .. key:sub(2) .. ".Options", parameters)
  add_prose(out, found.text)
  for k, parameter in ipairs(parameters) do
    names[k] = parameter.name
    add(
      out,
      "---@param %s%s %s %s",
      names[k],
      parameter.optional and "?" or "",
      parameter.type,
      parameter.description
    )
  end
  for _, result in ipairs(found.returns) do
    add(out, "---@return %s", result)
  end
  if names[1] and names[#names] ~= "..." then
    add(out, "---@overload fun(%s%s)%s", key:find("^:") and "self: any, " or "", by_name, results_of(found))
  end
  add(out, "function M%s(%s) end\n", key, table.concat(names, ", "))
end

---The function form of a layer has a signature, but no comment of its own.
---@param form { class: table, annotation: string }
---@return annotations.Function
local function comment_of_form(form)
  local parameters = {}
  for name, mark, kind in form.annotation:gmatch("([%w_]+)(%??):(%S+)") do
    table.insert(parameters, { name = name, optional = mark == "?", type = kind, description = "" })
  end
  local prose = { ("Makes a `%s` and applies it."):format(form.class.__name) }
  return { name = "", line = 0, text = prose, parameters = parameters, returns = { "cg.Tensor" }, fields = {} }
end

---@param subject table
local function note_class(subject)
  classes["cg." .. subject.__name] = classes["cg." .. subject.__name] or subject
  if subject.__parent then note_class(subject.__parent) end
end

---The class as a value: it has all that its objects have, and a call makes one.
---@param out string[]
---@param path string
---@param subject table
local function add_constructor(out, path, subject)
  local name, init = "cg." .. subject.__name, subject.init and public.comment_of(subject.init)
  local parameters, shown = init and init.parameters or {}, {}
  for k, parameter in ipairs(parameters) do
    local kind = parameter.type:find("^fun") and "(" .. parameter.type .. ")" or parameter.type
    shown[k] = ("%s%s: %s"):format(parameter.name, parameter.optional and "?" or "", kind)
  end
  local by_name = add_options(out, path .. ".Options", parameters)
  add_prose(out, public.class_comments[subject.__name].text)
  add(out, "---@class %s.Class: %s", path, name)
  add(out, "---@overload fun(%s): %s", table.concat(shown, ", "), name)
  add(out, "---@overload fun(%s): %s", by_name, name)
  add(out, "M.%s = {}\n", path:match("[%w_]+$"))
  note_class(subject)
end

---@param path string
---@param namespace table
local function add_namespace(path, namespace)
  local out, inner = { "---@class " .. path, "local M = {}\n" }, {}
  files[path] = out
  for _, key in ipairs(text.sorted_keys(namespace)) do
    local member, member_path = namespace[key], path .. "." .. key
    if type(member) == "function" then
      local form = calling.forms[api.originals[member]]
      local found = form and comment_of_form(form) or public.comment_of(member)
      add_function(
        out,
        path,
        "." .. key,
        assert(found, "no annotation for " .. member_path),
        key == "read_data_sets" and 2 or 1
      )
    elseif class.is_class(member) then
      add_constructor(out, member_path, member)
    else
      if public.is_namespace(member) and not namespaces[member] then
        namespaces[member] = member_path
        table.insert(inner, member)
      end
      add(
        out,
        "---@type %s\nM.%s = nil\n",
        type(member) == "table" and namespaces[member] or type_of(member),
        key
      )
    end
  end
  add(out, path == "cg" and "return M" or "")
  for _, member in ipairs(inner) do
    add_namespace(namespaces[member], member)
  end
end

---@param out string[]
---@param name string
---@param subject table
local function add_methods(out, name, subject)
  for _, key in ipairs(text.sorted_keys(subject)) do
    local member = not key:find("^_") and key ~= "init" and subject[key] or nil
    local found = type(member) == "function" and public.comment_of(member)
    if found then
      local is_static = found.name == subject.__name .. "." .. key
      add_function(out, name, (is_static and "." or ":") .. key, found, found.name:find("^M%.") and 2 or 1)
    elseif member ~= nil then
      add(out, "---@type %s\nM.%s = nil\n", type_of(member), key)
    end
  end
end

---A class or alias, less what is private.
---@param out string[]
---@param name string
local function add_type(out, name)
  local subject, prose, head, tags, fields = classes[name], {}, nil, {}, {}
  for _, line in ipairs(public.declarations[name]) do
    local key, kind = line:match("^@field (%a[%w_]*) (.*)")
    if line:find("^@class") or line:find("^@alias") then
      head = head and #head > #line and head or line
    elseif key and subject then -- as a @field, it would be missed in options that stand in an object's place
      add(fields, "---@type %s\nM.%s = nil\n", kind, key)
    elseif line:find("^@field [^_]") or line:find("^@operator") then
      table.insert(tags, "---" .. line)
    elseif not line:find("^@") then
      table.insert(prose, line)
    end
  end
  add_prose(out, prose)
  add(out, "---%s", table.concat({ head, unpack(tags) }, "\n"))
  if not subject then return add(out, "") end
  if subject.__call then add(out, "---@overload fun(...: any): ...") end
  add(out, "local M = {}\n\n%s", table.concat(fields, "\n"))
  add_methods(out, name, subject)
end

---The types that these lines name, and those that they name in turn.
---@param lines string[]
local function add_types_of(lines)
  for name in table.concat(lines, "\n"):gmatch("cg%.[%w_.]*[%w_]") do
    if public.declarations[name] and not files["types/" .. name] then
      local out = {}
      files["types/" .. name] = out
      add_type(out, name)
      add_types_of(out)
    end
  end
end

local folder = arg[1] or error("Usage: cglua scripts/packaging/luacats.lua FOLDER", 0)
getmetatable(cg).__load_all()
for _, result_classes in pairs(public.RESULT_CLASSES) do
  for _, subject in ipairs(result_classes) do
    note_class(subject)
  end
end
local array = cg.array({ 0 })
for key, member in pairs(cg.np) do
  if type(member) == "function" and type(array[key]) == "function" then classes["cg.Array"][key] = member end
end
add_namespace("cg", cg)
for _, name in ipairs(text.sorted_keys(files)) do
  add_types_of(files[name])
end

cg.gfile.MakeDirs(folder .. "/types")
for name, lines in pairs(files) do
  local head = ("---@meta %s\n-- Written from the annotations of cglua %s.\n\n"):format(
    name == "cg" and name or "_",
    cg.VERSION
  )
  cg.with(
    cg.gfile.GFile(("%s/%s.lua"):format(folder, name), "w"),
    function(file) file:write(head .. table.concat(lines, "\n") .. "\n") end
  )
end
