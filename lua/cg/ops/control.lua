-- Ops that only wait for others.
local api = require("cg.core.api")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local reduce = require("cg.ops.reduce")

local M = {}

---An Operation that does nothing. Inside `control_dependencies`, running it runs those.
---@param name? string
---@return cg.Operation
function M.no_op(name) return build.node("NoOp", {}, nil, name) end
derivative.none("it has no output", "NoOp", "Assert")

---An Identity of `value` that waits for a check.
---@param check cg.Operation|cg.Tensor
---@param value cg.TensorLike
---@param name? string
---@return cg.Tensor
function M._after(check, value, name)
  return check.graph:control_dependencies(
    { check },
    function() return build.op("Identity", { value }, nil, name) end
  )
end

---The library's own Assert, which fails with the message and a tensor.
---@param condition cg.Tensor One bool.
---@param message string Its quotes would be shown escaped, as in any string of an Assert.
---@param shown cg.Tensor
---@return cg.Operation
function M._check(condition, message, shown)
  return build.node("Assert", { condition, { build.tensor(message), shown } })
end

---`value`, in runs where all of `condition` holds. Other runs fail with the message and the value.
---@param value cg.Tensor
---@param condition cg.Tensor
---@param message string
---@return cg.Tensor
function M._checked(value, condition, message)
  return M._after(M._check(reduce.reduce_all(condition), message, value), value, "checked")
end

---@param inputs cg.Nest
---@param name string
---@return cg.Operation
function M._group(inputs, name)
  local elements = nest.flatten(inputs)
  local graph = build.graph_of(elements)
  return graph:as_default(function()
    return graph:control_dependencies(elements, function() return M.no_op(name) end)
  end)
end

---One Operation that runs all of these.
---@param ... any Tensors, Operations and lists of them, and last perhaps `{ name = "..." }`.
---@return cg.Operation
function M.group(...)
  local inputs, count = { ... }, select("#", ...)
  local last, name = inputs[count], "group_deps"
  if api.is_options(last) and type(last.name) == "string" then
    for key in pairs(last) do
      api.one_of("an option of cg.group", key, { "name" })
    end
    name, inputs[count], count = last.name, nil, count - 1
  end
  for k = 1, count do
    if inputs[k] == nil then errors.raise("TypeError", "cg.group: argument %d is nil", k) end
  end
  return M._group(inputs, name)
end

---The same tensors, each of which is ready only when all are. A `false` stays `false`.
---@param tensors any[]
---@param name? string
---@param control_inputs? any[] More to wait for.
---@return any[]
function M.tuple(tensors, name, control_inputs)
  return build.scope(name or "tuple", tensors, function()
    local present, gated = {}, {}
    for k = 1, #tensors do
      gated[k] = tensors[k] and build.tensor(tensors[k])
      present[#present + 1] = gated[k] or nil
    end
    local all = M._group({ present, control_inputs or {} }, "group_deps")
    -- A run takes `all` for a matter of order only, and computes just the tensors that it uses.
    local awaited = control_inputs and #control_inputs > 0 and M._group(control_inputs, "control_inputs")
      or nil
    all.graph:control_dependencies({ all, awaited }, function()
      for k = 1, #gated do
        gated[k] = gated[k] and build.op("Identity", { gated[k] }, nil, "control_dependency")
      end
    end)
    return gated
  end)
end

return M
