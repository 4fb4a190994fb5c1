-- The small lab that docs/teaching.md shows, as a folder.
local support = require("support")

local M = {}

-- The block of a page that is marked ```lua NAME.
function M.block(page, name) return assert(support.read(page):match("\n```lua " .. name .. "\n(.-)```")) end

M.SOLUTION = M.block("docs/teaching.md", "solution")

function M.make(parent)
  local folder = parent .. "/my lab"
  require("cg").gfile.MakeDirs(folder)
  support.write(folder .. "/README.md", "# Squared errors\n")
  support.write(folder .. "/solution.lua", M.SOLUTION)
  support.write(folder .. "/lab_spec.lua", M.block("docs/teaching.md", "lab_spec"))
  return folder
end

-- The solution with one piece of text replaced.
function M.changed(old, new)
  local from, to = M.SOLUTION:find(old, 1, true)
  return M.SOLUTION:sub(1, assert(from, old) - 1) .. new .. M.SOLUTION:sub(to + 1)
end

return M
