-- cglua doc
local arguments = require("cg.cli.arguments")
local errors = require("cg.core.errors")
local help = require("cg.cli.help")

local USAGE = [[
Usage: cglua doc [NAME]

Prints the reference entry of a function, method, class or namespace; without NAME, lists the namespaces.
NAME is such as cg.nn.conv2d, Session:run or cg.train. Its last part is enough: conv2d.
]]

---@param words string[]
return function(words)
  for _, word in ipairs(words) do
    if word == "--help" or word == "-h" then return io.stdout:write(USAGE) end
    if word:find("^%-") then arguments.refuse("cglua doc has no option %s", word) end
  end
  if words[2] then arguments.refuse("%s", USAGE:match("[^\n]*")) end
  if not words[1] then return print(help.contents()) end
  local found, result = pcall(help.of_name, words[1])
  if not found then arguments.refuse("%s", errors.message_of(result)) end
  print(result)
end
