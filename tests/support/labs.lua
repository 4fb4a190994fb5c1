-- The small lab that docs/teaching.md shows, as a folder.
local markdown = require("support.markdown")
local support = require("support")

local M = {}

M.SOLUTION = markdown.tagged("docs/teaching.md", "my_lab/solution.lua")

function M.make(parent)
  local folder = parent .. "/my lab"
  require("cg").gfile.MakeDirs(folder)
  support.write(folder .. "/README.md", "# Squared errors\n")
  support.write(folder .. "/solution.lua", M.SOLUTION)
  support.write(folder .. "/lab_spec.lua", markdown.tagged("docs/teaching.md", "my_lab/lab_spec.lua"))
  return folder
end

-- The solution with one piece of text replaced.
function M.changed(old, new)
  local from, to = M.SOLUTION:find(old, 1, true)
  return M.SOLUTION:sub(1, assert(from, old) - 1) .. new .. M.SOLUTION:sub(to + 1)
end

return M
