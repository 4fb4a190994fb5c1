-- Prints the values of an expression, and says how to get the value of a Tensor.
local array = require("cg.core.array")
local class = require("cg.core.class")
local escape = require("cg.console.escape")
local log = require("cg.core.log")
local native = require("cg.native")
local show = require("cg.console.show")

local M = {}

---A pipe gets strings and Arrays exactly as `print` writes them.
---@param value any
---@return string
local function text_of(value)
  local is_string = type(value) == "string"
  if not native.is_terminal(1) and (is_string or array.is(value)) then return tostring(value) end
  if class.is(value, "Tensor") and not value:_dims() then
    return (show(value):gsub(", dtype=", ", shape=<unknown>%0"))
  end
  return is_string and escape.text(value) or show(value)
end

---@param ... any
function M.print(...)
  local texts, separator = {}, "\t"
  for k = 1, select("#", ...) do
    texts[k] = text_of((select(k, ...)))
    if type((select(k, ...))) ~= "string" and texts[k]:find("\n") then separator = "\n" end
  end
  if texts[1] then io.stdout:write(table.concat(texts, separator), "\n") end
end

---@param scope cg.repl.Scope
---@param is_wanted fun(value: any): boolean
---@return string?
local function name_of(scope, is_wanted)
  for _, name in ipairs(scope:names()) do
    if name ~= "_" and is_wanted(scope:get(name)) then return name end
  end
end

---The feeds that a run of the op needs, as the entries of a table.
---@param op cg.Operation
---@param scope cg.repl.Scope
---@return string[]
local function feeds_for(op, scope)
  local feeds, queue, seen = {}, { op }, { [op] = true }
  for _, node in ipairs(queue) do
    if node.type == "Placeholder" then
      local tensor = node.outputs[1]
      local name = name_of(scope, function(value) return rawequal(value, tensor) end)
      table.insert(feeds, ("[%s] = ..."):format(name or escape.quoted(tensor.name)))
    end
    for _, input in ipairs(node.inputs) do
      if not seen[input.op] then table.insert(queue, input.op) end
      seen[input.op] = true
    end
  end
  table.sort(feeds)
  return feeds
end

---Writes the lines that would compute the Tensor or Variable in `_`, with the user's own names.
---@param tensor cg.Tensor
---@param scope cg.repl.Scope
function M.explain(tensor, scope)
  local lines = { ("A %s has no value until a Session runs it:"):format(getmetatable(tensor).__name) }
  local session = name_of(
    scope,
    function(value) return class.is(value, "Session") and value._handle and value.graph == tensor.graph end
  )
  if not session then table.insert(lines, "sess = cg.Session()") end
  if not session and (class.is(tensor, "Variable") or tensor.op._uses_variable) then
    table.insert(lines, "sess:run(cg.global_variables_initializer())")
  end
  local name = name_of(scope, function(value) return rawequal(value, tensor) end)
  if not name and #lines > 2 then -- the result of that run will replace _
    name = "t"
    table.insert(lines, 2, "t = _")
  end
  local feeds = table.concat(feeds_for(tensor.op, scope), ", ")
  table.insert(
    lines,
    ("%s:run(%s%s)"):format(session or "sess", name or "_", feeds ~= "" and ", { " .. feeds .. " }" or "")
  )
  io.stdout:flush()
  io.stderr:write(log.colored(table.concat(lines, "\n  "), "2"), "\n")
end

return M
