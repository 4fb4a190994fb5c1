-- How the user of a debugger names nodes and tensors. Unlike a fetch, one may be inside a branch or loop.
local errors = require("cg.core.errors")
local text = require("cg.core.text")

local M = {}

---Prefers the first node that has this name inside a scope.
---@param graph cg.Graph
---@param name string
---@return string
local function suggestion(graph, name)
  local names, inner = text.sorted_keys(graph._by_name), nil
  for _, other in ipairs(names) do
    local op = other:sub(-#name - 1) == "/" .. name and graph._by_name[other]
    inner = op and (not inner or op._order < inner._order) and op or inner
  end
  return inner and ("; did you mean '%s'?"):format(inner.name) or text.suggestion(name, names)
end

---@param graph cg.Graph
---@param thing any A Tensor, Variable or Operation, or a name.
---@return cg.Operation
---@return integer? slot If `thing` says which output.
function M.node(graph, thing)
  if type(thing) == "table" and (thing.op or thing._key) and thing.graph and thing.graph._root == graph then
    return thing.op or thing, thing.value_index
  end
  if type(thing) ~= "string" then
    errors.raise(
      "TypeError",
      "a Tensor, Variable, Operation or name of this graph is needed, not %s",
      text.describe(thing)
    )
  end
  local name, slot = thing:match("^(.*):(%d+)$")
  name = name or thing
  local op = graph._by_name[name]
  if not op then errors.raise("KeyError", "there is no node '%s'%s", name, suggestion(graph, name)) end
  return op, tonumber(slot) --[[@as integer?]]
end

---The node whose value a node has. A variable's `read` never runs: its users read the variable.
---@param op cg.Operation
---@return cg.Operation
function M.running_node(op) return op._is_read and op.inputs[1].op or op end

---@param graph cg.Graph
---@param thing any
---@return string
function M.tensor_name(graph, thing)
  local op, slot = M.node(graph, thing)
  if not op.outputs[(slot or 0) + 1] then
    errors.raise("KeyError", "%s has no output %d", op:_label(), slot or 0)
  end
  return M.running_node(op).name .. ":" .. (slot or 0)
end

---A Lua pattern for a text in which `*` stands for anything.
---@param glob string
---@return string
function M.pattern(glob) return (glob:gsub("%*+", "*"):gsub("[^%w*]", "%%%0"):gsub("%*", ".*")) end

---Tests for a part of a name. Besides `*`, it knows what users of tfdbg write: `.*`, `^`, `$` and `(a|b)`.
---@param wanted string
---@return fun(name: string): boolean
function M.matcher(wanted)
  local before, choices, after = wanted:match("^(.-)%(([^()]*)%)(.*)$")
  if not before then
    before, choices, after = "", wanted, ""
  end
  local patterns = {}
  for choice in (choices .. "|"):gmatch("(.-)|") do
    local start, glob, finish = (before .. choice .. after):gsub("%.%*", "*"):match("^(%^?)(.-)(%$?)$")
    local unknown = glob:match("[][()\\+?{}|^$]")
    if unknown then
      errors.raise(
        "ValueError",
        "'%s' cannot stand there in a pattern, which takes *, ^, $ and one (a|b)",
        unknown
      )
    end
    table.insert(patterns, start .. M.pattern(glob) .. finish)
  end
  return function(name)
    for _, pattern in ipairs(patterns) do
      if name:find(pattern) then return true end
    end
    return false
  end
end

return M
