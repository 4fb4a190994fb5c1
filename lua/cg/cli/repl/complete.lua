-- What Tab offers. It runs none of the user's code.
local cg = require("cg")
local commands = require("cg.cli.repl.commands")
local entries = require("cg.cli.help.entries")
local keywords = require("cg.console.keywords")
local members = require("cg.cli.help.members")
local native = require("cg.native")
local text = require("cg.core.text")
local tokens = require("cg.cli.repl.tokens")
local tree = require("cg.cli.repl.tree")

---@param typed string A path, up to the cursor.
---@return string[]
local function files(typed)
  local folder, start = typed:match("^(.-)([^/]*)$")
  local place, names = commands.path_of(folder), {}
  for _, name in ipairs(native.list_directory(place == "" and "." or place)) do
    if name:sub(1, #start) == start and (start ~= "" or not name:find("^%.")) and not name:find("%c") then
      local is_folder = native.stat(place .. name) == "directory"
      names[#names + 1] = is_folder and name .. "/" or name:find("%.lua$") and name or nil
    end
  end
  return names
end

---@param typed string A name in the graph, up to the cursor.
---@return string[]
local function scopes(typed)
  local branch, names = tree.branches(cg.get_default_graph())[typed:match("^(.*)/") or ""], {}
  for k, child in ipairs(branch and branch.children or {}) do
    names[k] = child.label .. (child.children[1] and "/" or "")
  end
  return names
end

---For each command whose argument is no Lua, what may follow the argument's last slash.
---@type table<string, fun(typed: string): string[]>
local ARGUMENTS = { load = files, graph = scopes, vars = scopes, reset = function() return { "all" } end }

---The path, such as `a.b[1]`, that ends with this token; nil if it starts with a call or the like.
---@param list cg.repl.Token[]
---@param k integer
---@return string?
local function path_ending_at(list, k)
  local path = ""
  while list[k] do
    local before = list[k - 1] or {}
    if list[k].kind == "]" and before.kind == "literal" and list[k - 2] and list[k - 2].kind == "[" then
      path, k = "[" .. before.text .. "]" .. path, k - 3
    elseif list[k].kind ~= "name" or before.kind == ":" then
      return nil
    elseif before.kind == "." then
      path, k = "." .. list[k].text .. path, k - 2
    else
      return list[k].text .. path
    end
  end
end

---@param object any
---@param separator string An object's methods are offered after a colon, and its fields after a dot.
---@return string[]
local function names_in(object, separator)
  local names, its_class = {}, members.class_of(object)
  for _, name in ipairs(entries.add_fields(its_class, members.names(object))) do
    local is_function = type(members.get(object, name)) == "function"
    local is_method = is_function
      and its_class ~= nil
      and not (type(object) == "table" and rawget(object, name))
    if separator == ":" and is_function or separator == "." and not is_method then
      table.insert(names, name)
    end
  end
  return names
end

---@param code string Up to the word that is being typed.
---@param scope cg.repl.Scope
---@return string[]
local function lua_names(code, scope)
  local list, is_open = tokens.split(code)
  if is_open then return {} end
  local separator = list[1] and list[#list].kind
  if separator == "." or separator == ":" then
    local path = path_ending_at(list, #list - 1)
    return path and names_in(members.resolve(path, scope), separator) or {}
  end
  local names = text.sorted_keys(keywords)
  for _, name in ipairs(scope:names()) do
    table.insert(names, name)
  end
  return names
end

---@param before string The text before the cursor.
---@param scope cg.repl.Scope
---@return string[] candidates Not all start with what is typed.
---@return integer start
return function(before, scope)
  local command_start = before:match("^%s*():%a*$")
  if command_start then return commands.NAMES, command_start end
  local command, argument = before:match("^%s*:(%a+)%s+(.*)")
  if ARGUMENTS[command] then return ARGUMENTS[command](argument), #before - #argument:match("[^/]*$") + 1 end
  local word, names = before:match("[%w_\128-\255]*$"), {}
  local code = (argument or before):sub(1, -#word - 1)
  local all = lua_names(code, scope)
  if command == "help" and code == "" or code:find("^%s*%?+%s*$") then entries.add_short_names(all) end
  for _, name in ipairs(all) do
    local is_shown = not name:find("^_") or word:find("^_")
    if is_shown and name:find("^" .. tokens.NAME .. "$") then table.insert(names, name) end
  end
  return names, #before - #word + 1
end
