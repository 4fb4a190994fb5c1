-- The ops that check a value in a run. cg.debug.ingraph builds on them.
local api = require("cg.core.api")
local build = require("cg.core.build")
local control = require("cg.ops.control")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---@class cg.Operation
---@field _is_users_assert? boolean It is an Assert that the script asked for, and no check of the library's.

-- Here rather than beside cg.Print, which an imported graph does not load.
derivative.by_input("Print", function(grad) return grad end)
derivative.takes_sparse.Print = true

---The `data` of Print or Assert as Tensors, each of its own type.
---@param data any[]
---@return cg.Tensor[]
function M._shown(data)
  local tensors = {}
  for k = 1, table.maxn(data) do
    local item = data[k]
    if item == nil then errors.raise("TypeError", "item %d of 'data' is nil", k) end
    tensors[k] = build.tensor(item, type(item) == "number" and dtypes.float64 or nil, "data_" .. k - 1)
  end
  return tensors
end

---@param condition cg.Tensor
---@param data cg.Tensor[]
---@param summarize? integer
---@param name? string
---@return cg.Operation
function M._assert(condition, data, summarize, name)
  local op = build.node("Assert", { condition, data }, { summarize = summarize }, name)
  op._is_users_assert = true
  return op
end

---An Operation that fails with an InvalidArgumentError unless the condition holds. It runs only if it is fetched,
---or if something waits for it through `control_dependencies`.
---
---    local x = cg.placeholder(cg.float32)
---    local check = cg.Assert(cg.less(x, 10), { "x is", x })
---    local _, err = pcall(function() cg.Session():run(check, { [x] = 12 }) end)
---    print(err.message:match("assertion.*%]")) --> assertion failed: [x is] [12]
---@param condition cg.TensorLike One bool.
---@param data any[] The tensors and strings for the message.
---@param summarize? integer How many elements of each to show: 3 if left out, and -1 for all.
---@param name? string
---@return cg.Operation
function M.Assert(condition, data, summarize, name)
  return build.scope(name or "Assert", { condition, data }, function()
    condition = build.tensor(condition, nil, "condition")
    if condition.dtype ~= dtypes.bool then
      errors.raise(
        "TypeError",
        "the condition must be a bool Tensor, such as cg.less(x, y), not %s",
        condition
      )
    end
    if #(condition:_dims() or {}) > 0 then
      errors.raise("ValueError", "the condition must be one bool, not %s; use cg.reduce_all", condition)
    end
    return M._assert(condition, M._shown(data), summarize)
  end)
end

---The tensor, in runs where it holds no NaN or infinity. Other runs fail with an InvalidArgumentError that counts
---them. Its gradient is checked in the same way.
---@param tensor cg.TensorLike Floats.
---@param message string Starts the error's message.
---@param name? string
---@return cg.Tensor
function M.check_numerics(tensor, message, name)
  return build.op("CheckNumerics", { tensor }, { message = message }, name)
end
derivative.by_input("CheckNumerics", function(grad, op)
  local start = "Not a number (NaN) or infinity (Inf) values detected in gradient. "
  return M.check_numerics(grad, start .. op:get_attr("message"))
end)

---As `check_numerics`, but the gradient is not checked.
---@param t? cg.TensorLike Floats.
---@param msg? string
---@param name? string
---@param x? cg.TensorLike The newer name of `t`.
---@param message? string The newer name of `msg`.
---@return cg.Tensor
function M.verify_tensor_all_finite(t, msg, name, x, message)
  x, message = api.either("x", x, "t", t), api.either("message", message, "msg", msg)
  if x == nil or not message then
    errors.raise("TypeError", "cg.verify_tensor_all_finite needs a tensor and a message")
  end
  return build.scope(name or "VerifyFinite", x, function()
    x = build.tensor(x, nil, "x")
    return control._after(M.check_numerics(x, message), x, "control_dependency")
  end)
end

---The tensor, with this added to its static shape. Unlike a claim by `set_shape`, each run checks it.
---@param x cg.TensorLike
---@param shape cg.ShapeLike|cg.None
---@param name? string
---@return cg.Tensor
function M.ensure_shape(x, shape, name) return build.op("EnsureShape", { x }, { shape = shape }, name) end
derivative.unary("EnsureShape", function(grad) return grad end)
derivative.takes_sparse.EnsureShape = true

return M
