-- The translations of ops that pass a tensor on, check it, or work on shapes and diagonals.
local build = require("cg.core.build")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local pad = require("cg.ops.pad")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")
local tools = require("cg.exchange.translations.tools")

local M = {}

---@type cg.Translation
function M.ShapeN(draft)
  local results, out_type = {}, draft:attr("out_type", "type", dtypes.int32)
  for k, input in ipairs(draft.inputs) do
    results[k] = build.op("Shape", { input }, { out_type = out_type })
  end
  return tools.finish(draft, results)
end

---Where each part of a concatenation starts.
---@type cg.Translation
function M.ConcatOffset(draft)
  local axis, first = draft.inputs[1], draft.inputs[2]
  if not first then draft:take_inputs(2) end
  local rank = build.op("Size", { first })
  local along =
    build.op("OneHot", { axis % rank, rank, build.tensor(1, first.dtype), build.tensor(0, first.dtype) })
  local offsets = { build.op("ZerosLike", { first }) }
  for k = 2, #draft.inputs - 1 do
    offsets[k] = offsets[k - 1] + draft.inputs[k] * along
  end
  return tools.finish(draft, offsets)
end

---Its message is for TensorFlow's refusal to differentiate a gradient op. Our own derivatives refuse for themselves.
---@type cg.Translation
function M.PreventGradient(draft)
  draft:attr("message", "string", "")
  return draft:add("Identity")
end

---@param x cg.Tensor
---@param holds cg.Tensor
---@param message any[]
---@return cg.Tensor
local function checked(x, holds, message)
  return control._after(build.node("Assert", { reduce.reduce_all(holds), message }), x)
end

---@type cg.Translation
function M.CheckNumericsV2(draft) return draft:add("CheckNumerics") end

M.Empty = tools.composed(1, function(draft, shape)
  local dtype = draft:attr("dtype", "type")
  draft:attr("init", "bool", false) -- zeros do for any values too
  return build.op("Fill", { shape, build.tensor(dtype == dtypes.string and "" or 0, dtype) })
end)

M.BroadcastArgs = tools.composed(2, function(_, a, b)
  local rank = sizes.at_least(shapes.size(a), shapes.size(b))
  local function extended(shape) return pad.pad(shape, { { rank - shapes.size(shape), 0 } }, nil, nil, 1) end
  a, b = extended(a), extended(b)
  local result = build.op("SelectV2", { a:equal(1), b, a })
  return checked(
    result,
    build.op("LogicalOr", { b:equal(1), b:equal(result) }),
    { "Incompatible shapes:", a, b }
  )
end)

M.Roll = tools.composed(3, function(draft, x, shifts, axes_input)
  local axes, shape = tools.known(axes_input, "axis"), sizes.of(x)
  tools.will_add(draft, 8 * #axes)
  for k, shift in ipairs(sizes.listed(shifts, #axes)) do
    local size = shape[axes[k] + 1 + (axes[k] < 0 and #shape or 0)]
      or errors.raise("ValueError", "%s has no axis %d", x, axes[k])
    x = build.op("GatherV2", { x, (sizes.range(size) - shift) % sizes.at_least(size, 1), axes[k] })
  end
  return x
end)

M.MirrorPadGrad = tools.composed(2, function(draft, grad, paddings)
  local shape = shapes.shape(grad, nil, paddings.dtype) - reduce.reduce_sum(paddings, 1)
  local mode = tools.choice(draft, "mode", { "REFLECT", "SYMMETRIC" })
  return tools.gradient(function(x) return pad.pad(x, paddings, mode) end, tools.zeros(shape, grad), grad)
end)

---The later forms, as far as they do what the first did: the main diagonal of a square.
for op, form in pairs({
  MatrixDiag = { inputs = 1, constants = { 0, -1, -1 }, has_padding = true },
  MatrixDiagPart = { inputs = 1, constants = { 0 }, has_padding = true },
  MatrixSetDiag = { inputs = 2, constants = { 0 } },
}) do
  M[op .. "V2"] = function(draft)
    local inputs = { draft:take_inputs(form.inputs + #form.constants + (form.has_padding and 1 or 0)) }
    draft:attr("align", "string", "") -- of diagonals that differ in length
    for k, expected in ipairs(form.constants) do
      for _, value in ipairs(tools.known(inputs[form.inputs + k], "k, num_rows or num_cols")) do
        if value ~= expected then
          errors.raise("UnimplementedError", "only the main diagonal is supported")
        end
      end
    end
    if op ~= "MatrixDiag" then return draft:add(op, { unpack(inputs, 1, form.inputs) }) end
    local is_diagonal = build.op("MatrixDiag", { build.op("OnesLike", { inputs[1] }) }):not_equal(0)
    return draft:add("SelectV2", { is_diagonal, build.op("MatrixDiag", { inputs[1] }), inputs[5] })
  end
  M[op .. "V3"] = M[op .. "V2"]
end

return M
