-- The submissions in a folder: a Lua file for each student, or a folder with one.
local catalog = require("cg.cli.labs.catalog")
local errors = require("cg.core.errors")
local escape = require("cg.console.escape")
local file_bytes = require("cg.core.file_bytes")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

local MOST_BYTES = 2 ^ 24

---@class cg.lab.Submission
---@field name string
---@field path string

---@param name string
---@return boolean
local function is_lua(name) return name:lower():find("%.lua$") ~= nil end

---Whatever is not hidden counts, so that a student who handed in the wrong thing still gets a row.
---@param folder string
---@param is_own fun(path: string): boolean Tells the grader's own results.
---@return cg.lab.Submission[]
function M.list(folder, is_own)
  local names, found, uses = native.list_directory(folder), {}, {}
  table.sort(names)
  for _, name in ipairs(names) do
    local path = folder .. "/" .. name
    if not name:find("^%.") and name ~= "__MACOSX" and not is_own(path) then
      local short = is_lua(name) and name:sub(1, -5) or name
      uses[short] = (uses[short] or 0) + 1
      table.insert(found, { name = short, whole_name = name, path = path })
    end
  end
  for _, submission in ipairs(found) do
    submission.name = escape.text(uses[submission.name] > 1 and submission.whole_name or submission.name)
  end
  return found
end

---@param paths table<string, string> The Lua files in a student's folder.
---@return string inside The path of the one to check.
local function main_file(paths)
  local named, others = {}, {}
  for _, name in ipairs(text.sorted_keys(paths)) do
    table.insert(name:lower():match("[^/]*$") == catalog.WORK and named or others, name)
  end
  local candidates = paths[catalog.WORK] and { catalog.WORK } or named[1] and named or others
  if #candidates == 1 then return candidates[1] end
  local problem = candidates[1] and "it is unclear which file to check: " .. table.concat(candidates, ", ")
  return errors.raise("ValueError", "%s", problem or "the folder has no Lua file") --[[@as string]]
end

---The student's Lua files, with the main one as lab.lua. Raises with the reason if there is none.
---@param submission cg.lab.Submission
---@param lab cg.lab.Lab
---@return table<string, string>
function M.read(submission, lab)
  local paths = { [catalog.WORK] = submission.path }
  if native.stat(submission.path) == "directory" then
    local found = catalog.files_under(submission.path, function(path)
      local name = path:match("[^/]*$")
      return name == ""
        or is_lua(name) and (name == catalog.WORK or name == catalog.SOLUTION or not lab.files[name])
    end)
    local main = main_file(found)
    local beside = main:match("^(.*/)") or ""
    paths = {}
    for name, path in pairs(found) do
      if name:sub(1, #beside) == beside then paths[name:sub(#beside + 1)] = path end
    end
    paths[catalog.WORK] = found[main]
  elseif not is_lua(submission.path) then
    errors.raise("ValueError", "it is no .lua file and no folder")
  end
  local files, bytes = {}, 0
  for name, path in pairs(paths) do
    local _, size = native.stat(path)
    bytes = bytes + (size or 0)
    if bytes > MOST_BYTES then errors.raise("ValueError", "it is larger than %d MB", MOST_BYTES / 2 ^ 20) end
    files[name] = size == 0 and "" or file_bytes.read(path) -- a pipe or a device has no size, and no end
  end
  return files
end

return M
