-- Conditionals.
local Body = require("cg.core.body")
local api = require("cg.core.api")
local branches = require("cg.control.branches")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local values = require("cg.control.values")

local M = {}

---@param pred cg.TensorLike
---@param makers cg.Callable[] For true and for false.
---@param labels string[] How messages name them.
---@param strict? boolean
---@param name string
---@return any
function M._choose(pred, makers, labels, strict, name)
  return build.scope(name, pred, function(scope)
    pred = values.condition(pred)
    local sides, returned = {}, {}
    for k, maker in ipairs(makers) do
      sides[k] = { body = Body(build.graph_of(pred)), results = {} }
      local result = values.returned_by(labels[k], sides[k].body:as_default(function() return maker() end))
      if not strict and values.is_list_of_one(result) then result = result[1] end
      returned[k] = result
    end
    if not nest.same_structure(returned[1], returned[2]) then
      errors.raise(
        "ValueError",
        "%s and %s must return the same nesting, but return %s and %s",
        labels[1],
        labels[2],
        nest.outline(returned[1]),
        nest.outline(returned[2])
      )
    end
    local leaves = { nest.flatten(returned[1]), nest.flatten(returned[2]) }
    for k, side in ipairs(sides) do
      for position, leaf in ipairs(leaves[k]) do
        local other = leaves[3 - k][position]
        values.check_same_kind(leaf, other, "result " .. position)
        side.results[position] = side.body:as_default(
          function() return values.to_tensor(leaf, build.dtype_of(other)) end
        )
      end
    end
    local outputs, results = branches.make(pred, sides, scope).outputs, {}
    for position, leaf in ipairs(leaves[1]) do
      results[position] = values.like(leaf, outputs[position])
    end
    return nest.pack(returned[1], results)
  end)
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
  return M._choose(pred, makers, { "true_fn", "false_fn" }, strict, name or "cond")
end

return M
