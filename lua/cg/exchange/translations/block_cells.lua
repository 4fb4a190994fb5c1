-- The translations of the recurrent cells that tf.contrib.rnn has as single ops.
local build = require("cg.core.build")
local constants = require("cg.ops.constants")
local errors = require("cg.core.errors")
local functional = require("cg.control.functional")
local join = require("cg.ops.join")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")
local unary = require("cg.ops.unary")

local M = {}

local sigmoid, tanh = unary.sigmoid, unary.tanh

---@param x cg.Tensor
---@param h cg.Tensor
---@param weights cg.Tensor
---@param bias cg.Tensor
---@return cg.Tensor
local function affine(x, h, weights, bias)
  return build.op("BiasAdd", { build.op("MatMul", { join.concat({ x, h }, 1), weights }), bias })
end

---One step, which gives the gates and states in the order of the ops' outputs: i, cs, f, o, ci, co, h.
---@param draft cg.Draft
---@param parameters cg.Tensor[] The weights, the three peepholes and the bias.
---@return fun(x: cg.Tensor, cs: cg.Tensor, h: cg.Tensor): cg.Tensor[]
local function lstm(draft, parameters)
  local w, wci, wcf, wco, b = unpack(parameters)
  local is_v2, peeps = draft.def.op == "BlockLSTMV2", draft:attr("use_peephole", "bool", false)
  local forget_bias = is_v2 and 0 or draft:attr("forget_bias", "float", 1)
  local clip = draft:attr("cell_clip", "float", is_v2 and 0 or 3)
  return function(x, previous, h)
    local i, ci, f, o = unpack(join.split(affine(x, h, w, b), 4, 1))
    if is_v2 then
      ci, f = f, ci
    end
    f = f + forget_bias
    i, f, ci =
      sigmoid(peeps and i + previous * wci or i), sigmoid(peeps and f + previous * wcf or f), tanh(ci)
    local cs = ci * i + previous * f
    if clip > 0 then cs = build.op("Maximum", { build.op("Minimum", { cs, clip }), -clip }) end
    o = sigmoid(peeps and o + cs * wco or o)
    local co = tanh(cs)
    return { i, cs, f, o, ci, co, co * o }
  end
end

M.LSTMBlockCell = tools.composed(
  8,
  function(draft, x, cs, h, ...) return unpack(lstm(draft, { ... })(x, cs, h)) end
)

---The steps from `length` on give zeros.
M.BlockLSTM = tools.composed(9, function(draft, length, x, cs, h, ...)
  local step, steps = lstm(draft, { ... }), sizes.of(x, 3)[1]
  if not x.dtype.is_floating then errors.raise("TypeError", "%s must hold floats", x) end
  local outputs = functional.scan(function(state, row)
    local results = step(row, state[2], state[7])
    for _, result in ipairs(results) do
      result:set_shape(cs.shape)
    end
    return results
  end, x, { cs, cs, cs, cs, cs, cs, shapes.reshape(h, shapes.shape(cs)) })
  local is_used = shapes.reshape(sizes.range(steps):less(unary.to_int32(length)), { steps, 1, 1 })
  for k, output in ipairs(outputs) do
    outputs[k] = select_ops.where_v2(is_used, output, 0)
  end
  return unpack(outputs)
end)
M.BlockLSTMV2 = M.BlockLSTM

M.LSTMBlockCellGrad = tools.composed(16, function(draft, _, previous, _, _, wci, wcf, wco, _, ...)
  local i, cs, f, o, ci, co, of_cs, of_h = ...
  local peeps, of_o = draft:attr("use_peephole", "bool"), o * (1 - o) * of_h * co
  of_cs = (1 - co * co) * of_h * o + (peeps and of_cs + of_o * wco or of_cs)
  local of_i, of_f = i * (1 - i) * of_cs * ci, f * (1 - f) * of_cs * previous
  local of_gates = join.concat({ of_i, (1 - ci * ci) * of_cs * i, of_f, of_o }, 1)
  if not peeps then
    return of_cs * f,
      of_gates,
      constants.zeros_like(wci),
      constants.zeros_like(wcf),
      constants.zeros_like(wco)
  end
  return of_cs * f + of_i * wci + of_f * wcf,
    of_gates,
    reduce.reduce_sum(of_i * previous, 0),
    reduce.reduce_sum(of_f * previous, 0),
    reduce.reduce_sum(of_o * cs, 0)
end)

M.GRUBlockCell = tools.composed(6, function(_, x, h, w_ru, w_c, b_ru, b_c)
  local r, u = unpack(join.split(sigmoid(affine(x, h, w_ru, b_ru)), 2, 1))
  local c = tanh(affine(x, h * r, w_c, b_c))
  return r, u, c, u * (h - c) + c
end)

M.GRUBlockCellGrad = tools.composed(10, function(_, x, h, w_ru, w_c, _, _, r, u, c, of_h)
  local widths = build.indices({ sizes.of(x, 2)[2], sizes.of(h, 2)[2] })
  local function back_through(grad, weights)
    local both = build.op("MatMul", { grad, weights }, { transpose_b = true })
    return unpack(build.node("SplitV", { both, widths, 1 }, { num_split = 2 }).outputs)
  end
  local of_c = of_h * (1 - u) * (1 - c * c)
  local of_x, of_reset_h = back_through(of_c, w_c)
  local of_gates = join.concat({ of_reset_h * h * r * (1 - r), of_h * (h - c) * u * (1 - u) }, 1)
  local of_x_by_gates, of_h_by_gates = back_through(of_gates, w_ru)
  return of_x + of_x_by_gates, of_h_by_gates + of_reset_h * r + of_h * u, of_c, of_gates
end)

return M
