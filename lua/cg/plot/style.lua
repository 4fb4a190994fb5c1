-- Markers, dashes, and format strings such as "ro--".
local api = require("cg.core.api")
local colors = require("cg.plot.colors")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@class cg.plot.Marker
---@field outline number[] A path around the origin, for a size of 1.
---@field radius? number Of a circle.
---@field is_open? boolean Lines, rather than an area.

---@param corners integer
---@param radius number
---@param turn? number In degrees, from a corner at the top.
---@param inner_radius? number For every second corner.
---@return cg.plot.Marker
local function regular(corners, radius, turn, inner_radius)
  local outline = {}
  for k = 1, corners do
    local angle, reach =
      math.rad((turn or 0) + (k - 1) * 360 / corners), k % 2 == 0 and inner_radius or radius
    outline[2 * k - 1], outline[2 * k] = reach * math.sin(angle), -reach * math.cos(angle)
  end
  return { outline = outline }
end

local GAP = 0 / 0

---@type table<string, cg.plot.Marker>
local MARKERS = {
  o = { outline = regular(24, 0.5).outline, radius = 0.5 },
  ["."] = { outline = regular(12, 0.25).outline, radius = 0.25 },
  [","] = regular(4, 0.05, 45),
  s = regular(4, 0.707, 45),
  D = regular(4, 0.707),
  d = regular(4, 0.707, 0, 0.424),
  p = regular(5, 0.5),
  h = regular(6, 0.5),
  ["*"] = regular(10, 0.5, 0, 0.19),
  ["^"] = { outline = { 0, -0.5, 0.5, 0.5, -0.5, 0.5 } },
  v = { outline = { 0, 0.5, 0.5, -0.5, -0.5, -0.5 } },
  ["<"] = { outline = { -0.5, 0, 0.5, 0.5, 0.5, -0.5 } },
  [">"] = { outline = { 0.5, 0, -0.5, 0.5, -0.5, -0.5 } },
  ["+"] = { outline = { -0.5, 0, 0.5, 0, GAP, GAP, 0, -0.5, 0, 0.5 }, is_open = true },
  x = { outline = { -0.5, -0.5, 0.5, 0.5, GAP, GAP, -0.5, 0.5, 0.5, -0.5 }, is_open = true },
  ["|"] = { outline = { 0, -0.5, 0, 0.5 }, is_open = true },
  _ = { outline = { -0.5, 0, 0.5, 0 }, is_open = true },
}

-- In line widths.
local DASHES = { ["-"] = {}, ["--"] = { 3.7, 1.6 }, [":"] = { 1, 1.65 }, ["-."] = { 6.4, 1.6, 1, 1.6 } }
DASHES.solid, DASHES.dashed, DASHES.dotted, DASHES.dashdot =
  DASHES["-"], DASHES["--"], DASHES[":"], DASHES["-."]

---@param name? string
---@return boolean
local function is_none(name) return not name or name == "" or name == " " or name:lower() == "none" end

---@param name? string
---@return cg.plot.Marker?
function M.marker(name)
  return not is_none(name) and MARKERS[api.one_of("marker", name, text.sorted_keys(MARKERS))] or nil
end

---An edge in the marker's own colour is drawn by making it larger.
---@param item any Of the kind "markers".
---@param index integer
---@return number
function M.marker_size(item, index)
  local has_edge = item.stroke or item.marker.is_open
  return item.sizes[index] + (has_edge and 0 or item.width / 2 / (item.marker.radius or 0.4))
end

---@param linestyle string
---@param width number
---@return number[]? dashes Empty for a solid line, and nil for none.
local function dashes_of(linestyle, width)
  if is_none(linestyle) then return nil end
  local dashes = {}
  for k, length in ipairs(DASHES[api.one_of("linestyle", linestyle, text.sorted_keys(DASHES))]) do
    dashes[k] = length * math.max(width, 0.1)
  end
  return width > 0 and dashes or nil
end

---@param role string
---@param color cg.plot.Color
---@param width number
---@param linestyle? string
---@return cg.plot.Item? pen A path that lacks its points; nil if it would draw nothing.
function M.pen(role, color, width, linestyle)
  local dashes = dashes_of(linestyle or "-", width)
  return dashes and { kind = "path", role = role, stroke = color, width = width, dashes = dashes }
end

---@param fmt string
---@return { color?: string, marker?: string, linestyle?: string }
function M.parse(fmt)
  if not tonumber(fmt) and colors.named(fmt) then return { color = fmt } end
  local found, rest = {}, fmt
  while rest ~= "" do
    local piece = rest:match("^%-[-.]") or rest:match("^C%d") or rest:sub(1, 1)
    local part = DASHES[piece] and "linestyle"
      or MARKERS[piece] and "marker"
      or (piece:find("^%a") and colors.named(piece)) and "color"
    if not part or found[part] then
      local advice = 'It has at most one colour, one marker and one line style, as in "ro--"'
      errors.raise_advised("ValueError", advice, "'%s' is not a format string", fmt)
    end
    found[part], rest = piece, rest:sub(#piece + 1)
  end
  if found.marker and not found.linestyle then found.linestyle = "none" end
  return found
end

return M
