-- Loops over the rows of tensors.
local None = require("cg.core.none")
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local loops = require("cg.control.while")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")
local sweep = require("cg.control.sweep")
local values = require("cg.control.values")

local M = {}

---@param results cg.Nest
---@param infer_shape? boolean
---@return cg.Nest
local function with_shapes_if(results, infer_shape)
  if infer_shape ~= false then return results end
  return nest.map(
    results,
    function(result) return build.op("PlaceholderWithDefault", { result }, { shape = None }, "shapeless") end
  )
end

---@param result cg.Nest
---@param dtype any
---@return cg.Nest
local function typed(result, dtype)
  if not nest.same_structure(dtype, result) then
    errors.raise(
      "ValueError",
      "dtype has the nesting %s, but fn returns %s",
      nest.outline(dtype),
      nest.outline(result)
    )
  end
  local types, leaves = nest.flatten(dtype), nest.flatten(result)
  for k, leaf in ipairs(leaves) do
    leaves[k] = build.typed_tensor(leaf, dtypes.as_dtype(types[k]), "result")
  end
  return nest.pack(result, leaves)
end

---Applies a function to each row, in a loop, and stacks the results.
---
---    local sums = cg.map_fn(function(row) return cg.reduce_sum(row) end, { { 1, 2 }, { 3, 4 } })
---    print(cg.Session():run(sums)) --> [3. 7.]
---@param fn cg.Callable Takes a row, or a nesting of rows; returns a Tensor or a nesting of them.
---@param elems cg.Components A tensor, or a nesting of tensors of one length.
---@param dtype? any The type of the result, or a nesting of types, to insist on.
---@param parallel_iterations? integer As for `while_loop`.
---@param back_prop? boolean If false, no gradient passes through the loop.
---@param swap_memory? boolean Has no effect, since there is one memory.
---@param infer_shape? boolean If false, nothing is known of the result's shape before a run.
---@param name? string
---@return any
function M.map_fn(fn, elems, dtype, parallel_iterations, back_prop, swap_memory, infer_shape, name)
  local function step(rows)
    local result = values.returned_by("fn", fn(rows))
    return nil, dtype and typed(result, dtype) or result
  end
  local options = loops._options(parallel_iterations, back_prop)
  return build.scope(name or "map", nest.flatten(elems), function()
    local _, results =
      sweep({ rows = nest.tensors(elems, "elems"), step = step, source = "fn", options = options })
    return with_shapes_if(results, infer_shape)
  end)
end

---Without an initializer, the first row is the first state.
---@param fn cg.Callable
---@param elems cg.Components
---@param initializer? cg.Nest
---@param how { reverse?: boolean, stacks?: boolean, options: cg.LoopOptions }
---@return cg.Nest
local function accumulate(fn, elems, initializer, how)
  local rows = nest.tensors(elems, "elems")
  local state
  if initializer == nil then
    state = nest.map(rows, function(tensor) return tensor:slice(how.reverse and -1 or 0) end)
    rows = nest.map(rows, function(tensor) return tensor:slice(how.reverse and ":-1" or "1:") end)
  else
    state = nest.tensors(initializer, "initializer", build.dtype_of(nest.flatten(rows)))
  end
  local function step(row, so_far)
    local result = values.returned_by("fn", fn(so_far, row))
    return result, how.stacks and result or nil
  end
  local firsts = nest.flatten(state)
  local last, all = sweep({
    rows = rows,
    state = state,
    step = step,
    source = "fn",
    reverse = how.reverse,
    options = how.options,
    output_shape = function(k) return derivative.shape(firsts[k]) end,
  })
  if not how.stacks or initializer ~= nil then return how.stacks and all or last end
  local parts = nest.flatten(all)
  for k, first in ipairs(firsts) do
    first = shapes.expand_dims(first, 0)
    parts[k] = join.concat(how.reverse and { parts[k], first } or { first, parts[k] }, 0)
  end
  return nest.pack(all, parts)
end

---Goes through the rows with `state = fn(state, row)`, and stacks the states.
---
---    print(cg.Session():run(cg.scan(cg.add, { 1, 2, 3 }))) --> [1. 3. 6.]
---@param fn cg.Callable
---@param elems cg.Components A tensor, or a nesting of tensors of one length.
---@param initializer? cg.Nest The state before the first row. If left out, the first row is the first state.
---@param parallel_iterations? integer As for `while_loop`.
---@param back_prop? boolean If false, no gradient passes through the loop.
---@param swap_memory? boolean Has no effect, since there is one memory.
---@param infer_shape? boolean If false, nothing is known of the result's shape before a run.
---@param reverse? boolean From the last row to the first.
---@param name? string
---@return any
function M.scan(
  fn,
  elems,
  initializer,
  parallel_iterations,
  back_prop,
  swap_memory,
  infer_shape,
  reverse,
  name
)
  local how = { reverse = reverse, stacks = true, options = loops._options(parallel_iterations, back_prop) }
  return build.scope(
    name or "scan",
    nest.flatten(elems),
    function() return with_shapes_if(accumulate(fn, elems, initializer, how), infer_shape) end
  )
end

---The last state of a `scan`.
---@param fn cg.Callable
---@param elems cg.Components
---@param initializer? cg.Nest
---@param parallel_iterations? integer
---@param back_prop? boolean
---@param swap_memory? boolean
---@param name? string
---@return any
function M.foldl(fn, elems, initializer, parallel_iterations, back_prop, swap_memory, name)
  local how = { options = loops._options(parallel_iterations, back_prop) }
  return build.scope(
    name or "foldl",
    nest.flatten(elems),
    function() return accumulate(fn, elems, initializer, how) end
  )
end

---The last state of a `scan` from the last row to the first.
---@param fn cg.Callable
---@param elems cg.Components
---@param initializer? cg.Nest
---@param parallel_iterations? integer
---@param back_prop? boolean
---@param swap_memory? boolean
---@param name? string
---@return any
function M.foldr(fn, elems, initializer, parallel_iterations, back_prop, swap_memory, name)
  local how = { reverse = true, options = loops._options(parallel_iterations, back_prop) }
  return build.scope(
    name or "foldr",
    nest.flatten(elems),
    function() return accumulate(fn, elems, initializer, how) end
  )
end

return M
