-- What the stack held when an error was raised. A report is written after the stack has been unwound.
local M = {}

local MOST_LEVELS = 200

---How the name of each of the library's chunks starts.
M.LIBRARY_SOURCE = debug.getinfo(1, "S").source:gsub("core/frames%.lua$", "")

---The values that the user's innermost frame could see.
---@class cg.Visible
---@field named table<string, { value: any }> Its locals and upvalues.
---@field globals table
---@field unnamed any[] The operands and arguments of the line, as far as they are still on the stack.
---@field callee? debuginfo What it was calling, under the name that it used.
---@field body? function A function of the user's that the library was calling, and that has left no frame.

---@class cg.Stack
---@field all debuginfo[] Innermost first.
---@field users debuginfo[] Those of `all` that are outside the library.
---@field is_full? boolean It has overflowed.
---@field visible? cg.Visible Left out if a `pcall` will catch the error, so that it keeps nothing alive.

---@param source string
---@return boolean
function M.is_library(source) return source:sub(1, #M.LIBRARY_SOURCE) == M.LIBRARY_SOURCE end

---@param frame debuginfo
---@return boolean
local function is_users(frame) return frame.currentline > 0 and not M.is_library(frame.source) end

---@param all debuginfo[]
---@return debuginfo[]
function M.users_among(all)
  local users = {}
  for _, frame in ipairs(all) do
    users[#users + 1] = is_users(frame) and frame or nil
  end
  return users
end

---The "file:line" of each of the user's calls that are running, innermost first.
---@return string[]
function M.user_lines()
  local places = {}
  for level = 2, MOST_LEVELS do
    local frame = debug.getinfo(level, "Sl")
    if not frame then break end
    places[#places + 1] = is_users(frame) and M.place(frame) or nil
  end
  return places
end

---@param level integer As the caller counts.
---@param visible cg.Visible
---@param with_names boolean
local function read_locals(level, visible, with_names)
  for k = 1, math.huge do
    local name, value = debug.getlocal(level + 1, k)
    if not name then break end
    if name:find("^%(") then
      visible.unnamed[#visible.unnamed + 1] = value
    elseif with_names then
      visible.named[name] = { value = value }
    end
  end
end

---@param level integer As the caller counts.
---@return function?
local function users_body(level)
  local scope = { named = {}, unnamed = {}, globals = _G }
  read_locals(level + 1, scope, true)
  local body = scope.named.body and scope.named.body.value
  local info = type(body) == "function" and debug.getinfo(body, "S")
  return info and info.what == "Lua" and not M.is_library(info.source) and body or nil
end

---@param first integer The innermost level, as the caller counts.
---@param own integer The level of the user's innermost frame.
---@return cg.Visible
local function visible_from(first, own)
  first, own = first + 1, own + 1
  local fn = debug.getinfo(own, "f").func
  local visible = { named = {}, unnamed = {}, globals = getfenv(fn) }
  for k = 1, debug.getinfo(fn, "u").nups do
    local name, value = debug.getupvalue(fn, k)
    visible.named[name] = { value = value }
  end
  visible.callee = own > first and debug.getinfo(own - 1, "Snf") or nil
  if visible.callee and visible.callee.what == "C" then read_locals(own - 1, visible, false) end
  read_locals(own, visible, true)
  for level = first + 1, own - 1 do
    if debug.getinfo(level - 1, "f").func == xpcall then visible.body = visible.body or users_body(level) end
  end
  return visible
end

---@param first integer The innermost level to take, as the caller counts.
---@return cg.Stack
function M.capture(first)
  local stack, own, is_caught = { all = {}, users = {} }, nil, false
  for level = first + 1, first + MOST_LEVELS do
    local frame = debug.getinfo(level, "Slnf")
    if not frame then break end
    is_caught, frame.func = is_caught or (own ~= nil and frame.func == pcall), nil
    table.insert(stack.all, frame)
    if is_users(frame) then
      table.insert(stack.users, frame)
      own = own or level
    end
  end
  stack.visible = own and not is_caught and visible_from(first + 1, own) or nil
  return stack
end

---@param frame debuginfo
---@return string "file:line", as in a node's `defined_at`.
function M.place(frame) return (frame.source:match("^@(.*)") or frame.short_src) .. ":" .. frame.currentline end

return M
