-- Writes files into a C source, as a list that src/host/embedded.h declares.
local M = {}

---@param path string
---@return string
function M.read(path)
  local file = assert(io.open(path, "rb"))
  local contents = file:read("*a")
  file:close()
  return contents
end

local ESCAPES = {}
for byte = 0, 255 do
  ESCAPES[string.char(byte)] = ("\\%03o"):format(byte)
end

---@param path string
---@param list_name string
---@param files { name: string, contents: string }[]
function M.write(path, list_name, files)
  local lines = { '#include "host/embedded.h"\n', ("const cg_embedded_file %s[] = {"):format(list_name) }
  for _, file in ipairs(files) do
    local literal = file.contents:gsub("[^%w _]", ESCAPES)
    table.insert(lines, ('  {"%s", "%s", %d},'):format(file.name, literal, #file.contents))
  end
  local output = assert(io.open(path, "wb"))
  assert(output:write(table.concat(lines, "\n"), "\n  {0},\n};\n"))
  assert(output:close())
end

return M
