-- Scalars as CSV.
local errors = require("cg.core.errors")

local M = {}

M.HEADER = "run,tag,step,wall_time,value\n"

---A spreadsheet takes some text for a formula, unless an apostrophe comes first.
---@param text string
---@return string
local function field(text)
  local guarded = text:find("^[%s]*[=+@-]") or text:find("^[\t\r\n]")
  text = guarded and "'" .. text or text
  return text:find('[,;"\t\r\n]') and '"' .. text:gsub('"', '""') .. '"' or text
end

---The fewest digits that give the number back.
---@param number number
---@return string
local function exactly(number)
  local text = ("%.15g"):format(number)
  if tonumber(text) == number or number ~= number then return text end
  text = ("%.16g"):format(number)
  return tonumber(text) == number and text or ("%.17g"):format(number)
end

---@param file file*
---@param run_name string
---@param tag_name string
---@param points cg.board.Points
function M.write(file, run_name, tag_name, points)
  local start = field(run_name) .. "," .. field(tag_name)
  for k, step in ipairs(points.steps) do
    local line = ("%s,%d,%s,%s\n"):format(
      start,
      step,
      exactly(points.wall_times[k]),
      exactly(points.values[k])
    )
    errors.check_io("write to", "the output", file:write(line))
  end
end
jit.off(M.write) -- a compiled write that fails is tried again

return M
