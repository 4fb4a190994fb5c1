-- Arrays as text, in NumPy's manner: aligned columns, and only the edges of a large one.
local native = require("cg.native")

local M = {}

local MOST_SHOWN, EDGE, LINE_WIDTH, MOST_DECIMALS = 1000, 3, 75, 8
local GAP = {} -- stands for the entries left out

---Nested lists of the entries to show; `leaves` collects the elements among them.
---@param a any An Array, or an element.
---@param abbreviate boolean
---@param leaves any[]
---@return any
local function shown_part(a, abbreviate, leaves)
  if type(a) ~= "userdata" then
    leaves[#leaves + 1] = a
    return #leaves
  end
  local parts, count, k = {}, #a, 1
  while k <= count do
    local skips = abbreviate and count > 2 * EDGE and k == EDGE + 1
    parts[#parts + 1] = skips and GAP or shown_part(a[k], abbreviate, leaves)
    k = skips and count - EDGE + 1 or k + 1
  end
  return parts
end

---The number with the fewest decimals that still reads back as itself, or with the most that are shown.
---@param value number
---@param style "f"|"e"
---@param dtype cg.DType
---@return string
local function shortest(value, style, dtype)
  local text
  for decimals = 0, MOST_DECIMALS do
    text = ("%#." .. decimals .. style):format(value)
    if native.array_to_table(native.array(tonumber(text), dtype.as_datatype_enum)) == value then break end
  end
  return (text:gsub("0+e", "e"):gsub("^([^e]*%.%d-)0*$", "%1"))
end

---@param values number[]
---@param dtype cg.DType
---@return string[]
local function float_texts(values, dtype)
  local smallest, largest = math.huge, 0
  for _, value in ipairs(values) do
    local size = math.abs(value)
    if size > 0 and size < math.huge then
      smallest, largest = math.min(smallest, size), math.max(largest, size)
    end
  end
  local style = (largest >= 1e8 or smallest < 1e-4 or largest / smallest > 1e3) and "e" or "f"
  local texts, most_decimals = {}, 0
  for k, value in ipairs(values) do
    texts[k] = value - value == 0 and shortest(value, style, dtype) or tostring(value)
    most_decimals = math.max(most_decimals, #(texts[k]:match("%.(%d*)") or ""))
  end
  for k, text in ipairs(texts) do
    texts[k] = text:gsub(
      "%.(%d*)",
      function(decimals)
        return "." .. decimals .. (style == "e" and "0" or " "):rep(most_decimals - #decimals)
      end
    )
  end
  return texts
end

---@param values any[]
---@param dtype cg.DType
---@return string[]
local function element_texts(values, dtype)
  local texts, width = dtype.is_floating and float_texts(values, dtype) or {}, 0
  for k, value in ipairs(values) do
    texts[k] = texts[k]
      or dtype.is_integer and ("%d"):format(value)
      or dtype.is_bool and tostring(value)
      or ("%q"):format(#value > 60 and value:sub(1, 57) .. "..." or value):gsub("\n", "n")
    width = math.max(width, #texts[k])
  end
  for k = 1, dtype.name == "string" and 0 or #texts do
    texts[k] = (" "):rep(width - #texts[k]) .. texts[k]
  end
  return texts
end

---@param parts any
---@param texts string[]
---@param depth integer
---@param rank integer
---@return string
local function render(parts, texts, depth, rank)
  if parts == GAP then return "..." end
  if depth == rank then return texts[parts] end
  local indent, pieces, column = (" "):rep(depth + 1), {}, depth + 1
  for k, part in ipairs(parts) do
    local text = render(part, texts, depth + 1, rank)
    local breaks = depth + 1 < rank and rank - depth - 1
      or (column + 1 + #text > LINE_WIDTH - rank and 1 or 0)
    local separator = k == 1 and "" or breaks > 0 and ("\n"):rep(breaks) .. indent or " "
    column = (k > 1 and breaks > 0 and #indent or column + #separator) + #text
    pieces[k] = separator .. text
  end
  return "[" .. table.concat(pieces) .. "]"
end

---@param a cg.Array
---@param in_full? boolean
---@return string
function M.tostring(a, in_full)
  if a.size == 0 then return "[]" end
  if a.ndim == 0 then
    local value = native.array_to_table(a)
    return a.dtype.name == "float32"
        and value - value == 0
        and tostring(tonumber(shortest(value, "e", a.dtype)))
      or tostring(value)
  end
  local leaves = {}
  local parts = shown_part(a, a.size > MOST_SHOWN and not in_full, leaves)
  return (render(parts, element_texts(leaves, a.dtype), 0, a.ndim):gsub(" +\n", "\n"))
end

return M
