-- Reads back what cg.plot has drawn: the elements of its SVG, and its pixels.
local cg = require("cg")
local font = require("cg.plot.font")
local support = require("support")

local M = {}

local ENTITIES = { lt = "<", gt = ">", amp = "&" }

local Picture = {}
Picture.__index = Picture

local function read_element(name, attributes, text)
  local element = { name = name, text = text:gsub("&(%a+);", ENTITIES), pieces = {} }
  for key, value in attributes:gmatch('([%w:-]+)="(.-)"') do
    element[key] = tonumber(value) or value
  end
  for command, x, y in tostring(element.d):gmatch("([ML])([-%d.]+) ([-%d.]+)") do
    if command == "M" then table.insert(element.pieces, {}) end
    table.insert(element.pieces[#element.pieces], { tonumber(x), tonumber(y) })
  end
  return element
end

-- The current figure as SVG.
function M.picture()
  local path = support.folder() .. "/figure.svg"
  cg.plot.savefig(path)
  local picture = setmetatable({ source = support.read(path), elements = {} }, Picture)
  for name, attributes, text in picture.source:gmatch("<(%a+) ([^>]*)>([^<\n]*)") do
    table.insert(picture.elements, read_element(name, attributes, text))
  end
  local width, height = picture.source:match('viewBox="0 0 (%S+) (.-)"')
  picture.width, picture.height = tonumber(width), tonumber(height)
  return picture
end

-- The elements of a class, or with a name.
function Picture:all(kind)
  local found = {}
  for _, element in ipairs(self.elements) do
    if element.class == kind or (element.name == kind and kind ~= "text") then
      table.insert(found, element)
    end
  end
  return found
end

function Picture:texts(class)
  local found = {}
  for k, element in ipairs(self:all(class)) do
    found[k] = element.text
  end
  return table.concat(found, " ")
end

-- { left, top, right, bottom } around a path or a text.
function M.box(element)
  local points = element.pieces[1]
  if element.name == "text" then
    local size, angle = element["font-size"], math.rad((element.transform or "(0"):match("%((%S+)"))
    local width = font.measure(element.text, size)
    local start = -width * ({ start = 0, middle = 0.5, ["end"] = 1 })[element["text-anchor"]]
    points = {}
    for _, along in ipairs({ start, start + width }) do
      for _, down in ipairs({ -0.76 * size, 0.2 * size }) do
        local cos, sin = math.cos(angle), math.sin(angle)
        table.insert(points, { element.x + along * cos - down * sin, element.y + along * sin + down * cos })
      end
    end
  end
  local box = { math.huge, math.huge, -math.huge, -math.huge }
  for _, point in ipairs(points) do
    box = {
      math.min(box[1], point[1]),
      math.min(box[2], point[2]),
      math.max(box[3], point[1]),
      math.max(box[4], point[2]),
    }
  end
  return box
end

function Picture:frame(index) return M.box(self:all("frame")[index or 1]) end

-- Points of the picture as data, for one Axes with linear scales.
function Picture:data(points)
  local frame, found = self:frame(), {}
  local left, right = cg.plot.xlim()
  local bottom, top = cg.plot.ylim()
  for k, point in ipairs(points) do
    found[k] = {
      left + (right - left) * (point[1] - frame[1]) / (frame[3] - frame[1]),
      bottom + (top - bottom) * (point[2] - frame[4]) / (frame[2] - frame[4]),
    }
  end
  return found
end

local function overlap(a, b) return a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4] end

-- Asserts that each text is on the page, and clear of the other texts and of the frames that it is not inside.
function Picture:check_layout()
  local placed = {}
  for _, element in ipairs(self.elements) do
    if element.name == "text" then
      local box, is_slanted = M.box(element), (element.transform or ""):find("%(%-45 ")
      assert(
        box[1] >= 0 and box[2] >= 0 and box[3] <= self.width and box[4] <= self.height,
        element.text .. " is off the page"
      )
      for _, other in ipairs(placed) do
        local clash = overlap(box, other.box)
        if clash and is_slanted and other.is_slanted then
          clash = math.abs(element.x + element.y - other.x - other.y) / math.sqrt(2) < element["font-size"]
        end
        assert(not clash, ("'%s' overlaps '%s'"):format(element.text, other.text))
      end
      for _, frame in
        ipairs((element.class == "text" or element.class:find("^legend")) and {} or self:all("frame"))
      do
        assert(not overlap(box, M.box(frame)), element.text .. " overlaps a frame")
      end
      table.insert(
        placed,
        { box = box, text = element.text, x = element.x, y = element.y, is_slanted = is_slanted }
      )
    end
  end
end

-- A function from data to the colour of the pixel there, as "#rrggbb", for one Axes with linear scales.
function M.sampler()
  local pixels, frame = cg.plot.to_array(), M.picture():frame()
  local left, right = cg.plot.xlim()
  local bottom, top = cg.plot.ylim()
  return function(x, y)
    local column = (frame[1] + (frame[3] - frame[1]) * (x - left) / (right - left)) / 0.72
    local row = (frame[4] + (frame[2] - frame[4]) * (y - bottom) / (top - bottom)) / 0.72
    return ("#%02x%02x%02x"):format(unpack(pixels[math.floor(row) + 1][math.floor(column) + 1]:totable()))
  end
end

return M
