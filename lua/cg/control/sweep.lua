-- A loop along the first axis of some tensors, which carries a state and stacks what each step gives.
local Carried = require("cg.control.carried")
local Loop = require("cg.control.loop")
local build = require("cg.core.build")
local class = require("cg.core.class")
local control = require("cg.ops.control")
local errors = require("cg.core.errors")
local lists = require("cg.ops.lists")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")

---@class cg.Sweep
---@field rows cg.Nest Tensors of one length.
---@field state? cg.Nest
---@field step fun(rows: cg.Nest, state: cg.Nest, index: cg.Tensor): cg.Nest, cg.Nest The next state and the output; either may be nil.
---@field source string How messages name the user's function.
---@field reverse? boolean From the last row to the first. The outputs keep the rows' order.
---@field steps? cg.Tensor Stops early; the outputs after that are zeros.
---@field output_shape? fun(position: integer): cg.ElementShape For outputs that no step may give.
---@field options cg.LoopOptions

---@param tensors cg.Tensor[]
---@return integer? known
---@return cg.Tensor length
local function common_length(tensors)
  local known, is_settled = nil, true
  for _, tensor in ipairs(tensors) do
    local dims = tensor:_dims() or { -1 }
    if #dims == 0 then
      errors.raise("ValueError", "%s is a scalar, which has no rows to go through", tensor)
    end
    if known and dims[1] >= 0 and dims[1] ~= known then
      errors.raise(
        "ValueError",
        "the tensors must have one length, but %s does not have %d rows",
        tensor,
        known
      )
    end
    known, is_settled = dims[1] >= 0 and dims[1] or known, is_settled and dims[1] >= 0
  end
  local length = shapes.shape(tensors[1])[1]
  if is_settled or #tensors == 1 then return known, length end
  local lengths = {}
  for k, tensor in ipairs(tensors) do
    lengths[k] = shapes.shape(tensor)[1]
  end
  lengths = build.tensor(lengths)
  return known,
    control._checked(lengths, lengths:equal(length), "the tensors must have one length, but have")[1]
end

---@param sweep cg.Sweep
---@param scope string
---@return cg.Nest state The last one.
---@return cg.Nest outputs
local function add_loop(sweep, scope)
  local tensors, row_lists = nest.flatten(sweep.rows), {}
  local known_length, length = common_length(tensors)
  for k, tensor in ipairs(tensors) do
    row_lists[k] = lists.from_rows(tensor)
  end
  local loop, output = Loop(build.graph_of(nil)), nil
  local state = sweep.state ~= nil and Carried(loop, sweep.state, "the state's part") or nil
  loop.body:as_default(function()
    local index, rows = sweep.reverse and length - 1 - loop.counter.value or loop.counter.value, {}
    for k, tensor in ipairs(tensors) do
      local dims = tensor:_dims()
      rows[k] = lists.get(row_lists[k], index, tensor.dtype, dims and { unpack(dims, 2) })
    end
    local next_state
    next_state, output = sweep.step(nest.pack(sweep.rows, rows), state and state:in_body(), index)
    if state then state:set_next(next_state, sweep.source) end
    output = output ~= nil
        and nest.map(output, function(part)
          if class.is(part, "TensorArray") then
            errors.raise("TypeError", "%s cannot give a TensorArray to be stacked", sweep.source)
          end
          return build.tensor(part)
        end)
      or nil
  end)
  local parts, collected = output and nest.flatten(output) or {}, {}
  for k, part in ipairs(parts) do
    collected[k] = loop:collect(part)
  end
  loop:finish(loop:counts_to(sweep.steps or length), scope, sweep.options)
  for k, part in ipairs(parts) do
    local list = sweep.steps and lists.resize(collected[k].final, length) or collected[k].final
    local stacked = lists.stack(
      list,
      part.dtype,
      sweep.output_shape and sweep.output_shape(k) or part:_dims(),
      known_length
    )
    if part:_dims() then stacked:set_shape({ -1, unpack(part:_dims()) }) end
    collected[k] = sweep.reverse and shapes.reverse(stacked, { 0 }) or stacked
  end
  return state and state:final(), output and nest.pack(output, collected)
end

---@param sweep cg.Sweep
---@return cg.Nest state The last one.
---@return cg.Nest outputs
return function(sweep)
  return build.scope("while", nest.flatten(sweep.rows), function(scope) return add_loop(sweep, scope) end)
end
