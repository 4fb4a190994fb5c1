-- Pieces of messages.
local M = {}

---Edits needed to turn one word into the other; swapping two neighbours counts as one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row = { [0] = i }
    rows[i] = row
    for j = 1, #b do
      row[j] = j
      if i > 0 then
        local change = a:byte(i) == b:byte(j) and 0 or 1
        row[j] = math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + change)
      end
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
  end
  return rows[#a][#b]
end

---The candidate most like `word`, and whether it is near enough to pass for a misspelling.
---@param word string
---@param candidates string[]
---@return string? nearest
---@return boolean is_near
function M.nearest(word, candidates)
  local LONGEST = 100
  local best, fewest = nil, math.huge
  for _, candidate in ipairs(candidates) do
    local edits = distance(word:sub(1, LONGEST):lower(), candidate:sub(1, LONGEST):lower())
    if edits < fewest or (edits == fewest and candidate < best) then
      best, fewest = candidate, edits
    end
  end
  return best, fewest <= math.max(2, #word / 3)
end

---"; did you mean 'x'?", or nothing if no candidate is near.
---@param word string
---@param candidates string[]
---@return string
function M.suggestion(word, candidates)
  local nearest, is_near = M.nearest(word, candidates)
  return is_near and nearest ~= "" and ("; did you mean '%s'?"):format(nearest) or ""
end

---The string keys of a table, sorted, since the order of `pairs` changes from run to run.
---@param map table
---@return string[]
function M.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    if type(key) == "string" then table.insert(keys, key) end
  end
  table.sort(keys)
  return keys
end

---What a value is, for "..., not %s".
---@param value any
---@return string
function M.describe(value)
  local kind = type(value)
  if kind == "string" then
    return ("the string %q"):format(#value > 40 and value:sub(1, 37) .. "..." or value)
  end
  if kind == "number" or kind == "boolean" or kind == "nil" then return tostring(value) end
  local metatable = getmetatable(value)
  local class_name = type(metatable) == "table" and rawget(metatable, "__name")
  if class_name then return (class_name:find("^[AEIOU]") and "an " or "a ") .. class_name end
  return kind == "userdata" and tostring(value) or "a " .. kind
end

---Such as "1 node" or "2 nodes".
---@param count integer
---@param noun string
---@return string
function M.counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---A shape as Python prints it: "(?, 3)", "(3,)", "()". A size below 0 is unknown.
---@param dims integer[]
---@return string
function M.tuple(dims)
  local parts = {}
  for k, size in ipairs(dims) do
    parts[k] = size < 0 and "?" or ("%d"):format(size)
  end
  return "(" .. table.concat(parts, ", ") .. (#parts == 1 and ",)" or ")")
end

return M
