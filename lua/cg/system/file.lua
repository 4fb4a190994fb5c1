-- cg.gfile.GFile
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local file_bytes = require("cg.core.file_bytes")
local gfile = require("cg.system.gfile")
local native = require("cg.native")

---An open file. Each write goes to the system at once, so a failure is raised by the call that met it, and
---nothing is lost if the file is never closed.
---@class cg.GFile
---@field name string
---@field mode string
---@field _file? file*
local GFile = class.new("GFile")

---@param name string
---@param mode? string "r" (the default), "w" or "a", perhaps with "+" or "b".
function GFile:init(name, mode)
  self.name, self.mode = name, mode or "r"
  api.one_of("mode", (self.mode:gsub("b", "")), { "r", "w", "a", "r+", "w+", "a+" })
  if gfile.IsDirectory(name) then
    errors.raise("FailedPreconditionError", "'%s' is a folder, not a file", name)
  end
  self._file = errors.check_io("open", name, io.open(name, self.mode))
end

---@return file*
function GFile:_open()
  if not self._file then errors.raise("FailedPreconditionError", "the file '%s' is closed", self.name) end
  return self._file
end

---The next `n` bytes, or all the rest; "" at the end.
---@param n? integer
---@return string
function GFile:read(n)
  local is_partial = n and n >= 0 and n < 2 ^ 31 - 256
  local file, size = self:_open(), not is_partial and select(2, native.stat(self.name))
  if size and size - (file:seek() or 0) > file_bytes.LONGEST_STRING then
    errors.raise("ResourceExhaustedError", "'%s' has 2 GB or more, which is too much to read", self.name)
  end
  return errors.check_io("read", self.name, file:read(is_partial and n or "*a")) or ""
end

---The next line, with its line break; "" at the end.
---@return string
function GFile:readline() return errors.check_io("read", self.name, self:_open():read("*L")) or "" end

---The remaining lines, with their line breaks.
---@return string[]
function GFile:readlines()
  local lines = {}
  for line in self:read():gmatch("[^\n]*\n?") do
    lines[#lines + 1] = line ~= "" and line or nil
  end
  return lines
end

---@param file_content string
function GFile:write(file_content)
  errors.check_io("write to", self.name, self:_open():write(file_content))
  self:flush()
end

function GFile:flush() errors.check_io("write to", self.name, self:_open():flush()) end

---@param offset integer
---@param whence? integer 0 counts from the start (the default), 1 from here, 2 from the end.
function GFile:seek(offset, whence)
  local origin = ({ "set", "cur", "end" })[api.one_of("whence", whence or 0, { 0, 1, 2 }) + 1]
  errors.check_io("seek in", self.name, self:_open():seek(origin, offset))
end

---@return integer
function GFile:tell() return errors.check_io("seek in", self.name, self:_open():seek()) end

---@return integer
function GFile:size() return gfile.Stat(self.name).length end

function GFile:close()
  local file = self._file
  self._file = nil
  if file then errors.check_io("close", self.name, file:close()) end
end

-- Compiled code repeats a failed write or flush, and reports only the second try, which has nothing left to write.
jit.off(GFile.write)
jit.off(GFile.flush)

return api.publish(GFile)
