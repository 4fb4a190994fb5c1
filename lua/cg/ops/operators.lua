-- The operators and the methods that Tensors and Variables share.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local compare = require("cg.ops.compare")
local errors = require("cg.core.errors")
local slicing = require("cg.ops.slicing")

local M = {}

local OPERATORS = { add = "AddV2", sub = "Sub", mul = "Mul", mod = "FloorMod", pow = "Pow" }
local COMPARISONS = { "equal", "not_equal", "less", "less_equal", "greater", "greater_equal" }

---`x[index]`.
---@param x cg.Tensor
---@param index any
---@return cg.Tensor
local function row(x, index)
  if build.is_tensor(index) then
    errors.raise(
      "TypeError",
      "square brackets take a number. For a Tensor, which counts from 0, write x:slice(index) or cg.gather(x, index)"
    )
  elseif type(index) ~= "number" or index % 1 ~= 0 then
    errors.raise(
      "TypeError",
      'square brackets take one whole number. For more, write x:slice(":", 0) or cg.gather(x, indices)'
    )
  elseif index == 0 then
    errors.raise("ValueError", "square brackets count from 1: the first row is x[1], or x:slice(0)")
  elseif index < 0 then
    errors.raise("ValueError", "square brackets take no negative index: write x:slice(%d)", index)
  end
  local rows = (x:_dims() or {})[1]
  if rows and rows >= 0 and index > rows then
    errors.raise("ValueError", "index %d is past the end of %s", index, x)
  end
  return slicing._slice(x, index - 1)
end

local function refuse_comparison()
  errors.raise(
    "TypeError",
    "Lua's < and > give one boolean, not a Tensor; write cg.less(x, y) or cg.greater(x, y)"
  )
end

---@param methods any A class whose instances stand for tensors.
function M.install(methods)
  for event, op_type in pairs(OPERATORS) do
    methods["__" .. event] = function(x, y) return build.op(op_type, { x, y }, nil, event) end
  end
  methods.__div = arithmetic.truediv
  methods.__unm = function(x) return build.op("Neg", { x }) end
  methods.__lt, methods.__le = refuse_comparison, refuse_comparison
  methods._row = row
  methods.slice = api.wrap_method(methods.__name, "slice", slicing._slice)
  for _, name in ipairs(COMPARISONS) do
    methods[name] =
      api.wrap_method(methods.__name, name, api.wrap(methods.__name .. ":" .. name, compare[name]))
  end
end

return M
