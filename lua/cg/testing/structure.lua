-- Assertions about what a graph is made of.
local cg = require("cg")
local errors = require("cg.core.errors")
local lineage = require("cg.core.lineage")
local native = require("cg.native")
local sessions = require("cg.testing.sessions")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

---@param expected integer
---@param variables? any The trainable ones if left out.
---@return boolean
---@return string
function M.parameter_count(expected, variables)
  if type(expected) ~= "number" then
    errors.raise(
      "TypeError",
      "assert.parameter_count expects a number first, not %s",
      text.describe(expected)
    )
  end
  variables = variables or cg.trainable_variables()
  local total, lines, counted = 0, {}, {}
  local is_empty = type(variables) == "table" and not next(variables)
  for _, variable in
    ipairs(is_empty and {} or sessions.elements(variables, "assert.parameter_count counts Variables"))
  do
    local dims = tensor_shape.to_dims(variable.shape)
    local count = tensor_shape.count(dims)
      or errors.raise("ValueError", "the size of '%s' is unknown", variable.name)
    if not counted[variable] then -- shared weights are in the lists of both their layers
      total, counted[variable] = total + count, true
      table.insert(lines, ("\n  %s %s: %d"):format(variable.op.name, tensor_shape.format(dims), count))
    end
  end
  local wish = total == expected and "" or (", but %.15g were expected"):format(expected)
  return total == expected,
    ("There are %d parameters%s%s"):format(total, wish, lines[1] and ":" or ".") .. table.concat(lines)
end

---The first node of one of the types. "Add" stands for "AddV2" too.
---@param types any One, or a list.
---@param fetches? any
---@return cg.Operation? found
---@return string finding
local function search(types, fetches)
  types = type(types) == "table" and not getmetatable(types) and types or { types }
  local first_of, known = {}, native.op_names()
  local function note(op)
    local family = op.type:gsub("V%d+$", "")
    first_of[op.type], first_of[family] = first_of[op.type] or op, first_of[family] or op
  end
  if fetches == nil then
    cg.get_default_graph():_each_node(1, note)
  else
    lineage.walk(
      sessions.elements(fetches, "ops are looked for in what some Tensors or Operations depend on"),
      note
    )
  end
  local subject = fetches == nil and "The graph" or "What is fetched"
  for k = 1, math.max(1, #types) do
    local op = first_of[types[k]]
    if op then return op, ("%s uses %s: '%s', %s."):format(subject, op.type, op.name, op:_origin()) end
    local nearest = type(types[k]) == "string" and text.nearest(types[k], known)
    if nearest ~= types[k] or not nearest then -- a misspelt one would always be avoided
      local hint = nearest and text.suggestion(types[k], known) or ""
      errors.raise("ValueError", '%s is no type of op, such as "MatMul"%s', text.describe(types[k]), hint)
    end
  end
  return nil, ("%s has no %s."):format(subject, table.concat(types, " or "))
end

---@param types string|string[] One of them must occur.
---@param fetches? any Only what these depend on is looked at; otherwise the whole default graph.
---@return boolean
---@return string
function M.uses_op(types, fetches)
  local found, finding = search(types, fetches)
  return found ~= nil, finding
end

---@param types string|string[] None of them may occur.
---@param fetches? any
---@return boolean
---@return string
function M.avoids_op(types, fetches)
  local found, finding = search(types, fetches)
  return found == nil, finding
end

return M
