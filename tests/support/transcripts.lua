-- Compares the text that the manual shows with what was printed. Spacing and empty lines do not count.
local M = {}

function M.words(text) return (text:gsub("%s+", " "):gsub("^ ", ""):gsub(" $", "")) end

function M.lines_of(text)
  local lines = {}
  for line in text:gmatch("[^\n]+") do
    table.insert(lines, M.words(line))
  end
  return lines
end

local FRACTION = "%d+%.%d+"

local function is_alike(shown, printed)
  if shown:gsub(FRACTION, "\0") ~= printed:gsub(FRACTION, "\0") then return false end
  local next_printed = printed:gmatch(FRACTION)
  for figure in shown:gmatch(FRACTION) do
    if math.abs(next_printed() - figure) > 0.02 * figure then return false end
  end
  return true
end

local function fits(shown, printed, i, j)
  if shown[i] == "..." then
    for rest = j, #printed + 1 do
      if fits(shown, printed, i + 1, rest) then return true end
    end
    return false
  end
  if not (shown[i] and printed[j]) then return shown[i] == printed[j] end
  return is_alike(shown[i], printed[j]) and fits(shown, printed, i + 1, j + 1)
end

-- Whether the lines agree in order. A shown line "..." stands for any lines, and a fraction may be off by 2%.
function M.fits(shown, printed) return fits(M.lines_of(shown), M.lines_of(printed), 1, 1) end

-- Without numbers, their units, and the bars of a curve.
local function without_figures(line)
  return (line:gsub("%d[%d.e-]*", "0"):gsub("0 [\194\181nmkM]*[sB]%f[%W]", "0"):gsub("\226\150.", ""))
end

-- Whether each shown line is printed somewhere, with any figures.
function M.has_each_line(shown, printed)
  local seen = { ["..."] = true }
  for _, line in ipairs(M.lines_of(printed)) do
    seen[without_figures(line)] = true
  end
  for _, line in ipairs(M.lines_of(shown)) do
    if not seen[without_figures(line)] then return false end
  end
  return true
end

return M
