-- Cells that add something to another. They have no scope of their own, so its variables keep their names.
local RNNCell = require("cg.recurrent.cell")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dropout = require("cg.nn.dropout")
local errors = require("cg.core.errors")
local native = require("cg.native")
local nest = require("cg.core.nest")
local random = require("cg.ops.random")
local states = require("cg.recurrent.state")
local unary = require("cg.ops.unary")

---@class cg.CellWrapper: cg.RNNCell
---@field wrapped_cell cg.RNNCell
local Wrapper = class.new("CellWrapper", RNNCell)

---@param cell cg.RNNCell
function Wrapper:_wrap(cell)
  RNNCell._check(cell, "`cell`")
  RNNCell.init(self)
  self.wrapped_cell, self.state_size, self.output_size =
    cell, cell:_size("state_size"), cell:_size("output_size")
end

---@param batch_size cg.TensorLike
---@param dtype cg.DType
---@return any
function Wrapper:zero_state(batch_size, dtype) return self.wrapped_cell:zero_state(batch_size, dtype) end

---@param inputs cg.Nest
---@param ... any
---@return any
---@return any
function Wrapper:_inner(inputs, ...)
  local output, state = self.wrapped_cell(inputs, ...)
  self:_hold_all_of(self.wrapped_cell)
  self.built = true
  return output, state
end

api.publish(Wrapper)

---Applies dropout to the inputs, the output or the state of a cell. Feed keep probabilities of 1 when testing.
---@class cg.DropoutWrapper: cg.CellWrapper
---@field _keep table<string, any> By "input", "output" and "state".
---@field _noise? table<string, cg.Tensor[]> The same at every step.
---@field _seed? integer
---@field _filter? cg.Callable
---@overload fun(...: any): cg.DropoutWrapper
local DropoutWrapper = class.new("DropoutWrapper", Wrapper)

---@param cell cg.RNNCell
---@param input_keep_prob? cg.TensorLike 1 if left out, as are the next two.
---@param output_keep_prob? cg.TensorLike
---@param state_keep_prob? cg.TensorLike The memory `c` of an LSTM is spared.
---@param variational_recurrent? boolean Drops the same units at every step of a run, in the whole batch. It needs `dtype`.
---@param input_size? any The size of the inputs, for variational dropout on them.
---@param dtype? cg.DType
---@param seed? integer
---@param dropout_state_filter_visitor? cg.Callable Takes a part of the state, and says whether it gets dropout: true, false, or for a list one of those for each item.
function DropoutWrapper:init(
  cell,
  input_keep_prob,
  output_keep_prob,
  state_keep_prob,
  variational_recurrent,
  input_size,
  dtype,
  seed,
  dropout_state_filter_visitor
)
  self:_wrap(cell)
  self._keep, self._seed, self._filter = {}, seed, dropout_state_filter_visitor
  for _, entry in ipairs({
    { "input", input_keep_prob },
    { "state", state_keep_prob },
    { "output", output_keep_prob },
  }) do
    local place, keep = entry[1], entry[2] or 1
    if type(keep) == "number" and not (keep > 0 and keep <= 1) then
      errors.raise("ValueError", "%s_keep_prob must be in (0, 1], not %s", place, keep)
    end
    self._keep[place] = keep ~= 1 and keep or nil
  end
  if not variational_recurrent then return end
  if not dtype or (self._keep.input and not input_size) then
    errors.raise(
      "ValueError",
      "variational_recurrent needs `dtype`, and with input_keep_prob also `input_size`"
    )
  end
  ---@cast dtype cg.DType
  self._noise = { input = self._keep.input and self:_draw("input", input_size, dtype) }
  self._noise.state = self:_draw("state", self.state_size, dtype)
  self._noise.output = self:_draw("output", self.output_size, dtype)
end

---TensorFlow's seed for one tensor.
---@param place string
---@param position integer
---@return integer?
function DropoutWrapper:_seed_for(place, position)
  return self._seed
    and tonumber(native.md5(("%d%s_%d"):format(self._seed, place, position - 1)):sub(1, 8), 16) % 2 ^ 31
end

---@param place string
---@param sizes cg.Nest
---@param dtype cg.DType
---@return cg.Tensor[]
function DropoutWrapper:_draw(place, sizes, dtype)
  local noise = nest.flatten(sizes)
  for k, size in ipairs(noise) do
    noise[k] = random.random_uniform(states._batched(1, size), nil, nil, dtype, self:_seed_for(place, k))
  end
  return noise
end

---Appends for each leaf of a state whether it gets dropout.
---@param state any
---@param verdict any What the filter has said of it so far.
---@param flags boolean[]
---@return boolean[]
function DropoutWrapper:_filtered(state, verdict, flags)
  if verdict == true and self._filter then
    verdict = self._filter(state)
  elseif verdict == true then
    verdict = states._is_lstm(state) and { false, true } or not class.is(state, "TensorArray")
  end
  if not build.is_list(state) then table.insert(flags, verdict == true) end
  for _, key in ipairs(build.is_list(state) and nest.keys(state) or {}) do
    self:_filtered(state[key], build.is_list(verdict) and verdict[key] == true or verdict == true, flags)
  end
  return flags
end

---@param place string
---@param value cg.Nest
---@return cg.Nest
function DropoutWrapper:_dropped(place, value)
  local keep = self._keep[place]
  if not keep then return value end
  local leaves, flags = nest.flatten(value), place == "state" and self:_filtered(value, true, {})
  for k, leaf in ipairs(leaves) do
    if (not flags or flags[k]) and self._noise then
      leaves[k] = leaf / keep * unary.floor(keep + self._noise[place][k])
      leaves[k]:set_shape(leaf.shape)
    elseif not flags or flags[k] then
      leaves[k] = dropout.dropout(leaf, keep, nil, self:_seed_for(place, k))
    end
  end
  return nest.pack(value, leaves)
end

---@param ... any
---@return any
---@return any
function DropoutWrapper:apply(...)
  local inputs, last_state, options = RNNCell._arguments(...)
  local output, state =
    self:_inner(self:_dropped("input", nest.tensors(inputs, "inputs")), last_state, options)
  state = self:_dropped("state", state)
  return self:_dropped("output", output), state
end

---Adds the inputs of a cell to its output.
---@class cg.ResidualWrapper: cg.CellWrapper
---@field _combine? cg.Callable
---@overload fun(...: any): cg.ResidualWrapper
local ResidualWrapper = class.new("ResidualWrapper", Wrapper)

---@param cell cg.RNNCell
---@param residual_fn? cg.Callable Takes the inputs and the cell's output, and gives the result in place of their sum.
function ResidualWrapper:init(cell, residual_fn)
  self:_wrap(cell)
  self._combine = residual_fn
end

---@param ... any
---@return any
---@return any
function ResidualWrapper:apply(...)
  local inputs, last_state, options = RNNCell._arguments(...)
  local output, state = self:_inner(inputs, last_state, options)
  if self._combine then return self._combine(inputs, output), state end
  local sums = {}
  nest.each_pair(output, inputs, function(part, input) table.insert(sums, input + part) end)
  return nest.pack(output, sums), state
end

return { DropoutWrapper = api.publish(DropoutWrapper), ResidualWrapper = api.publish(ResidualWrapper) }
