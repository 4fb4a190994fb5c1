-- Loops with a condition.
local Carried = require("cg.control.carried")
local Loop = require("cg.control.loop")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")
local values = require("cg.control.values")

local M = {}

local SHAPE_ADVICE =
  ". If it may change, give shape_invariants with cg.None there; if it does not, say so with set_shape"

---@param parallel_iterations? integer
---@param back_prop? boolean
---@return cg.LoopOptions
function M._options(parallel_iterations, back_prop)
  if (parallel_iterations or 1) < 1 then
    errors.raise("ValueError", "parallel_iterations must be 1 or more, not %s", parallel_iterations)
  end
  return { parallel_iterations = parallel_iterations, back_prop = back_prop }
end

---@param loop_vars any[]
---@param shape_invariants? any
---@return any[]?
local function flat_invariants(loop_vars, shape_invariants)
  if shape_invariants == nil then return nil end
  local flat = {}
  errors.at("shape_invariants", function()
    nest.each_pair(loop_vars, shape_invariants, function(_, shape) table.insert(flat, shape) end)
  end)
  return flat
end

---@param loop cg.Loop
---@param maximum_iterations cg.TensorLike
---@param goes_on cg.Tensor
---@return cg.Tensor
local function limited(loop, maximum_iterations, goes_on)
  local most = build.tensor_defaulting_to(maximum_iterations, dtypes.int32, "maximum_iterations")
  if not most.dtype.is_integer or #(most:_dims() or {}) > 0 then
    errors.raise("ValueError", "maximum_iterations must be one whole number, not %s", most)
  end
  local is_early = loop:counts_to(unary.cast(most, dtypes.int32))
  return loop.condition:as_default(function() return build.op("LogicalAnd", { is_early, goes_on }) end)
end

---Repeats `body` while `cond` holds, and returns the last values of the loop's variables: a list, or the one alone.
---Both functions are called once, now, to build the graph; the loop itself happens in a run.
---
---    local n = cg.placeholder(cg.int32, {})
---    local last = cg.while_loop(
---      function(k, _) return cg.less(k, n) end,
---      function(k, power) return k + 1, power * 2 end,
---      { cg.constant(0, cg.int32), 1 }
---    )
---    print(cg.Session():run(last[2], { [n] = 10 })) --> 1024
---@param cond cg.Callable Takes the variables, and returns one bool.
---@param body cg.Callable Takes the variables, and returns their next values, as a list or one by one.
---@param loop_vars any A list of Tensors, TensorArrays and nestings of them.
---@param shape_invariants? any For each variable the shape that always holds, if its first is too specific.
---@param parallel_iterations? integer An upper limit; here iterations run one at a time.
---@param back_prop? boolean If false, no gradient passes through the loop.
---@param swap_memory? boolean Has no effect, since there is one memory.
---@param name? string
---@param maximum_iterations? cg.TensorLike The loop ends after this many, whatever `cond` says.
---@param return_same_structure? boolean Keeps a list of one as a list.
---@return any
function M.while_loop(
  cond,
  body,
  loop_vars,
  shape_invariants,
  parallel_iterations,
  back_prop,
  swap_memory,
  name,
  maximum_iterations,
  return_same_structure
)
  local options = M._options(parallel_iterations, back_prop)
  if not build.is_list(loop_vars) or loop_vars[1] == nil then
    errors.raise(
      "TypeError",
      "loop_vars must be a list with at least one value, not %s",
      text.describe(loop_vars)
    )
  end
  return build.scope(name or "while", nest.flatten(loop_vars), function(scope)
    local loop = Loop(build.graph_of(nil))
    local carried = Carried(loop, loop_vars, "loop variable", flat_invariants(loop_vars, shape_invariants))
    local goes_on = loop.condition:as_default(function()
      local verdict = cond(unpack(carried:in_condition()))
      if type(verdict) == "boolean" and verdict and not maximum_iterations then
        errors.raise(
          "TypeError",
          "cond gave Lua's `true`, so the loop would never end; compare Tensors with cg.less or cg.not_equal"
        )
      end
      return values.condition(verdict)
    end)
    loop.body:as_default(function()
      local returned = values.returned_by("the body", body(unpack(carried:in_body())))
      local is_bare = #loop_vars == 1 and not nest.same_structure(loop_vars, returned)
      carried:set_next(is_bare and { returned } or returned, "the body", SHAPE_ADVICE)
    end)
    loop:finish(maximum_iterations and limited(loop, maximum_iterations, goes_on) or goes_on, scope, options)
    local results = nest.map(
      carried:final(),
      function(result)
        return class.is(result, "Tensor") and build.op("Identity", { result }, nil, "Exit") or result
      end
    )
    return #loop_vars == 1 and not return_same_structure and results[1] or results
  end)
end

return M
