-- cg.gfile: files and folders, under TensorFlow's names. Paths are taken literally, and each failure is an error
-- with the path and the reason.
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

---@param filename string
---@return boolean
function M.Exists(filename) return native.stat(filename) ~= nil end

---@param dirname string
---@return boolean
function M.IsDirectory(dirname) return native.stat(dirname) == "directory" end

---A table with `length` in bytes, `mtime_nsec` and `is_directory`.
---@param filename string
---@return { length: integer, mtime_nsec: number, is_directory: boolean }
function M.Stat(filename)
  local kind, length, seconds = native.stat(filename)
  if not kind then errors.raise("NotFoundError", "there is no file '%s'", filename) end
  return { length = length, mtime_nsec = seconds * 1e9, is_directory = kind == "directory" }
end

---The names in a folder, sorted.
---@param dirname string
---@return string[]
function M.ListDirectory(dirname)
  local names = native.list_directory(dirname)
  table.sort(names)
  return names
end

---Makes a folder, unless it exists. Its parent must.
---@param dirname string
function M.MkDir(dirname) native.make_directory(dirname) end

---Makes a folder and any missing parents.
---@param dirname string
function M.MakeDirs(dirname)
  if M.IsDirectory(dirname) then return end
  for last in dirname:gmatch("[^/]()/") do
    native.make_directory(dirname:sub(1, last - 1))
  end
  native.make_directory(dirname)
end

---Deletes a file.
---@param filename string
function M.Remove(filename)
  if native.stat(filename, true) == "directory" then
    errors.raise("FailedPreconditionError", "'%s' is a folder; use cg.gfile.DeleteRecursively", filename)
  end
  errors.check_io("remove", filename, os.remove(filename))
end

---Deletes a folder and all that is in it. Links are removed, not followed.
---@param dirname string
function M.DeleteRecursively(dirname)
  dirname = dirname:gsub("(.)/+$", "%1") -- with a slash at its end, a link would be followed
  for _, name in ipairs(native.stat(dirname, true) == "directory" and native.list_directory(dirname) or {}) do
    M.DeleteRecursively(dirname .. "/" .. name)
  end
  errors.check_io("remove", dirname, os.remove(dirname))
end

---@param source string
---@param target string
---@param overwrite? boolean
local function check_move(source, target, overwrite)
  M.Stat(source)
  if M.Exists(target) and not overwrite then
    errors.raise("AlreadyExistsError", "'%s' exists; give { overwrite = true } to replace it", target)
  end
end

---@param oldname string
---@param newname string
---@param overwrite? boolean
function M.Rename(oldname, newname, overwrite)
  check_move(oldname, newname, overwrite)
  errors.check_io("rename '" .. oldname .. "' to", newname, os.rename(oldname, newname))
end

---Copies a file.
---@param oldpath string
---@param newpath string
---@param overwrite? boolean
function M.Copy(oldpath, newpath, overwrite)
  check_move(oldpath, newpath, overwrite)
  local _, process = native.identity()
  local partial = ("%s.%d.part"):format(newpath, process) -- so that a failure leaves the target as it was
  local source = errors.check_io("read", oldpath, io.open(oldpath, "rb"))
  local target ---@type any
  errors.finally(function()
    source:close()
    if io.type(target) == "file" then target:close() end
    os.remove(partial)
  end, function()
    target = errors.check_io("write to", newpath, io.open(partial, "wb"))
    for chunk in function() return errors.check_io("read", oldpath, source:read(2 ^ 20)) end do
      errors.check_io("write to", newpath, target:write(chunk))
    end
    errors.check_io("write to", newpath, target:close())
    errors.check_io("write to", newpath, os.rename(partial, newpath))
  end)
end
jit.off(M.Copy, true) -- compiled code would repeat a failed write

---@param glob string One part of a path.
---@return string pattern
local function as_pattern(glob)
  local pattern, at = { "^" }, 1
  while at <= #glob do
    local character, negation, members = glob:sub(at, at), glob:match("^%[([!^]?)(.[^%]]*)%]", at)
    local piece = character == "*" and ".*" or character == "?" and "[^\128-\191][\128-\191]*"
    if members then
      piece, at =
        "[" .. (negation ~= "" and "^" or "") .. members:gsub("[%%%]^]", "%%%0") .. "]",
        at + #negation + #members + 1
    elseif character == "\\" and at < #glob then
      character, at = glob:sub(at + 1, at + 1), at + 1
    end
    table.insert(pattern, piece or (character:gsub("%p", "%%%0")))
    at = at + 1
  end
  return table.concat(pattern) .. "$"
end

---The paths that match a pattern with `*`, `?` and `[a-z]`, sorted. A part that exists as written is no pattern.
---@param filename string
---@return string[]
function M.Glob(filename)
  local paths = { filename:match("^/?") }
  for part, slash in filename:gmatch("([^/]+)(/?)") do
    local matches, pattern = {}, as_pattern(part)
    for _, folder in ipairs(paths) do
      local is_literal = M.Exists(folder .. part)
      for _, name in ipairs(is_literal and { part } or M.ListDirectory(folder == "" and "." or folder)) do
        if (is_literal or name:find(pattern)) and (slash == "" or M.IsDirectory(folder .. name)) then
          table.insert(matches, folder .. name .. slash)
        end
      end
    end
    paths = matches
  end
  return filename == "" and {} or paths
end

return M
