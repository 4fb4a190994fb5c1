-- Files in MNIST's format.
local support = require("support")

local M = {}

-- The bytes of a file of these sizes, whose element k, from 0, is `fill(k)`.
function M.contents(dims, fill)
  local parts, count = { "\0\0\8", string.char(#dims) }, 1
  for _, size in ipairs(dims) do
    table.insert(parts, string.char(0, 0, math.floor(size / 256), size % 256))
    count = count * size
  end
  for k = 0, count - 1 do
    table.insert(parts, string.char(fill(k)))
  end
  return table.concat(parts)
end

function M.gzipped(contents) return support.output(support.shell("gzip -c", contents)) end

return M
