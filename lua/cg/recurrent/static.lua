-- Recurrent networks that are unrolled: the graph has the cell's ops once for each step.
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local nest = require("cg.core.nest")
local shapes = require("cg.ops.shapes")
local stepping = require("cg.recurrent.stepping")
local text = require("cg.core.text")

local M = {}

---@param inputs any
---@return cg.Nest[]
local function as_steps(inputs)
  if not build.is_list(inputs) or inputs[1] == nil then
    errors.raise(
      "TypeError",
      "`inputs` must be a list with a [batch, features] tensor for each step, not %s; use cg.unstack(x, { axis = 1 }), or dynamic_rnn",
      text.describe(inputs)
    )
  end
  local steps = {}
  for k = 1, table.maxn(inputs) do
    steps[k] = nest.tensors(inputs[k], "inputs")
  end
  return steps
end

---Applies a cell to each of a list of inputs in turn.
---@param cell any
---@param inputs any A list with a [batch, features] tensor for each step.
---@param initial_state? cg.Nest Zeros if left out.
---@param dtype? cg.DType The type of those zeros.
---@param sequence_length? cg.TensorLike For each sequence its length. After it, outputs are zero and the state stays.
---@param scope? string|cg.VariableScope "rnn" if left out.
---@return any[] outputs One for each step.
---@return any state The last one.
function M.static_rnn(cell, inputs, initial_state, dtype, sequence_length, scope)
  return stepping.in_scope(scope or "rnn", inputs, function(variable_scope)
    local steps, outputs = as_steps(inputs), {}
    local first = nest.flatten(steps[1])[1]
    if first.shape.ndims == 0 then
      errors.raise("ValueError", "each input must have the shape [batch, features], but got %s", first)
    end
    local batch_size = stepping.batch_size(first, 1)
    local state, lengths =
      stepping.first_state(cell, initial_state, batch_size, dtype),
      stepping.lengths(sequence_length, batch_size)
    for time, step in ipairs(steps) do
      if time > 1 then variable_scope:reuse_variables() end
      outputs[time], state = stepping.step(cell, step, state, time - 1, lengths)
    end
    return outputs, state
  end)
end

---@param steps cg.Nest[]
---@param lengths? cg.TensorLike
---@return cg.Nest[]
local function reversed(steps, lengths)
  local by_leaf, result = {}, {}
  for time, step in ipairs(steps) do
    result[#steps + 1 - time] = step
    for k, leaf in ipairs(nest.flatten(step)) do
      by_leaf[k] = by_leaf[k] or {}
      by_leaf[k][time] = leaf
    end
  end
  if lengths == nil then return result end
  for k, leaves in ipairs(by_leaf) do
    by_leaf[k] =
      join.unstack(shapes.reverse_sequence(join.stack(leaves), stepping.as_lengths(lengths), 0, 1), #steps)
  end
  for time, step in ipairs(steps) do
    local leaves = {}
    for k, all in ipairs(by_leaf) do
      leaves[k] = all[time]
    end
    result[time] = nest.pack(step, leaves)
  end
  return result
end

---Runs one cell forwards and another backwards, and puts their outputs side by side.
---@param cell_fw any
---@param cell_bw any
---@param inputs any A list with a [batch, features] tensor for each step.
---@param initial_state_fw? cg.Nest
---@param initial_state_bw? cg.Nest
---@param dtype? cg.DType
---@param sequence_length? cg.TensorLike The backward cell starts at each sequence's own end.
---@param scope? string|cg.VariableScope "bidirectional_rnn" if left out.
---@return any[] outputs
---@return any state_fw
---@return any state_bw
function M.static_bidirectional_rnn(
  cell_fw,
  cell_bw,
  inputs,
  initial_state_fw,
  initial_state_bw,
  dtype,
  sequence_length,
  scope
)
  return stepping.in_scope(scope or "bidirectional_rnn", inputs, function()
    local steps = as_steps(inputs)
    local outputs, state_fw = M.static_rnn(cell_fw, steps, initial_state_fw, dtype, sequence_length, "fw")
    local backward, state_bw =
      M.static_rnn(cell_bw, reversed(steps, sequence_length), initial_state_bw, dtype, sequence_length, "bw")
    for time, other in ipairs(reversed(backward, sequence_length)) do
      local joined = {}
      nest.each_pair(outputs[time], other, function(a, b) table.insert(joined, join.concat({ a, b }, -1)) end)
      outputs[time] = nest.pack(other, joined)
    end
    return outputs, state_fw, state_bw
  end)
end

return M
