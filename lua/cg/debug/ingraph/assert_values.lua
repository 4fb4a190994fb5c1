-- Assertions about the values of tensors, element by element and with broadcasting.
local build = require("cg.core.build")
local conditions = require("cg.debug.ingraph.conditions")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local shapes = require("cg.ops.shapes")

local M = {}

local SIGNS =
  { Equal = "==", NotEqual = "!=", Less = "<", LessEqual = "<=", Greater = ">", GreaterEqual = ">=" }

local EPSILON = { float32 = 2 ^ -23, float64 = 2 ^ -52 }

---A plain value takes the type of the other operand.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@return cg.Tensor
---@return cg.Tensor
local function operands(x, y)
  local dtype = build.dtype_of({ x, y })
  return build.tensor(x, dtype, "x"), build.tensor(y, dtype, "y")
end

---@param op_type string
---@param x cg.TensorLike
---@param y? cg.TensorLike Without it, x is compared with 0.
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name string
---@return cg.Operation
local function compare(op_type, x, y, data, summarize, message, name)
  return build.scope(name, { x, y, data }, function()
    local left, right = operands(x, y == nil and 0 or y)
    local condition = {
      claim = ("Condition x %s %s did not hold element-wise:"):format(
        SIGNS[op_type],
        y == nil and "0" or "y"
      ),
      holds = build.op(op_type, { left, right }),
      operands = { left, y ~= nil and right or nil },
      data = data,
      summarize = summarize,
      message = message,
    }
    conditions.check_now(condition)
    return conditions.add_assert(condition)
  end)
end

---An Assert that x == y everywhere. Its message counts the elements that differ, and shows the first ones with
---their indices. If x and y are constants, the InvalidArgumentError comes at once.
---
---    local x = cg.placeholder(cg.int32)
---    local _, err = pcall(function() cg.Session():run(cg.assert_equal(x, 1), { [x] = { 1, 5, 1 } }) end)
---    print(err.message:match("%[1%] %[of.*%]%]")) --> [1] [of] [3] [elements break it, first at] [[1]]
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[] Tensors and strings to show instead.
---@param summarize? integer How many elements to show: 3 if left out, and -1 for all.
---@param message? string Is shown first.
---@param name? string
---@return cg.Operation
function M.assert_equal(x, y, data, summarize, message, name)
  return compare("Equal", x, y, data, summarize, message, name or "assert_equal")
end

---As `assert_equal`, for x ~= y everywhere.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_none_equal(x, y, data, summarize, message, name)
  return compare("NotEqual", x, y, data, summarize, message, name or "assert_none_equal")
end

---As `assert_equal`, for x < y everywhere.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_less(x, y, data, summarize, message, name)
  return compare("Less", x, y, data, summarize, message, name or "assert_less")
end

---As `assert_equal`, for x <= y everywhere.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_less_equal(x, y, data, summarize, message, name)
  return compare("LessEqual", x, y, data, summarize, message, name or "assert_less_equal")
end

---As `assert_equal`, for x > y everywhere.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_greater(x, y, data, summarize, message, name)
  return compare("Greater", x, y, data, summarize, message, name or "assert_greater")
end

---As `assert_equal`, for x >= y everywhere.
---@param x cg.TensorLike
---@param y cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_greater_equal(x, y, data, summarize, message, name)
  return compare("GreaterEqual", x, y, data, summarize, message, name or "assert_greater_equal")
end

---As `assert_equal`, for x > 0 everywhere.
---@param x cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_positive(x, data, summarize, message, name)
  return compare("Greater", x, nil, data, summarize, message, name or "assert_positive")
end

---As `assert_equal`, for x < 0 everywhere.
---@param x cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_negative(x, data, summarize, message, name)
  return compare("Less", x, nil, data, summarize, message, name or "assert_negative")
end

---As `assert_equal`, for x >= 0 everywhere.
---@param x cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_non_negative(x, data, summarize, message, name)
  return compare("GreaterEqual", x, nil, data, summarize, message, name or "assert_non_negative")
end

---As `assert_equal`, for x <= 0 everywhere.
---@param x cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_non_positive(x, data, summarize, message, name)
  return compare("LessEqual", x, nil, data, summarize, message, name or "assert_non_positive")
end

---As `assert_equal`, for |x - y| <= atol + rtol * |y| everywhere. It fails only in a run.
---@param x cg.TensorLike Floats.
---@param y cg.TensorLike
---@param rtol? cg.TensorLike Ten times the type's epsilon if left out.
---@param atol? cg.TensorLike Ten times the type's epsilon if left out.
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_near(x, y, rtol, atol, data, summarize, message, name)
  return build.scope(name or "assert_near", { x, y, rtol, atol, data }, function()
    x, y = operands(x, y)
    if not x.dtype.is_floating then
      errors.raise("TypeError", "cg.assert_near takes floats, not %s; use cg.assert_equal", x)
    end
    local usual = 10 * EPSILON[x.dtype.name]
    rtol, atol = rtol or usual, atol or usual
    local function shown(value) return type(value) == "number" and ("%g"):format(value) or tostring(value) end
    local tolerance = build.typed_tensor(atol, x.dtype, "atol")
      + build.typed_tensor(rtol, x.dtype, "rtol") * build.op("Abs", { y })
    return conditions.add_assert({
      claim = ("x and y not equal to tolerance rtol = %s, atol = %s:"):format(shown(rtol), shown(atol)),
      holds = build.op("Abs", { x - y }):less_equal(tolerance),
      operands = { x, y },
      data = data,
      summarize = summarize,
      message = message,
    })
  end)
end

---@param op_type string Compares each element with the next.
---@param x cg.TensorLike
---@param name string
---@return cg.Tensor
local function is_ordered(op_type, x, name)
  return build.scope(name, x, function()
    local flat = shapes.reshape(x, { -1 })
    return reduce.reduce_all(build.op(op_type, { flat:slice(":-1"), flat:slice("1:") }))
  end)
end

---Whether no element, in row-major order, is less than the one before it.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.is_non_decreasing(x, name) return is_ordered("LessEqual", x, name or "is_non_decreasing") end

---Whether each element, in row-major order, is greater than the one before it.
---@param x cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.is_strictly_increasing(x, name) return is_ordered("Less", x, name or "is_strictly_increasing") end

return M
