-- Reads the LuaCATS comments above the named functions and the classes of a Lua file.
local M = {}

---@class annotations.Parameter
---@field name string
---@field optional boolean
---@field type string
---@field description string

---@class annotations.Function
---@field name string As written after `function`, such as "M.add" or "Session:run".
---@field line integer
---@field text string[] The lines of the comment that are no tags.
---@field parameters annotations.Parameter[]
---@field returns string[]
---@field fields annotations.Parameter[] Of a class.

---Splits "TYPE description". A type has spaces only inside brackets, or after the colon of a function type.
---@param text string
---@return string type
---@return string description
function M.split_type(text)
  local depth = 0
  for at = 1, #text do
    local character = text:sub(at, at)
    depth = depth + (character:find("[<({]") and 1 or character:find("[>)}]") and -1 or 0)
    if character == " " and depth == 0 and not text:sub(at - 1, at - 1):find("[:,]") then
      return text:sub(1, at - 1), text:sub(at + 1)
    end
  end
  return text, ""
end

---@param comment string[]
---@param name string
---@param line integer
---@return annotations.Function
local function parse_comment(comment, name, line)
  local found = { name = name, line = line, text = {}, parameters = {}, returns = {}, fields = {} }
  for _, text in ipairs(comment) do
    local tag, parameter, mark, rest = text:match("^@(%a+) ([%w_.]+)(%??) (.*)")
    if tag == "param" or tag == "field" then
      local kind, description = M.split_type(rest)
      table.insert(
        tag == "param" and found.parameters or found.fields,
        { name = parameter, optional = mark == "?", type = kind, description = description }
      )
    elseif text:find("^@return ") then
      table.insert(found.returns, text:sub(9))
    elseif not text:find("^@") then
      table.insert(found.text, text)
    end
  end
  return found
end

---@param found annotations.Function
---@param declared string The text between the function's parentheses.
---@param path string
local function check_names(found, declared, path)
  local annotated = {}
  for k, parameter in ipairs(found.parameters) do
    annotated[k] = parameter.name
  end
  if table.concat(annotated, ",") ~= declared:gsub("%s", "") then
    error(
      ("%s:%d: the @param lines of %s do not match its parameters"):format(path, found.line, found.name),
      0
    )
  end
end

---The functions declared at the top level as `function A.b(...)` or `function A:b(...)`, less those that take
---their parameters from a `@type`.
---@param source string
---@param path string For messages.
---@return annotations.Function[]
function M.functions(source, path)
  local functions, comment, number = {}, {}, 0
  for at, line in (source .. "\n"):gmatch("()(.-)\n") do
    number = number + 1
    local name = line:match("^function ([%w_]+[.:][%w_]+)%(")
    if name and not (comment[#comment] or ""):find("^@type ") then
      local found = parse_comment(comment, name, number)
      check_names(found, source:match("%((.-)%)", tonumber(at)), path)
      table.insert(functions, found)
    end
    if line:find("^%-%-%-") then
      table.insert(comment, line:sub(4))
    else
      comment = {}
    end
  end
  return functions
end

---The classes named cg.NAME, by that name.
---@param source string
---@return table<string, annotations.Function>
function M.classes(source)
  local classes, comment = {}, {}
  for line in (source .. "\n"):gmatch("(.-)\n") do
    if line:find("^%-%-%-") then
      table.insert(comment, line:sub(4))
    else
      local name = ("\n" .. table.concat(comment, "\n")):match("\n@class cg%.(%w+)")
      if name then classes[name] = parse_comment(comment, name, 0) end
      comment = {}
    end
  end
  return classes
end

---Adds the comments that declare classes and aliases, without their dashes. A class may be declared in several files.
---@param source string
---@param declarations table<string, string[]> By full name.
function M.add_declarations(source, declarations)
  local prose, lines = {}, nil
  for line in (source .. "\n"):gmatch("(.-)\n") do
    local comment = line:match("^%-%-%-(.*)")
    local name = comment and (comment:match("^@class ([%w_.]+)") or comment:match("^@alias ([%w_.]+)"))
    if name then
      lines = declarations[name] or {}
      declarations[name], prose = table.move(prose, 1, #prose, #lines + 1, lines), {}
    end
    if comment then
      table.insert(lines or prose, comment)
    else
      prose, lines = {}, nil
    end
  end
end

return M
