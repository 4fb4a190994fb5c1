-- Marching squares: the curves on which a grid of values crosses a level.
local data = require("cg.plot.data")

local M = {}

---@class cg.plot.Field Three lists, row by row.
---@field rows integer
---@field columns integer
---@field x number[]
---@field y number[]
---@field z number[]

---@class cg.plot.Curve
---@field xs number[]
---@field ys number[]

---@class cg.plot.Crossings Where the level cuts the sides of cells, by a number for each side.
---@field x table<integer, number>
---@field y table<integer, number>
---@field next table<integer, integer> The side at which the curve leaves the cell that it enters here.
---@field starts integer[]

-- A cell's corners in order around it, as offsets of row and column. Side k runs from corner k to the next.
local DOWN, ACROSS = { 0, 0, 1, 1 }, { 0, 1, 1, 0 }

---@param found cg.plot.Crossings
---@param field cg.plot.Field
---@param level number
---@param nodes integer[] The corners' places in the field; 0 where there is no value.
---@param above boolean[]
---@param sides integer[]
local function cut_cell(found, field, level, nodes, above, sides)
  local z, exits, entries, sum = field.z, {}, {}, 0
  for k = 1, 4 do
    local following = k % 4 + 1
    sum = sum + (z[nodes[k]] or -math.huge) / 4
    if above[k] ~= above[following] then
      local inner, outer = nodes[above[k] and k or following], nodes[above[k] and following or k]
      local share = outer == 0 and 0 or data.fraction(level, z[inner], z[outer])
      outer = outer == 0 and inner or outer
      found.x[sides[k]] = field.x[inner] * (1 - share) + field.x[outer] * share
      found.y[sides[k]] = field.y[inner] * (1 - share) + field.y[outer] * share
      table.insert(above[k] and exits or entries, k)
    end
  end
  for _, exit in ipairs(exits) do
    -- At a saddle, the middle decides whether the two high corners are joined.
    local entry = entries[2] and (sum > level and exit % 4 + 1 or (exit + 2) % 4 + 1) or entries[1]
    found.next[sides[exit]] = sides[entry]
    table.insert(found.starts, sides[exit])
  end
end

---@param found cg.plot.Crossings
---@return cg.plot.Curve[]
local function joined(found)
  local curves, is_reached = {}, {}
  for _, side in ipairs(found.starts) do
    is_reached[found.next[side]] = true
  end
  for _, takes_loops in ipairs({ false, true }) do
    for _, start in ipairs(found.starts) do
      if found.next[start] and (takes_loops or not is_reached[start]) then
        local xs, ys, side = {}, {}, start
        while side do
          xs[#xs + 1], ys[#ys + 1] = found.x[side], found.y[side]
          local following = found.next[side]
          found.next[side] = nil
          side = following
        end
        table.insert(curves, { xs = xs, ys = ys })
      end
    end
  end
  return curves
end

---@param field cg.plot.Field
---@param level number
---@param closes boolean Whether to go on along the border and around missing values, to enclose all that is above the level.
---@param includes_level? boolean Whether a value at the level counts as above it.
---@return cg.plot.Curve[]
function M.curves(field, level, closes, includes_level)
  local rows, columns, z = field.rows, field.columns, field.z
  -- The nodes, with a ring of missing ones around them.
  local stride, places, is_above = columns + 2, {}, {}
  for row = 0, rows + 1 do
    for column = 0, columns + 1 do
      local place = row >= 1
        and row <= rows
        and column >= 1
        and column <= columns
        and (row - 1) * columns + column
      local is_known = place and data.is_finite(z[place])
      places[row * stride + column] = is_known and place or 0
      is_above[row * stride + column] = is_known
        and (z[place] > level or includes_level == true and z[place] == level)
    end
  end
  local found, nodes, above = { x = {}, y = {}, next = {}, starts = {} }, {}, {}
  for at = 0, rows * stride + columns do
    local first = is_above[at]
    if first ~= is_above[at + 1] or first ~= is_above[at + stride] or first ~= is_above[at + stride + 1] then
      for k = 1, 4 do
        local corner = at + DOWN[k] * stride + ACROSS[k]
        nodes[k], above[k] = places[corner], is_above[corner]
      end
      if closes or math.min(unpack(nodes)) > 0 then
        cut_cell(
          found,
          field,
          level,
          nodes,
          above,
          { 2 * at, 2 * (at + 1) + 1, 2 * (at + stride), 2 * at + 1 }
        )
      end
    end
  end
  return joined(found)
end

return M
