-- Finds labs: those inside the program, and folders. A lab is read whole, as a map from paths to contents.
local arguments = require("cg.cli.arguments")
local file_bytes = require("cg.core.file_bytes")
local gfile = require("cg.system.gfile")
local host = require("cg.host")
local native = require("cg.native")
local text = require("cg.core.text")

local M = { HANDOUT = "README.md", SOLUTION = "solution.lua", SPEC = "lab_spec.lua", WORK = "lab.lua" }

---@class cg.lab.Lab
---@field name string
---@field folder? string Unless it is built in.
---@field files table<string, string>

---The files under a folder, without hidden ones.
---@param folder string
---@param is_wanted fun(path: string): boolean Asked of folders too, whose paths end with a slash.
---@return table<string, string> paths By their paths inside the folder.
function M.files_under(folder, is_wanted)
  local DEEPEST = 8
  local found, pending = {}, { "" }
  for _, inside in ipairs(pending) do
    for _, name in ipairs(native.list_directory(folder .. "/" .. inside)) do
      local path = folder .. "/" .. inside .. name
      local kind = not name:find("^%.") and name ~= "__MACOSX" and native.stat(path)
      if
        kind == "directory"
        and is_wanted(inside .. name .. "/")
        and select(2, inside:gsub("/", "")) < DEEPEST
      then
        table.insert(pending, inside .. name .. "/")
      elseif kind == "file" and is_wanted(inside .. name) then
        found[inside .. name] = path
      end
    end
  end
  return found
end

---@param folder string
---@return boolean
function M.is_lab(folder) return native.stat(folder .. "/" .. M.SPEC) == "file" end

---What running a lab leaves in `logs` is no part of it.
---@param folder string
---@return cg.lab.Lab
local function read_folder(folder)
  local files = M.files_under(folder, function(path) return path ~= "logs/" end)
  for name, path in pairs(files) do
    files[name] = file_bytes.read(path)
  end
  return {
    name = native.real_path(folder):match("[^/]*$"),
    folder = folder:gsub("(.)/+$", "%1"),
    files = files,
  }
end

---@return cg.lab.Lab[]
function M.built_in()
  local by_name, labs = {}, {}
  for path, contents in pairs(host.lab_files()) do
    local name, inside = path:match("^([^/]+)/(.+)")
    by_name[name] = by_name[name] or { name = name, files = {} }
    by_name[name].files[inside] = contents
  end
  for k, name in ipairs(text.sorted_keys(by_name)) do
    labs[k] = by_name[name]
  end
  return labs
end

---@param folder string A lab, or a folder of labs.
---@return cg.lab.Lab[]
function M.under(folder)
  if M.is_lab(folder) then return { read_folder(folder) } end
  if native.stat(folder) ~= "directory" then arguments.refuse("there is no folder '%s'", folder) end
  local names, labs = native.list_directory(folder), {}
  table.sort(names)
  for _, name in ipairs(names) do
    labs[#labs + 1] = M.is_lab(folder .. "/" .. name) and read_folder(folder .. "/" .. name) or nil
  end
  return labs
end

---The built-in lab with that name, number, or name without the number.
---@param word string
---@return cg.lab.Lab?
function M.named(word)
  for _, lab in ipairs(M.built_in()) do
    local number, rest = lab.name:match("^(%d+)_(.*)")
    if word == lab.name or word == rest or tonumber(word:match("^%d+$")) == tonumber(number) then
      return lab
    end
  end
end

---A word with a slash is always a folder. Without one, a built-in lab comes first, since a student's copy has its name.
---@param word string
---@return cg.lab.Lab
function M.find(word)
  local lab = M.named(word) or M.is_lab(word) and read_folder(word)
  if lab then return lab end
  if native.stat(word) == "directory" then arguments.refuse("'%s' is no lab: it has no %s", word, M.SPEC) end
  local names = {}
  for _, each in ipairs(M.built_in()) do
    table.insert(names, each.name)
    table.insert(names, each.name:match("_(.*)"))
  end
  return arguments.refuse(
    "there is no lab '%s'%s\ncglua lab list shows them",
    word,
    text.suggestion(word, names)
  ) --[[@as any]]
end

---What a student gets: all but the solution, and `work` as lab.lua.
---@param lab cg.lab.Lab
---@param work? string
---@return table<string, string>
function M.for_student(lab, work)
  local files = {}
  for name, contents in pairs(lab.files) do
    files[name] = not name:find("^solution%f[^%a]") and contents or nil
  end
  files[M.WORK] = work
  return files
end

---@param folder string
---@param files table<string, string>
function M.write(folder, files)
  gfile.MakeDirs(folder)
  for _, name in ipairs(text.sorted_keys(files)) do
    gfile.MakeDirs((folder .. "/" .. name):match("^(.*)/"))
    native.replace_file(folder .. "/" .. name, files[name])
  end
end

return M
