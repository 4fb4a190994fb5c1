-- What unrolled and looping networks share: the first state, and steps past the end of a sequence.
local RNNCell = require("cg.recurrent.cell")
local build = require("cg.core.build")
local class = require("cg.core.class")
local constants = require("cg.ops.constants")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local nest = require("cg.core.nest")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local tensor_shape = require("cg.core.tensor_shape")
local unary = require("cg.ops.unary")
local variable_scopes = require("cg.variables.scope")

local M = {}

---@param scope string|cg.VariableScope
---@param inputs cg.Nest
---@param body function
---@return any ...
function M.in_scope(scope, inputs, body)
  return build
    .graph_of(nest.flatten(inputs))
    :as_default(function() return variable_scopes._enter(scope, {}, body) end)
end

---@param tensor cg.Tensor
---@param position integer Of the batch's axis.
---@return integer|cg.Tensor
function M.batch_size(tensor, position)
  local known = tensor.shape[position]
  return type(known) == "number" and known or shapes.shape(tensor)[position]
end

---@param cell cg.RNNCell
---@param initial_state? cg.Nest
---@param batch_size integer|cg.Tensor
---@param dtype? cg.DType
---@return cg.Nest
function M.first_state(cell, initial_state, batch_size, dtype)
  RNNCell._check(cell, "`cell`")
  if initial_state ~= nil then return nest.tensors(initial_state, "initial_state", dtype) end
  if not dtype then
    errors.raise("ValueError", "without an initial_state, give the type of the state: { dtype = cg.float32 }")
  end
  return cell:zero_state(batch_size, assert(dtype))
end

---@param sequence_length cg.TensorLike Of any type of number.
---@return cg.Tensor
function M.as_lengths(sequence_length)
  return unary.cast(build.indices(sequence_length, "sequence_length"), dtypes.int32)
end

---@param sequence_length? cg.TensorLike
---@param batch_size integer|cg.Tensor
---@return cg.Tensor?
function M.lengths(sequence_length, batch_size)
  if sequence_length == nil then return nil end
  local lengths = M.as_lengths(sequence_length)
  if not tensor_shape.compatible(lengths:_dims(), { type(batch_size) == "number" and batch_size or -1 }) then
    errors.raise(
      "ValueError",
      "sequence_length must have one number for each sequence of the batch, but has the shape %s",
      lengths.shape
    )
  end
  lengths:set_shape({ -1 })
  local shape = shapes.shape(lengths)
  local fits = control._checked(
    shape,
    shape:equal(batch_size),
    "sequence_length must have one number for each sequence of the batch, but has"
  )
  return control._after(fits, lengths, "sequence_length")
end

---One step. A sequence that has ended keeps its state, and its output is zero.
---@param cell cg.RNNCell
---@param inputs cg.Nest
---@param state cg.Nest
---@param time integer|cg.Tensor
---@param lengths? cg.Tensor
---@return cg.Nest output
---@return cg.Nest state
function M.step(cell, inputs, state, time, lengths)
  local output, next_state = cell(inputs, state, {}) -- so that a state that is a map is never the options
  if not lengths then return output, next_state end
  local goes_on, kept = lengths:greater(time), {}
  local function unless_ended(new, old)
    if class.is(new, "TensorArray") or new.shape.ndims == 0 then return new end
    return select_ops.where(goes_on, new, old or constants.zeros_like(new))
  end
  errors.at("the cell's next state must be like its last", function()
    nest.each_pair(next_state, state, function(new, old) table.insert(kept, unless_ended(new, old)) end)
  end)
  return nest.map(output, unless_ended), nest.pack(next_state, kept)
end

return M
