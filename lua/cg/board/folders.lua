-- Finds the event files under a log folder. As for TensorBoard, their names contain "tfevents", each folder that has
-- one is a run, and a run's files are read in the order of their names.
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local native = require("cg.native")

local M = {}

---@alias cg.board.Folder { name: string, paths: string[] }
---@alias cg.board.Notice { run: string, text: string }

---@param folder string
---@param name string
---@return string
local function joined(folder, name) return folder:gsub("/$", "") .. "/" .. name end

---@param place { path: string, name: string, above: table<string, boolean> }
---@param pending table[] Gets the folders in it.
---@return string[] paths Its event files.
local function look_in(place, pending)
  local real_path, paths = native.real_path(place.path), {}
  if place.above[real_path] then return paths end -- a link leads in a circle
  local above = setmetatable({ [real_path] = true }, { __index = place.above })
  for _, entry in ipairs(native.list_directory(place.path)) do
    local path = joined(place.path, entry)
    local _, kind = pcall(native.stat, path)
    if kind == "directory" then
      table.insert(
        pending,
        { path = path, name = place.name == "." and entry or joined(place.name, entry), above = above }
      )
    elseif kind == "file" and entry:find("tfevents", 1, true) then
      table.insert(paths, path)
    end
  end
  table.sort(paths)
  return paths
end

---@param logdir string A folder, or one event file.
---@return cg.board.Folder[] folders Sorted by name.
---@return cg.board.Notice[] notices About what could not be looked at.
function M.find(logdir)
  if select(2, pcall(native.stat, logdir)) == "file" then
    return { { name = ".", paths = { logdir } } }, {}
  end
  local folders, notices, pending = {}, {}, { { path = logdir, name = ".", above = {} } }
  for _, place in ipairs(pending) do
    local succeeded, paths = pcall(look_in, place, pending) ---@cast paths any
    if succeeded and paths[1] then
      table.insert(folders, { name = escape.text(place.name), paths = paths })
    elseif not succeeded and (paths.code ~= "NotFoundError" or place.name == ".") then
      local text = paths.code == "NotFoundError" and ("there is no folder '%s' yet"):format(logdir)
      table.insert(
        notices,
        { run = escape.text(place.name), text = escape.text(text or errors.message_of(paths)) }
      )
    end
  end
  table.sort(folders, function(a, b) return a.name < b.name end)
  return folders, notices
end

return M
