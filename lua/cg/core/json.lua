-- JSON files.
local None = require("cg.core.none")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text_file = require("cg.core.text_file")

local M = {}

-- What the parser stumbles on, when people write JSON as they would write a program.
local ADVICE = {
  { "near '[%]}]'$", "a comma may not follow the last element" },
  { "near '[/#]'$", "JSON has no comments" },
  { "near '''$", "JSON has only double quotes" },
  { "near '\226\128[\156\157]'$", "JSON has only straight quotes" },
  { "near '[TFN]%a+'$", "JSON has true, false and null, in lower case" },
  { "^'[%]}]' expected near '[\"{%d]", "a comma may be missing" },
  { "^string or '}' expected near '%a", "a key needs double quotes" },
}

---The list or map in a file, with cg.None for null.
---@param path string
---@return table
function M.read(path)
  local contents = text_file.read(path, "JSON")
  if not contents:find("%S") then errors.raise("ValueError", "'%s' is empty", path) end
  local value, problem, line, column = native.parse_json(contents, None)
  if value then return value end
  for _, advice in ipairs(ADVICE) do
    if problem:find(advice[1]) then problem = problem .. "; " .. advice[2] end
  end
  error(
    errors.new(
      "ValueError",
      ("'%s', line %d, column %d: this is not valid JSON: %s"):format(path, line, column, problem)
    ),
    0
  )
end

return M
