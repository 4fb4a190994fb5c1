-- What was typed at a prompt, kept in a file for each name. An entry is a line, and the lines after it that start
-- with a tab. Each is appended as it is made, so two processes lose nothing of each other's.
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local log = require("cg.core.log")
local native = require("cg.native")

local M = {}

local MOST_ENTRIES = 1000

---@class cg.console.History
---@field entries string[] Oldest first.
---@field path? string Nil if nothing is saved.
---@field lacks_break? boolean The file's last line has no end.

---@return string?
local function folder()
  local state, home = os.getenv("XDG_STATE_HOME") or "", os.getenv("HOME") or ""
  return state:find("^/") and state .. "/cglua" or home ~= "" and home .. "/.local/state/cglua" or nil
end

---@param path string
---@param mode string
---@param entries string[]
---@param before? string
local function write(path, mode, entries, before)
  local parent = ""
  for part in path:gmatch("[^/]*/") do
    parent = parent .. part
    if not native.stat(parent) then native.make_directory(parent, true) end
  end
  local lines = {}
  for k, entry in ipairs(entries) do
    lines[k] = entry:gsub("\n", "\n\t") .. "\n"
  end
  local file = errors.check_io("open", path, io.open(path, mode))
  file:write(before or "", table.concat(lines))
  errors.check_io("write", path, file:close())
end

---@param contents string
---@return string[]
local function parse(contents)
  local entries = {}
  contents = contents:gsub("^\239\187\191", ""):gsub("\r\n?", "\n"):gsub("%z", "")
  for line in escape.text(contents):gmatch("[^\n]+") do -- libedit's search stops at an entry that is no UTF-8
    if line:find("^\t") and entries[1] then
      entries[#entries] = entries[#entries] .. "\n" .. line:sub(2)
    elseif line:find("%S") then
      table.insert(entries, line)
    end
  end
  return entries
end

---@param name string
---@return cg.console.History
function M.open(name)
  local path = folder() and folder() .. "/" .. name .. "_history"
  local file = path and io.open(path, "rb")
  local contents = file and file:read("*a") or ""
  if file then file:close() end
  local all = parse(contents)
  local entries = table.move(all, math.max(1, #all - MOST_ENTRIES + 1), #all, 1, {})
  if path and #all > 2 * MOST_ENTRIES and pcall(write, path .. ".new", "wb", entries) then
    os.rename(path .. ".new", path)
  end
  return { entries = entries, path = path, lacks_break = contents:sub(-1):find("[^\n]") ~= nil }
end

---Adds an entry, unless it is blank or the same as the last.
---@param history cg.console.History
---@param text string
function M.add(history, text)
  local entry = text:match("%S.*%S") or text:match("%S")
  if not entry or entry == history.entries[#history.entries] then return end
  table.insert(history.entries, entry)
  if not history.path then return end
  local saved, err = pcall(write, history.path, "ab", { entry }, history.lacks_break and "\n" or "")
  history.lacks_break = false
  if saved then return end
  history.path = nil
  log.warn("the history is not saved: %s", errors.message_of(err))
end

return M
