-- Reads what the user types at a prompt: with libedit on a terminal, and otherwise plainly and without the prompt.
local history = require("cg.console.history")
local layout = require("cg.console.layout")
local native = require("cg.native")

local M = {}

---@class cg.console.InputOptions
---@field history? string The name under which entries are saved.
---@field complete? fun(before_cursor: string): string[]?, integer? Gives words, and the byte from which they replace the text.
---@field is_unfinished? fun(text: string): boolean If it says so, further lines join the text.

---@type table<string, cg.console.History>
local histories = {}

---@return boolean
function M.is_terminal() return native.is_terminal(0) end

---@param words string[] Sorted.
---@return string
local function common_start(words)
  local first, last, size = words[1], words[#words], 0
  while size < #first and first:byte(size + 1) == last:byte(size + 1) do
    size = size + 1
  end
  while size > 0 and first:find("^[\128-\191]", size + 1) do -- not within a character
    size = size - 1
  end
  return first:sub(1, size)
end

---@param words string[]
---@return string
local function listing(words)
  local width, height = layout.size()
  local count, lines = #words, layout.columns(words, width)
  while #lines > math.max(height - 3, 1) do
    count = count - 1
    lines = layout.columns({ unpack(words, 1, count) }, width)
  end
  if count < #words then table.insert(lines, ("... and %d more"):format(#words - count)) end
  return table.concat(lines, "\n")
end

---Tab indents at the start of a line. Elsewhere it adds what all candidates share, or else lists them.
---@param complete? function
---@param before string The text before the cursor.
---@return integer deleted Characters.
---@return string? inserted
---@return string? listing
local function on_tab(complete, before)
  local MOST_LISTED = 500
  if ("\n" .. before):find("\n[ \t]*$") then return 0, "  " end
  if not complete then return 0 end
  local candidates, start = complete(before)
  local typed, words, seen = before:sub(start or 1), {}, {}
  for _, word in ipairs(candidates or {}) do
    if not seen[word] and word:sub(1, #typed) == typed then table.insert(words, word) end
    seen[word] = true
  end
  if not words[1] then return 0 end
  table.sort(words)
  local shared = common_start(words)
  if #shared > #typed or #words == 1 then return layout.width(typed), shared end
  return 0, nil, #words > MOST_LISTED and #words .. " names start so" or listing(words)
end

---@param prompt string
---@param entries string[]
---@param complete? function
---@return string|false|nil
local function read_line(prompt, entries, complete)
  io.stdout:flush()
  if native.can_edit_line() then
    return native.edit_line(
      layout.without_color(prompt),
      entries,
      function(before) return on_tab(complete, before) end
    )
  end
  if M.is_terminal() then
    io.stdout:write(prompt)
    io.stdout:flush()
  end
  local line = native.read_line()
  if not line and M.is_terminal() then io.stdout:write("\n") end
  return line and (line:gsub("\r$", ""))
end

---The text has several lines if it was pasted or recalled so, or if `is_unfinished` asked for them.
---@param prompt string
---@param options? cg.console.InputOptions
---@return string|false|nil text False after Ctrl-C, which is then forgotten; nil at the end of the input.
function M.read(prompt, options)
  options = options or {}
  local name = native.can_edit_line() and options.history
  if name then histories[name] = histories[name] or history.open(name) end
  local entries = name and histories[name].entries or {}
  local text = read_line(prompt, entries, options.complete)
  while text and options.is_unfinished and options.is_unfinished(text) do
    local more = read_line((prompt:gsub("> $", ">> ")), entries, options.complete)
    if more == nil then break end
    text = more and text .. "\n" .. more
  end
  if text and name then history.add(histories[name], text) end
  return text
end

return M
