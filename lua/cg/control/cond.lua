-- Conditionals.
local Body = require("cg.core.body")
local None = require("cg.core.none")
local api = require("cg.core.api")
local branches = require("cg.control.branches")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

local NAMES = { "true_fn", "false_fn" }

---@param pred cg.TensorLike
---@return cg.Tensor
local function scalar_condition(pred)
  pred = build.tensor_defaulting_to(pred, dtypes.bool, "pred")
  local dims = pred:_dims()
  if pred.dtype ~= dtypes.bool then
    errors.raise("TypeError", "the condition must be a bool Tensor, such as cg.less(x, y), not %s", pred)
  end
  if (tensor_shape.count(dims) or 1) ~= 1 then
    errors.raise(
      "ValueError",
      "the condition must be one bool, not %s. To choose element by element, use cg.where",
      pred
    )
  end
  return dims and #dims == 0 and pred or shapes.reshape(pred, {})
end

---@param name string
---@param strict? boolean
---@param ... any What the branch's function returned.
---@return cg.Nest
local function returned_by(name, strict, ...)
  local result = select("#", ...) > 1 and { ... } or (...)
  if result == nil or result == None then
    errors.raise("ValueError", "%s must return something; for nothing, return cg.no_op()", name)
  end
  if
    not strict
    and build.is_list(result)
    and result[1] ~= nil
    and next(result, 1) == nil
    and next(result) == 1
  then
    return result[1]
  end
  return result
end

---An Operation becomes `true`, once it has run.
---@param leaf any
---@param other any Its counterpart in the other branch, which decides the type of a plain number.
---@return cg.Tensor
local function as_result(leaf, other)
  if class.is(leaf, "Operation") then
    return build
      .graph_of(nil)
      :control_dependencies({ leaf }, function() return build.tensor(true, nil, "done") end)
  end
  return build.tensor_defaulting_to(leaf, build.dtype_of(other))
end

---The results of `true_fn` in runs where `pred` holds, and otherwise those of `false_fn`. Both are called once, now;
---of the ops that they make, only the chosen ones run. What they use from outside always runs.
---
---    local x = cg.placeholder(cg.float32, {})
---    local y = cg.cond(cg.less(x, 0), function() return -x end, function() return x * 10 end)
---    print(cg.Session():run(y, { [x] = 2 })) --> 20
---@param pred cg.TensorLike One bool.
---@param true_fn? cg.Callable Returns a Tensor or Operation, or a nesting of them. Several values count as a list.
---@param false_fn? cg.Callable Returns the same nesting, with the same types.
---@param strict? boolean Keeps a list of one as a list.
---@param name? string
---@param fn1? cg.Callable The older name of `true_fn`.
---@param fn2? cg.Callable The older name of `false_fn`.
---@return any
function M.cond(pred, true_fn, false_fn, strict, name, fn1, fn2)
  local makers = { api.either("true_fn", true_fn, "fn1", fn1), api.either("false_fn", false_fn, "fn2", fn2) }
  if not makers[1] or not makers[2] then
    errors.raise("TypeError", "cg.cond needs two functions, true_fn and false_fn")
  end
  return build.scope(name or "cond", pred, function(scope)
    pred = scalar_condition(pred)
    local sides, returned = {}, {}
    for k, maker in ipairs(makers) do
      sides[k] = { body = Body(build.graph_of(pred)), results = {} }
      returned[k] = returned_by(NAMES[k], strict, sides[k].body:as_default(function() return maker() end))
    end
    if not nest.same_structure(returned[1], returned[2]) then
      errors.raise(
        "ValueError",
        "true_fn and false_fn must return the same nesting, but return %s and %s",
        nest.outline(returned[1]),
        nest.outline(returned[2])
      )
    end
    local leaves = { nest.flatten(returned[1]), nest.flatten(returned[2]) }
    for k, side in ipairs(sides) do
      for position, leaf in ipairs(leaves[k]) do
        side.results[position] = side.body:as_default(
          function() return as_result(leaf, leaves[3 - k][position]) end
        )
      end
    end
    return nest.pack(returned[1], branches.make(pred, sides, scope).outputs)
  end)
end

return M
