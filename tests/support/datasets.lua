-- What the specs of cg.data share.
local cg = require("cg")
local support = require("support")

local M = {}

-- The elements of one pass, as plain tables.
function M.all(dataset)
  local found = {}
  for element in dataset:each() do
    found[#found + 1] = support.plain(element)
  end
  return found
end

-- The values of `element` until OutOfRangeError.
function M.drain(sess, element, feeds)
  local found = {}
  while true do
    local succeeded, result = pcall(sess.run, sess, element, feeds)
    if not succeeded then
      assert(result.code == cg.errors.OutOfRangeError, tostring(result))
      return found
    end
    found[#found + 1] = support.plain(result)
  end
end

-- The path of a new file.
function M.file(contents, name)
  return support.write(support.folder() .. "/" .. (name or "table.csv"), contents)
end

return M
