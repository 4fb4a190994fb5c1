-- Looks through a script for Python's True and False. Both are nil in Lua, so `trainable = False` trains.
local scenes = require("cg.cli.report.scene")
local warnings = require("cg.core.warnings")

local M = {}

---@param source string
---@return string
local function without_long_brackets(source)
  return (source:gsub("%[(=*)%[(.-)%]%1%]", function(_, inside) return (inside:gsub("[^\n]", "")) end))
end

---@param path string
---@param source string Its text.
function M.check(path, source)
  for _, word in ipairs({ "True", "False" }) do
    local is_used = source:find(word, 1, true) and rawget(_G, word) == nil
    local number = 0
    for line in (is_used and without_long_brackets(source) .. "\n" or ""):gmatch("(.-)\n") do
      number = number + 1
      local code = scenes.code_of(line)
      if (code:match("^([%w_.,%s]*)=[^=]") or ""):find("%f[%w_]" .. word .. "%f[^%w_]") then break end -- the script defines it
      if (code .. ","):find("[=(,{]%s*" .. word .. "%s*[,)}]") then
        local problem = ("%s is a variable that is nil, as if it had been left out"):format(word)
        warnings._warn(
          "misspelt_name",
          { path .. ":" .. number },
          problem,
          ("Lua writes it %s."):format(word:lower())
        )
        break
      end
    end
  end
end

return M
