-- Changes to a decoded protocol buffer that leave it well-formed, which changes to its bytes seldom do.
local pick = require("fuzz.harness").pick
local sorted_keys = require("cg.core.text").sorted_keys

local M = {}

local NUMBERS = { 0, 1, 2, 3, 4, 5, 7, 9, 10, 20, 21, 33, 1000, -1, -2, -3, 2 ^ 16, 2 ^ 31 - 1, -2 ^ 31 }
local WIDE_NUMBERS =
  { 2 ^ 32, 2 ^ 40, 2 ^ 53, 2 ^ 62, -2 ^ 63, 0.5, 1e38, 1e308, -1e308, 1e-320, 1 / 0, -1 / 0, 0 / 0 }

function M.number() return pick(math.random(5) == 1 and WIDE_NUMBERS or NUMBERS) end

-- Every { owner, key, the field's name } under a message.
local function slots_of(message, name, slots)
  for _, key in ipairs(sorted_keys(message)) do
    local slot = { message, key, type(key) == "number" and name .. "[]" or key }
    local value = message[key]
    if type(value) ~= "table" or next(value) then table.insert(slots, slot) end
    if type(value) == "table" then slots_of(value, slot[3], slots) end
  end
  return slots
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local new = {}
  for key, part in pairs(value) do
    new[key] = copy(part)
  end
  return new
end

function M.change(message)
  local slots = slots_of(message, "", {})
  local owner, key, name = unpack(pick(slots))
  local value, alike, way = owner[key], {}, math.random(6)
  for _, slot in ipairs(slots) do
    if slot[3] == name then table.insert(alike, slot[1][slot[2]]) end
  end
  if way == 1 and type(key) == "number" then
    table.remove(owner, key)
  elseif way == 1 then
    owner[key] = nil
  elseif way == 2 and type(key) == "number" then
    table.insert(owner, key, copy(pick(alike)))
  elseif type(value) == "number" then
    owner[key] = way == 3 and value + pick({ -1, 1 }) or M.number()
  elseif type(value) == "boolean" then
    owner[key] = not value
  elseif type(value) == "string" and way == 3 then
    owner[key] =
      pick({ "", "^" .. value, value .. ":1", value .. ":-1", value .. "/", value:sub(1, -2), "\255" })
  else
    owner[key] = copy(pick(alike))
  end
end

return M
