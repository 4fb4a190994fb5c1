-- Finds the files of a data set, and downloads those that are absent.
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local log = require("cg.core.log")
local native = require("cg.native")
local settings = require("cg.core.settings")
local text = require("cg.core.text")

local M = {}

---Looks for a file under the names that downloading and unpacking leave: with or without ".gz", with a dot before
---"idx" as Windows' unzippers write it, in any case of letters, and inside a folder of the same name.
---@param folder string
---@param name string Such as "train-images-idx3-ubyte".
---@param depth? integer
---@return string? path
local function find(folder, name, depth)
  for _, entry in ipairs(gfile.IsDirectory(folder) and gfile.ListDirectory(folder) or {}) do
    if entry:lower():gsub("%.gz$", ""):gsub("%.idx", "-idx") == name then
      local path = folder .. "/" .. entry
      if not gfile.IsDirectory(path) then return path end
      local inner = not depth and find(path, name, 1)
      if inner then return inner end
    end
  end
end

---@param source cg.DataSource
---@param folder string
---@return table<string, string> paths By file name.
---@return string[] missing
local function find_all(source, folder)
  local paths, missing = {}, {}
  for _, name in ipairs(text.sorted_keys(source.digests)) do
    paths[name] = find(folder, name)
    missing[#missing + 1] = not paths[name] and name or nil
  end
  return paths, missing
end

---Only a whole, verified file ever gets its real name.
---@param url string
---@param path string
---@param digest string
local function download_checked(url, path, digest)
  local _, process = native.identity()
  local partial = ("%s.%d.part"):format(path, process)
  local update, finish = log.progress("Downloading " .. path:match("[^/]*$"))
  errors.finally(function() os.remove(partial) end, function()
    errors.finally(finish, native.download, url, partial, update)
    local read, result, found = pcall(native.read_idx, partial, true)
    if not read then
      local problem = result.message:gsub(("'" .. partial .. "'"):gsub("%p", "%%%0"), "the file", 1)
      errors.raise(result.code, "from %s, %s", url, problem)
    elseif found ~= digest then
      errors.raise(
        "DataLossError",
        "from %s, the file has the wrong digest: MD5 %s, not %s",
        url,
        found,
        digest
      )
    end
    gfile.Rename(partial, path, true)
  end)
end

---@param source cg.DataSource
---@param folder string
---@param name string
---@param source_url? string
---@return string path
local function download(source, folder, name, source_url)
  local path, failures = folder .. "/" .. name .. ".gz", {}
  for _, mirror in ipairs(source_url and { source_url } or source.mirrors) do
    local succeeded, err = pcall(function()
      gfile.MakeDirs(folder)
      download_checked(mirror:gsub("/*$", "/", 1) .. name .. ".gz", path, source.digests[name])
    end)
    if succeeded then return path end
    if not errors.is_error(err) or assert(err).code == "CancelledError" then error(err, 0) end
    table.insert(failures, errors.message_of(err))
  end
  error(
    errors.new("UnavailableError", ("cannot get '%s':\n  %s"):format(path, table.concat(failures, "\n  "))),
    0
  )
end

---The paths of the data set's files, by their usual names. Those that are absent are downloaded.
---@param source cg.DataSource
---@param folder? string Its folder in the data folder if left out.
---@param source_url? string A server to use instead of the usual mirrors.
---@return table<string, string>
function M.locate(source, folder, source_url)
  if folder == "" then
    errors.raise("ValueError", "the data folder's name is empty; use '.' for the current folder")
  end
  local elsewhere = folder and folder .. "/" .. source.name or source.system_folder
  folder = (folder or settings.data_folder() .. "/" .. source.name):gsub("(.)/+$", "%1")
  local paths, missing = find_all(source, folder)
  if #missing > 0 and elsewhere then
    local other_paths, other_missing = find_all(source, elsewhere)
    if #other_missing == 0 then return other_paths end
  end
  if #missing > 0 and settings.offline() then
    errors.raise(
      "NotFoundError",
      "%s is missing '%s/%s.gz'%s, and CGLUA_OFFLINE forbids downloading. Put the files there, gzipped or not",
      source.title,
      folder,
      missing[1],
      #missing > 1 and " (and " .. table.concat(missing, ", ", 2) .. ")" or ""
    )
  end
  for _, name in ipairs(missing) do
    paths[name] = download(source, folder, name, source_url)
  end
  return paths
end

return M
