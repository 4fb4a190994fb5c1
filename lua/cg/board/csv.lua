-- Scalars as CSV.
local Run = require("cg.board.run")
local escape = require("cg.console.escape")

local M = {}

M.HEADER = "run,tag,step,wall_time,value\n"

---The fewest digits that give the number back.
---@param number number
---@return string
local function exactly(number)
  local text = ("%.16g"):format(number)
  if tonumber(text) ~= number then return ("%.17g"):format(number) end
  local shorter = #text > 15 and ("%.15g"):format(number) or text
  return tonumber(shorter) == number and shorter or text
end

---Gives the rows in pieces, since a write for each would take longer than making it.
---@param run_name string
---@param tag_name string
---@param points cg.board.Points
---@return fun(): string?
function M.pieces(run_name, tag_name, points)
  local ROWS = 1000
  local start, done = escape.cell(run_name) .. "," .. escape.cell(tag_name), 0
  return function()
    local rows = {}
    for k = done + 1, math.min(done + ROWS, #points.steps) do
      rows[k - done] = ("%s,%s,%s,%s\n"):format(
        start,
        Run.step_text(points, k),
        exactly(points.wall_times[k]),
        exactly(points.values[k])
      )
    end
    done = done + #rows
    return rows[1] and table.concat(rows)
  end
end

return M
