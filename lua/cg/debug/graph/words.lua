-- The words of a command at the debugger's prompt.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---An option's letter, its long name, and what follows it: nothing, "text" or "number".
---@alias cg.CommandOptions table<string, { [1]: string, [2]?: "text"|"number" }>

---Splits at spaces, but not at those in a slice's brackets.
---@param line string
---@return string[]
local function split(line)
  local words = {}
  for word in line:gsub("%b[]", function(slice) return (slice:gsub("%s", "")) end):gmatch("%S+") do
    table.insert(words, word)
  end
  return words
end

---@param word string
---@param options cg.CommandOptions
---@return string letter
local function letter_of(word, options)
  local known = {}
  for _, letter in ipairs(text.sorted_keys(options)) do
    if word == "-" .. letter or word == "--" .. options[letter][1] then return letter end
    table.insert(known, "-" .. letter)
  end
  error(
    errors.new(
      "ValueError",
      ("there is no option %s; it takes %s"):format(word, known[1] and table.concat(known, " ") or "none")
    ),
    0
  )
end

---@param line string Without the command's name.
---@param options cg.CommandOptions
---@param most integer How many other words it may have.
---@return table words The options by their letter, and the other words as a list.
function M.parse(line, options, most)
  local words, parsed, at = split(line), {}, 1
  while words[at] do
    local letter = words[at]:find("^%-%-?%a") and letter_of(words[at], options)
    local kind = letter and options[letter][2]
    local value = kind == "number" and tonumber((words[at + 1] or ""):match("^%d+$"))
      or kind == "text" and words[at + 1]
    if kind and not value then
      errors.raise("ValueError", "-%s needs %s", letter, kind == "text" and "a name" or "a whole number")
    end
    parsed[letter or #parsed + 1] = value or letter and true or words[at]
    at = at + (kind and 2 or 1)
  end
  if #parsed > most then errors.raise("ValueError", "'%s' is one word too many", parsed[most + 1]) end
  return parsed
end

return M
