-- What the specs of this folder share. They run without the checkout, so without tests/support.
local assert = require("luassert")

local M = {}

-- What a bash command prints on both streams, and its status.
function M.run(command)
  local pipe = assert(io.popen(("bash -c '%s' 2>&1; echo \" $?\""):format((command:gsub("'", [['\'']])))))
  local printed = pipe:read("*a")
  pipe:close()
  local output, status = printed:match("^(.*) (%d+)\n$")
  return output, tonumber(status)
end

function M.output(command)
  local output, status = M.run(command)
  assert.are.equal(0, status, output)
  return output
end

-- The last accuracy that mnist.lua has printed.
function M.accuracy(output) return tonumber(output:match(".*ccuracy[^\n]-(0%.%d+)")) end

return M
