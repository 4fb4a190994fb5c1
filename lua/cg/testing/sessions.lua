-- What the assertions that run a graph share.
local cg = require("cg")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---The elements of a graph that a value holds: itself, or those of a list.
---@param value any
---@param what string Starts the error for anything else.
---@return any[]
function M.elements(value, what)
  local list = type(value) == "table" and not getmetatable(value) and value or { value }
  for k = 1, math.max(1, table.maxn(list)) do
    if
      not (class.is(list[k], "Tensor") or class.is(list[k], "Operation") or class.is(list[k], "Variable"))
    then
      errors.raise(
        "TypeError",
        "%s, not %s",
        what,
        list == value and k > #list and "an empty list" or text.describe(list[k])
      )
    end
  end
  local name = text.sorted_keys(list)[1]
  if name then errors.raise("TypeError", "%s, in a list without keys such as '%s'", what, name) end
  return list
end

---Calls `body` with the given Session, or else with a new one whose variables are initialized.
---@param graph cg.Graph
---@param sess? cg.Session
---@param body fun(sess: cg.Session): ...: any
---@return any ...
function M.within(graph, sess, body)
  if sess then return body(sess) end
  return cg.with(cg.Session({ graph = graph }), function(own)
    for _, key in ipairs({ cg.GraphKeys.GLOBAL_VARIABLES, cg.GraphKeys.LOCAL_VARIABLES }) do
      local initializers = {}
      for k, variable in ipairs(graph:get_collection(key)) do
        initializers[k] = variable.initializer
      end
      own:run(initializers)
    end
    return body(own)
  end)
end

return M
