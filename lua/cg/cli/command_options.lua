-- Reads the words after a command's name.
local arguments = require("cg.cli.arguments")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---@param usage string The command's help, which starts "Usage: cglua NAME".
---@param kinds table<string, "switch"|"value"> Its options, without the dashes.
---@param words string[]
---@return string[] plain The words that are no options, and all after `--`.
---@return table<string, any> options
function M.parse(usage, kinds, words)
  local plain, options, at = {}, {}, 1
  while words[at] and words[at] ~= "--" do
    local name, equals, value = words[at]:match("^%-%-?([^=]*)(=?)(.*)")
    if name == "help" or name == "h" then
      io.stdout:write(usage)
      errors.exit(0)
    elseif kinds[name] == "switch" then
      options[name] = equals == "" or arguments.refuse("--%s takes no value", name)
    elseif kinds[name] then
      if equals == "" then
        at, value = at + 1, words[at + 1]
      end
      options[name] = value or arguments.refuse("--%s needs a value", name)
    elseif name then
      local hint = text.suggestion(name, text.sorted_keys(kinds)):gsub("'", "'--", 1)
      arguments.refuse("%s has no option %s%s", usage:match("cglua %a+"), words[at]:match("[^=]*"), hint)
    else
      table.insert(plain, words[at])
    end
    at = at + 1
  end
  return table.move(words, at + 1, #words, #plain + 1, plain), options
end

---Ends with the first line of the help.
---@param usage string
function M.refuse(usage) arguments.refuse("%s", usage:match("[^\n]*")) end

return M
