-- Long short-term memory. With i, j, f, o = split(matmul([inputs, h], kernel) + bias):
--   c = c * sigmoid(f + forget_bias) + sigmoid(i) * activation(j)
--   h = activation(c) * sigmoid(o)
local RNNCell = require("cg.recurrent.cell")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local clip = require("cg.ops.clip")
local errors = require("cg.core.errors")
local gated = require("cg.recurrent.gated")
local join = require("cg.ops.join")
local layer_settings = require("cg.layers.settings")
local matmul = require("cg.ops.matmul")
local states = require("cg.recurrent.state")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")

---An LSTM, optionally with peepholes, clipping and a projection (Sak et al., 2014). The columns of its kernel are the
---input gate, the new input, the forget gate and the output gate.
---@class cg.LSTMCell: cg.RNNCell
---@field num_units integer
---@field activation cg.Callable
---@field _settings table<string, any>
---@field _map cg.Affine
---@field _peepholes? table<string, cg.Variable>
---@field _projection? cg.Variable
---@overload fun(...: any): cg.LSTMCell
local LSTMCell = class.new("LSTMCell", RNNCell)

---@param num_units integer
---@param activation? cg.Callable|string
---@param settings table<string, any>
function LSTMCell:_configure(num_units, activation, settings)
  gated.configure(self, num_units, activation)
  self._settings, self.output_size =
    settings, settings.num_proj and layer_settings.count("num_proj", settings.num_proj) or num_units
  self.state_size = settings.is_joined and num_units + self.output_size
    or states.LSTMStateTuple(num_units, self.output_size)
end

---@param num_units integer
---@param use_peepholes? boolean Lets the gates see the memory.
---@param cell_clip? number Limits the size of the memory's values.
---@param initializer? any For all but the bias.
---@param num_proj? integer Projects the output to this size.
---@param proj_clip? number Limits the size of the projected values.
---@param num_unit_shards? integer Not supported.
---@param num_proj_shards? integer Not supported.
---@param forget_bias? number Added to the forget gate; 1 if left out.
---@param state_is_tuple? boolean If false, the state is one tensor: c and h side by side.
---@param activation? cg.Callable|string tanh if left out.
---@param reuse? boolean|string
---@param name? string
---@param dtype? cg.DType
function LSTMCell:init(
  num_units,
  use_peepholes,
  cell_clip,
  initializer,
  num_proj,
  proj_clip,
  num_unit_shards,
  num_proj_shards,
  forget_bias,
  state_is_tuple,
  activation,
  reuse,
  name,
  dtype
)
  api.unsupported("num_unit_shards", num_unit_shards)
  api.unsupported("num_proj_shards", num_proj_shards)
  if proj_clip and not num_proj then errors.raise("ValueError", "proj_clip needs num_proj") end
  self:_init_reusing(reuse, name, dtype)
  self:_configure(num_units, activation, {
    use_peepholes = use_peepholes,
    cell_clip = cell_clip,
    initializer = initializer,
    num_proj = num_proj,
    proj_clip = proj_clip,
    forget_bias = forget_bias or 1,
    is_joined = state_is_tuple == false,
  })
end

---@param input_shape any
function LSTMCell:build(input_shape)
  local settings, units = self._settings, self.num_units
  local function weight(name, shape) return self:add_weight(name, shape, nil, settings.initializer) end
  self._map = gated.affine(self, input_shape, "", 4 * units, settings.initializer)
  if settings.use_peepholes then
    self._peepholes = {
      f = weight("w_f_diag", { units }),
      i = weight("w_i_diag", { units }),
      o = weight("w_o_diag", { units }),
    }
  end
  self._projection = settings.num_proj and weight("projection/kernel", { units, settings.num_proj })
  self.built = true
end

---@param state any
---@return cg.Tensor c
---@return cg.Tensor h
function LSTMCell:_parts_of(state)
  if self._settings.is_joined then
    gated.check_state(self, state, self.state_size)
    return state:slice(":", { to = self.num_units }), state:slice(":", { from = self.num_units })
  end
  if not build.is_list(state) or #state ~= 2 then
    errors.raise(
      "ValueError",
      "the state of the cell %s is a pair { c, h }, as its zero_state gives, not %s",
      self.name,
      text.describe(state)
    )
  end
  gated.check_state(self, state[1], self.num_units)
  return state[1], state[2]
end

---@param x cg.Tensor
---@param limit? number
---@return cg.Tensor
local function clipped(x, limit) return limit and clip.clip_by_value(x, -limit, limit) or x end

---@param inputs cg.Tensor
---@param state any
---@return cg.Tensor
---@return any
function LSTMCell:call(inputs, state)
  local settings, peepholes = self._settings, self._peepholes
  local c, h = self:_parts_of(state)
  local i, j, f, o = unpack(join.split(gated.apply(self, self._map, inputs, h), 4, 1))
  f = f + settings.forget_bias
  if peepholes then
    f, i = f + peepholes.f * c, i + peepholes.i * c
  end
  c = clipped(c * unary.sigmoid(f) + unary.sigmoid(i) * self.activation(j), settings.cell_clip)
  h = self.activation(c) * unary.sigmoid(peepholes and o + peepholes.o * c or o)
  if self._projection then h = clipped(matmul.matmul(h, self._projection), settings.proj_clip) end
  return h, settings.is_joined and join.concat({ c, h }, 1) or states.LSTMStateTuple(c, h)
end

---An LSTMCell without peepholes, clipping or a projection.
---@class cg.BasicLSTMCell: cg.LSTMCell
---@overload fun(...: any): cg.BasicLSTMCell
local BasicLSTMCell = class.new("BasicLSTMCell", LSTMCell)

---@param num_units integer
---@param forget_bias? number Added to the forget gate; 1 if left out.
---@param state_is_tuple? boolean If false, the state is one tensor: c and h side by side.
---@param activation? cg.Callable|string tanh if left out.
---@param reuse? boolean|string
---@param name? string
---@param dtype? cg.DType
function BasicLSTMCell:init(num_units, forget_bias, state_is_tuple, activation, reuse, name, dtype)
  self:_init_reusing(reuse, name, dtype)
  self:_configure(
    num_units,
    activation,
    { forget_bias = forget_bias or 1, is_joined = state_is_tuple == false }
  )
end

return { LSTMCell = api.publish(LSTMCell), BasicLSTMCell = api.publish(BasicLSTMCell) }
