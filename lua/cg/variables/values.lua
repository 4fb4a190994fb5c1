-- The values that a Session holds for variables, reached without a run: so no node is needed, and nothing is copied.
local errors = require("cg.core.errors")
local native = require("cg.native")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---What native functions take for a Session and some of its variables.
---@param sess cg.Session
---@param variables cg.Variable[]
---@return userdata handle
---@return integer[] keys
function M.locate(sess, variables)
  if not sess._handle then errors.raise("RuntimeError", "Attempted to use a closed Session.") end
  local refs = {}
  for k, variable in ipairs(variables) do
    refs[k] = variable._ref
  end
  return sess._handle, sess.graph:_keys_of(refs)
end

---@param variable cg.Variable
---@param shape integer[]
---@return boolean
function M.fits(variable, shape) return tensor_shape.compatible(variable:_dims(), shape) end

---Sets all of the variables, or none. They take over the memory of the Arrays, which nothing else may hold.
---@param sess cg.Session
---@param variables cg.Variable[]
---@param arrays cg.Array[]
function M.give(sess, variables, arrays)
  local handle, keys = M.locate(sess, variables)
  native.set_variables(handle, keys, arrays)
end

return M
