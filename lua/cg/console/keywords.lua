-- Lua's keywords, as a set.
local WORDS = "and break do else elseif end false for function goto if in local nil not or repeat return then true "
  .. "until while"

---@type table<string, boolean>
local keywords = {}
for word in WORDS:gmatch("%a+") do
  keywords[word] = true
end

return keywords
