-- Lays out the Markdown of the reference for a terminal.
local layout = require("cg.console.layout")

local M = {}

local WIDEST = 100

---@return integer
function M.width() return math.min(layout.size() - 1, WIDEST) end

---Code is coloured word by word, so that a line may break within it. Without colours it keeps its marks.
---@param text string
---@return string
local function inline(text)
  return (
    text:gsub("%[([^%]]+)%]%([^)%s]*%.md[^)%s]*%)", "%1"):gsub("`([^`]+)`", function(code)
      local colored = code:gsub("%S+", function(word) return layout.colored(word, "36") end)
      return colored ~= code and colored or nil
    end)
  )
end

---@param text string
---@param indent? string
---@return string
function M.paragraph(text, indent) return layout.wrapped(inline(text), M.width(), indent or "  ") end

---@param call string
---@param results string
---@return string
local function signature(call, results)
  local bold = call:gsub("^[^(]+", function(name) return layout.colored(name, "1") end)
  return layout.wrapped(bold .. results:gsub("\\(.)", "%1"):gsub("^ gives", " ->"), M.width(), "", "    ")
end

---@param text string Lines that start with "- ".
---@return string
local function items(text)
  local lines = {}
  for item in (text .. "\n- "):gsub("\n%- ", "\0- "):gmatch("%- (%Z*)%z") do
    local name, kind, rest = item:match("^`(.-)` %(`(.-)`%)(.*)")
    local line = name and layout.colored(name, "1") .. " (" .. kind .. ")" .. inline(rest)
      or "- " .. inline(item)
    table.insert(lines, layout.wrapped(line, M.width(), "  ", "      "))
  end
  return table.concat(lines, "\n")
end

---An entry, under its signature or else its name. Examples are not wrapped, so that they can be copied.
---@param entry cg.help.Entry
---@return string
function M.entry(entry)
  local call, results, rest = entry.text:match("^%s*`([%w_.]+%([^`]*%))`([^\n]*)(.*)")
  local named_call = call and call:gsub("^[^(]+", entry.name)
  local blocks = { call and signature(named_call, results) or layout.colored(entry.name, "1") }
  local text = (rest or entry.text):gsub(
    "```lua\n(.-)\n```",
    function(code) return "\0    " .. code:gsub("\n", "\0    ") end
  )
  for block in (text .. "\n\n"):gmatch("\n*(..-)\n\n") do
    if block:find("^%z") then
      table.insert(blocks, (block:sub(2):gsub("%z", "\n"):gsub(" +\n", "\n")))
    elseif block:find("%S") then
      table.insert(blocks, block:find("^%- ") and items(block) or M.paragraph(block))
    end
  end
  return table.concat(blocks, "\n\n")
end

---@param title string
---@param names string[]
---@return string
function M.names(title, names)
  return "  " .. title .. "\n    " .. table.concat(layout.columns(names, M.width() - 3), "\n    ")
end

return M
