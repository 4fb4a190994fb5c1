-- Turns the JIT compiler off, since compiled code calls no hook and keeps its locals in registers.
local util = require("jit.util")

local M = {}

---@param stack cg.debug.Frame[]
---@return string
local function bytecode_of(stack)
  local instructions = {}
  for _, frame in ipairs(stack) do
    for position = 0, frame.is_users and util.funcinfo(frame.info.func).bytecodes - 1 or -1 do
      table.insert(instructions, (util.funcbc(frame.info.func, position)))
    end
  end
  return table.concat(instructions, " ")
end

---It stays off, for the stops to come.
---@param stack cg.debug.Frame[]
---@return boolean was_compiled Whether a function of the user's on this stack had compiled code. Such code does not store a local that it no longer needs.
function M.stop(stack)
  local patched = bytecode_of(stack) -- compiled code is entered through an instruction that flushing restores
  jit.off()
  jit.flush()
  return patched ~= bytecode_of(stack)
end

return M
