-- Reads the short notation in which the other files list Lua source.
local M = {}

-- The parts between the separators, such as " | ", and the ends of lines.
function M.list(text, separator)
  local parts = {}
  for line in text:gmatch("[^\n]+") do
    for part in (line .. separator):gmatch("(.-)" .. separator) do
      table.insert(parts, part)
    end
  end
  return parts
end

-- Each line is "KEY... = LIST". Gives the list of each key.
function M.lists(text, separator)
  local by_key = {}
  for keys, sources in text:gmatch("([^\n]-) = ([^\n]+)") do
    local list = M.list(sources, separator)
    for key in keys:gmatch("%S+") do
      by_key[key] = list
    end
  end
  return by_key
end

return M
