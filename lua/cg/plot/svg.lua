-- A scene as SVG. Each element's class says what it is in the figure.
local base64 = require("cg.core.base64")
local colors = require("cg.plot.colors")
local kernels = require("cg.np.kernels")
local raster = require("cg.plot.raster")
local style = require("cg.plot.style")

local M = {}

local ENTITIES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;" }

---@param value number
---@return string
local function number(value) return ("%.9g"):format(math.floor(value * 100 + 0.5) / 100) end

---@param name "fill"|"stroke"
---@param color? cg.plot.Color
---@return string
local function paint(name, color)
  if not color or color[4] == 0 then return (' %s="none"'):format(name) end
  return (' %s="%s"'):format(name, colors.hex(color))
    .. (color[4] < 1 and (' %s-opacity="%.3g"'):format(name, color[4]) or "")
end

---@param points number[]
---@param is_closed boolean
---@return string
local function path_data(points, is_closed)
  local parts, command = {}, "M"
  for k = 1, #points + 1, 2 do
    if points[k] and points[k] == points[k] then
      parts[#parts + 1], command = command .. number(points[k]) .. " " .. number(points[k + 1]), "L"
    elseif command == "L" then
      parts[#parts + 1], command = is_closed and "Z" or "", "M"
    end
  end
  return table.concat(parts)
end

---@param box cg.plot.Box
---@return string
local function rectangle(box)
  return ('x="%s" y="%s" width="%s" height="%s"'):format(
    number(box[1]),
    number(box[2]),
    number(box[3] - box[1]),
    number(box[4] - box[2])
  )
end

---@type table<string, fun(item: any): string>
local writers = {}

---@param item any
---@return string
function writers.path(item)
  local look = paint("fill", item.fill) .. (item.is_crisp and ' shape-rendering="crispEdges"' or "")
  if item.stroke then
    local dashes = {}
    for k, length in ipairs(item.dashes or {}) do
      dashes[k] = number(length)
    end
    look = look
      .. paint("stroke", item.stroke)
      .. (' stroke-width="%s"'):format(number(item.width))
      .. (dashes[1] and (' stroke-dasharray="%s"'):format(table.concat(dashes, " ")) or ' stroke-linecap="square"')
      .. (item.fill and "" or ' stroke-linejoin="round"')
  end
  return ('<path class="%s" d="%s"%s/>'):format(item.role, path_data(item.points, item.fill ~= nil), look)
end

---@param item any
---@return string
function writers.markers(item)
  local marker, looks = item.marker, {}
  local edge = item.stroke and not marker.is_open and paint("stroke", item.stroke) or ""
  local parts = { ('<g class="%s" stroke-width="%s"%s>'):format(item.role, number(item.width), edge) }
  for k = 1, #item.points / 2 do
    local x, y, size, color =
      item.points[2 * k - 1], item.points[2 * k], style.marker_size(item, k), item.colors[k]
    looks[color] = looks[color]
      or marker.is_open and paint("stroke", color) .. paint("fill")
      or paint("fill", color)
    if marker.radius then
      parts[k + 1] = ('<circle cx="%s" cy="%s" r="%s"%s/>'):format(
        number(x),
        number(y),
        number(size * marker.radius),
        looks[color]
      )
    else
      local points = {}
      for at, offset in ipairs(marker.outline) do
        points[at] = (at % 2 == 1 and x or y) + offset * size
      end
      parts[k + 1] = ('<path d="%s"%s/>'):format(path_data(points, not marker.is_open), looks[color])
    end
  end
  return table.concat(parts, "\n") .. "\n</g>"
end

---@param item any
---@return string
function writers.text(item)
  local x, y = number(item.x), number(item.y)
  return ('<text class="%s" x="%s" y="%s" font-size="%s" text-anchor="%s"%s%s>%s</text>'):format(
    item.role,
    x,
    y,
    number(item.size),
    item.anchor == 0 and "start" or item.anchor == 1 and "end" or "middle",
    paint("fill", item.fill),
    item.angle ~= 0 and (' transform="rotate(%s %s %s)"'):format(number(-item.angle), x, y) or "",
    (item.text:gsub("[<>&]", ENTITIES))
  )
end

---@param item any
---@return string
function writers.image(item)
  -- Some viewers blur whatever they enlarge, so each pixel is repeated.
  local pixels, box = item.pixels, item.box
  for axis, length in ipairs({ box[4] - box[2], box[3] - box[1] }) do
    local count, indices = pixels.shape[axis], {}
    local repeats = math.ceil(math.min(2 * length, 1000) / count)
    for k = 1, count * repeats do
      indices[k] = math.floor((k - 1) / repeats)
    end
    if repeats > 1 then pixels = kernels.gather(pixels, kernels.integers(indices), axis - 1) end
  end
  return ('<image class="%s" %s preserveAspectRatio="none" style="image-rendering:pixelated" xlink:href="data:image/png;base64,%s"/>'):format(
    item.role,
    rectangle(box),
    base64(raster.png(pixels))
  )
end

---@param scene cg.plot.Scene
---@return string
function M.document(scene)
  local whole = { 0, 0, scene.width, scene.height }
  local lines = {
    '<?xml version="1.0" encoding="UTF-8"?>',
    ('<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%spt" height="%spt"'):format(
      number(scene.width * scene.zoom),
      number(scene.height * scene.zoom)
    )
      .. (' viewBox="0 0 %s %s"'):format(number(scene.width), number(scene.height))
      .. ' font-family="DejaVu Sans, Verdana, sans-serif" fill-rule="evenodd" xml:space="preserve">',
    ('<rect %s fill="#ffffff"/>'):format(rectangle(whole)),
  }
  local clip
  for k, item in ipairs(scene.items) do
    if item.clip ~= clip then
      if clip then table.insert(lines, "</g>") end
      clip = item.clip
      if clip then
        table.insert(
          lines,
          ('<clipPath id="clip%d"><rect %s/></clipPath><g clip-path="url(#clip%d)">'):format(
            k,
            rectangle(clip),
            k
          )
        )
      end
    end
    table.insert(lines, writers[item.kind](item))
  end
  return table.concat(lines, "\n") .. (clip and "\n</g>" or "") .. "\n</svg>\n"
end

return M
