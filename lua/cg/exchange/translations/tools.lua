-- What translations that compose ops are written with.
local Draft = require("cg.exchange.draft")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local gradients = require("cg.autodiff.gradients")

local M = {}

---Ends a translation with a node that bears the name and gives these outputs.
---@param draft cg.Draft
---@param outputs cg.Tensor[]
---@return cg.Operation
function M.finish(draft, outputs)
  draft:attr("T", "type", false)
  return draft:add(#outputs == 1 and "Identity" or "IdentityN", outputs)
end

---The translation of an op with this many inputs, whose outputs `compute(draft, inputs...)` returns.
---@param count integer
---@param compute fun(draft: cg.Draft, ...: cg.Tensor): ...
---@return cg.Translation
function M.composed(count, compute)
  return function(draft) return M.finish(draft, { compute(draft, draft:take_inputs(count)) }) end
end

---A draft of the same node under another name. An attribute that either of the two takes is taken for both.
---@param draft cg.Draft
---@param name string
---@param inputs cg.Tensor[]
---@return cg.Draft
function M.part(draft, name, inputs)
  local part = Draft(draft.def, draft.graph._names:resolve(name), inputs, draft.graph, draft.import)
  part._taken = draft._taken
  return part
end

---Gives a draft other attributes, and leaves the file's node as it is.
---@param draft cg.Draft
---@param changes table<string, table|false> AttrValues, or false for none.
---@param op? string
function M.revise(draft, changes, op)
  local attr = {}
  for name, value in pairs(draft.def.attr) do
    attr[name] = value
  end
  for name, value in pairs(changes) do
    attr[name] = value or nil
  end
  draft.def = setmetatable({ attr = attr, op = op }, { __index = draft.def })
end

---Takes a list of `length` integers.
---@param draft cg.Draft
---@param name string
---@param length integer
---@param default? integer[]
---@return integer[]
function M.ints(draft, name, length, default)
  local list = draft:attr(name, "ints", default)
  if #list ~= length then
    errors.raise("ValueError", "its attribute '%s' has %d values, not %d", name, #list, length)
  end
  return list
end

---Takes a string that must be one of these.
---@param draft cg.Draft
---@param name string
---@param choices string[]
---@param default? string
---@return string
function M.choice(draft, name, choices, default)
  local value = draft:attr(name, "string", default)
  for _, choice in ipairs(choices) do
    if value == choice then return value end
  end
  error(
    errors.new(
      "UnimplementedError",
      ("its attribute %s = %s is not supported"):format(name, value:sub(1, 40))
    ),
    0
  )
end

---The elements of an input that must be a constant of integers.
---@param input cg.Tensor
---@param name string
---@return integer[]
function M.known(input, name)
  local value = input.dtype.is_integer and input:_value() ---@type any
  if not value then errors.raise("UnimplementedError", "its input '%s' must be a constant", name) end
  return value:reshape({ value.size }):totable()
end

---Counts the nodes that a translation is about to make in a loop, so that a small file cannot ask for any number.
---@param draft cg.Draft
---@param count integer
function M.will_add(draft, count)
  if count > 1e4 then errors.raise("UnimplementedError", "it would become more than 10000 nodes") end
  draft.import.nodes_made = draft.import.nodes_made + math.max(count, 0)
end

---For the gradient op of an op that is composed: the gradient of that composition.
---@param forward fun(x: cg.Tensor): cg.Tensor
---@param x cg.Tensor
---@param grad cg.Tensor
---@return cg.Tensor
function M.gradient(forward, x, grad)
  x = build.op("Identity", { x }) -- no other path leads from this to the result
  local y = forward(x)
  y.op._broadcast_checked = true -- it is no loss, and its nodes are not the user's
  local found = gradients.gradients({ y }, { x }, { grad })[1]
  if not found then errors.raise("TypeError", "%s has no gradient", x) end
  return build.tensor(found)
end

---@param shape cg.TensorLike
---@param like cg.Tensor
---@return cg.Tensor
function M.zeros(shape, like) return build.op("Fill", { shape, build.tensor(0, like.dtype) }) end

return M
