-- Recurrent networks as loops: the graph has the cell's ops once, and a run decides the number of steps.
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local loops = require("cg.control.while")
local nest = require("cg.core.nest")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local states = require("cg.recurrent.state")
local stepping = require("cg.recurrent.stepping")
local sweep = require("cg.control.sweep")

local M = {}

---@param tensor cg.Tensor
---@return cg.Tensor
local function swap_batch_and_time(tensor)
  local order = { 1, 0 }
  for axis = 3, #(tensor:_dims() or {}) do
    order[axis] = axis - 1
  end
  return shapes.transpose(tensor, order)
end

---@param inputs cg.Nest
---@param time_major? boolean
---@return cg.Nest
local function as_sequences(inputs, time_major)
  local tensors = nest.tensors(inputs, "inputs")
  for _, tensor in ipairs(nest.flatten(tensors)) do
    if #(tensor:_dims() or {}) < (build.is_list(tensors) and 2 or 3) then
      local advice = build.is_list(tensors) and ""
        or "; for one number a step, use cg.expand_dims(inputs, -1)"
      errors.raise(
        "ValueError",
        "the inputs must have the shape [%s, features], but got %s%s",
        time_major and "time, batch" or "batch, time",
        tensor,
        advice
      )
    end
  end
  return tensors
end

---Applies a cell to each step of a batch of sequences, in a loop.
---
---    local x = cg.placeholder(cg.float32, { cg.None, cg.None, 28 })
---    local outputs, state = cg.nn.dynamic_rnn(cg.nn.rnn_cell.LSTMCell(64), x, { dtype = cg.float32 })
---    print(outputs.shape, state.h.shape) --> (?, ?, 64)  (?, 64)
---@param cell any
---@param inputs any [batch, time, features], or a nesting of such tensors.
---@param sequence_length? cg.TensorLike For each sequence its length. After it, outputs are zero and the state stays.
---@param initial_state? cg.Nest Zeros if left out.
---@param dtype? cg.DType The type of those zeros.
---@param parallel_iterations? integer As for `while_loop`.
---@param swap_memory? boolean Has no effect, since there is one memory.
---@param time_major? boolean Inputs and outputs are [time, batch, features], which saves two copies.
---@param scope? string|cg.VariableScope "rnn" if left out.
---@return any outputs
---@return any state The last one.
function M.dynamic_rnn(
  cell,
  inputs,
  sequence_length,
  initial_state,
  dtype,
  parallel_iterations,
  swap_memory,
  time_major,
  scope
)
  local options = loops._options(parallel_iterations or 32)
  return stepping.in_scope(scope or "rnn", inputs, function()
    local rows = as_sequences(inputs, time_major)
    rows = time_major and rows or nest.map(rows, swap_batch_and_time)
    local first = nest.flatten(rows)[1]
    local batch_size = stepping.batch_size(first, 2)
    local state, lengths =
      stepping.first_state(cell, initial_state, batch_size, dtype),
      stepping.lengths(sequence_length, batch_size)
    local output_sizes, state_form = nest.flatten(cell:_size("output_size")), nil
    local function step(row, last_state, time)
      local output, next_state = stepping.step(cell, row, last_state, time, lengths)
      local parts = nest.flatten(output)
      for k = 1, math.max(#parts, #output_sizes) do
        if
          not (
            output_sizes[k]
            and parts[k]
            and parts[k].shape:is_compatible_with(states._batched(-1, output_sizes[k]))
          )
        then
          errors.raise(
            "ValueError",
            "the output of %s does not fit its output_size: part %d is %s, for the size %s",
            cell,
            k,
            parts[k],
            output_sizes[k]
          )
        end
      end
      state_form = next_state -- an LSTM's answers .c and .h, even if the first was a plain pair
      return next_state, output
    end
    local steps = lengths and build.op("Minimum", { shapes.shape(first)[1], reduce.reduce_max(lengths) })
    local function output_shape(k) return states._batched(batch_size, output_sizes[k]) end
    local last, outputs = sweep({
      rows = rows,
      state = state,
      step = step,
      source = "the cell",
      steps = steps,
      output_shape = output_shape,
      options = options,
    })
    return time_major and outputs or nest.map(outputs, swap_batch_and_time),
      nest.pack(state_form, nest.flatten(last))
  end)
end

---Runs one cell forwards and another backwards. `cg.concat(outputs, 2)` puts their outputs side by side.
---@param cell_fw any
---@param cell_bw any
---@param inputs any [batch, time, features], or a nesting of such tensors.
---@param sequence_length? cg.TensorLike The backward cell starts at each sequence's own end.
---@param initial_state_fw? cg.Nest
---@param initial_state_bw? cg.Nest
---@param dtype? cg.DType
---@param parallel_iterations? integer
---@param swap_memory? boolean
---@param time_major? boolean
---@param scope? string|cg.VariableScope "bidirectional_rnn" if left out.
---@return any[] outputs Forward and backward.
---@return any[] states Likewise.
function M.bidirectional_dynamic_rnn(
  cell_fw,
  cell_bw,
  inputs,
  sequence_length,
  initial_state_fw,
  initial_state_bw,
  dtype,
  parallel_iterations,
  swap_memory,
  time_major,
  scope
)
  local time_axis = time_major and 0 or 1
  local function reversed(tensor)
    if sequence_length == nil then return shapes.reverse(tensor, { time_axis }) end
    return shapes.reverse_sequence(tensor, stepping.as_lengths(sequence_length), time_axis, 1 - time_axis)
  end
  local function run(cell, sequences, state, name)
    return M.dynamic_rnn(
      cell,
      sequences,
      sequence_length,
      state,
      dtype,
      parallel_iterations,
      swap_memory,
      time_major,
      name
    )
  end
  return stepping.in_scope(scope or "bidirectional_rnn", inputs, function()
    inputs = as_sequences(inputs, time_major)
    local forward, state_fw = run(cell_fw, inputs, initial_state_fw, "fw")
    local backward, state_bw = run(cell_bw, nest.map(inputs, reversed), initial_state_bw, "bw")
    return { forward, nest.map(backward, reversed) }, { state_fw, state_bw }
  end)
end

return M
