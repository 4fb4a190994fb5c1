-- NumPy's binary files: .npy for one Array, and .npz for several. A failed save leaves the old file as it was.
local build = require("cg.core.build")
local bytes = require("cg.core.file_bytes")
local errors = require("cg.core.errors")
local headers = require("cg.np.npy.header")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local reading = require("cg.np.npy.reading")
local text = require("cg.core.text")
local writing = require("cg.np.npy.writing")

local M = {}

local MOST_MEMBERS = 65535 -- minizip writes a wrong count for more

---@param path string
---@param members table<string, cg.Array>
---@return table<string, cg.Array>
local function decode_archive(path, members)
  local arrays, names = {}, {}
  for k, member in ipairs(text.sorted_keys(members)) do
    if not member:find("%.npy$") then
      errors.raise("DataLossError", "'%s' is a ZIP archive, but no .npz file: it holds '%s'", path, member)
    end
    names[k] = member:sub(1, -5)
    arrays[names[k]] = reading.decode_member(members[member], ("'%s' in '%s'"):format(member, path))
    members[member] = nil
  end
  return setmetatable(arrays, {
    __index = function(_, name)
      if name == "files" then return names end
      errors.raise(
        "KeyError",
        "'%s' has no array '%s'; it has: %s",
        path,
        tostring(name),
        table.concat(names, ", ")
      )
    end,
  })
end

---Reads an .npy file as an Array, or an .npz file as a table of Arrays by name, whose `files` lists the names.
---A type that Arrays lack, such as float16, becomes the next wider one.
---
---    local path = "example.npy"
---    cg.np.save(path, cg.np.arange(3))
---    print(cg.np.load(path)) --> [0 1 2]
---    os.remove(path)
---@param file string
---@return any
function M.load(file)
  local kind, size = native.stat(file)
  local is_large = kind == "file" and size > headers.HEAD_SIZE -- a pipe, whose size is 0, can be read only once
  local contents = is_large and bytes.read_start(file, headers.HEAD_SIZE) or bytes.read(file)
  if contents:find("^PK\3\4") or contents:find("^PK\5\6%z+$") then
    return decode_archive(file, native.read_archive(file))
  end
  return is_large and reading.read(file, contents, size) or reading.decode(contents, "'" .. file .. "'")
end

---@param path string
---@param extension string
---@return string
local function with_extension(path, extension)
  if path == "" or path:find("/$") then errors.raise("ValueError", "'%s' is not the name of a file", path) end
  return path:sub(-#extension) == extension and path or path .. extension
end

---Writes an Array to an .npy file. The name gets that ending unless it has it.
---@param file string
---@param arr cg.ArrayLike
function M.save(file, arr)
  native.replace_file(with_extension(file, ".npy"), writing.parts(kernels.operand(arr)))
end

---@param compress boolean
---@param file any
---@param ... any
local function save_archive(compress, file, ...)
  if type(file) ~= "string" then
    errors.raise("TypeError", "the first argument must be the name of the file, not %s", text.describe(file))
  end
  local values, count, arrays = { ... }, select("#", ...), {}
  local last = values[count]
  if build.is_list(last) and last[1] == nil then
    count = count - 1
    for name, value in pairs(last) do
      if type(name) ~= "string" then
        errors.raise("TypeError", "a name must be a string, not %s", text.describe(name))
      end
      arrays[name] = value
    end
  end
  for k = 1, count do
    local name = "arr_" .. k - 1
    if values[k] == nil then errors.raise("TypeError", "argument %d is nil, not an Array", k + 1) end
    if arrays[name] ~= nil then
      errors.raise("ValueError", "'%s' is given twice, by position and by name", name)
    end
    arrays[name] = values[k]
  end
  local members = {}
  for k, name in ipairs(text.sorted_keys(arrays)) do
    local _, is_utf8 = native.convert_text(name, "UTF-8", "UTF-32LE")
    if not is_utf8 or #name > 1000 then
      errors.raise("ValueError", "a name must be UTF-8 of at most 1000 bytes")
    end
    members[k] = { name .. ".npy", writing.parts(kernels.operand(arrays[name])) }
  end
  if #members > MOST_MEMBERS then
    errors.raise(
      "ValueError",
      "an .npz file can be written with at most %d Arrays, not %d",
      MOST_MEMBERS,
      #members
    )
  end
  native.write_archive(with_extension(file, ".npz"), members, compress)
end

---Writes several Arrays to an .npz file. The name gets that ending unless it has it.
---
---    local path = "example.npz"
---    cg.np.savez(path, { w = cg.np.ones({ 2 }), b = cg.np.zeros({ 1 }) })
---    print(cg.np.load(path).w) --> [1. 1.]
---    os.remove(path)
---@param file string
---@param ... any Arrays, which are named arr_0, arr_1 and so on, and last a table of Arrays by name.
function M.savez(file, ...) save_archive(false, file, ...) end

---As `savez`, but compressed.
---@param file string
---@param ... any
function M.savez_compressed(file, ...) save_archive(true, file, ...) end

return M
