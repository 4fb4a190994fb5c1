-- Assertions about ranks and types. Most can be decided while the graph is built.
local build = require("cg.core.build")
local conditions = require("cg.debug.ingraph.conditions")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local reduce = require("cg.ops.reduce")
local text = require("cg.core.text")

local refuse = conditions.refuse

local M = {}

---@class cg.RankRule
---@field words string
---@field op_type string Compares the rank with each wanted one; one must fit.
---@field fits fun(rank: integer, wanted: integer): boolean

---@type table<string, cg.RankRule>
local RULES = {
  exactly = { words = "rank", op_type = "Equal", fits = function(rank, wanted) return rank == wanted end },
  at_least = {
    words = "rank at least",
    op_type = "GreaterEqual",
    fits = function(rank, least) return rank >= least end,
  },
}
RULES.among = { words = "rank in", op_type = "Equal", fits = RULES.exactly.fits }

---@param ranks cg.TensorLike[]
---@return cg.Tensor[] tensors
---@return integer[]? known Their values, if all are known.
local function wanted_ranks(ranks)
  local tensors, known = {}, {}
  for k, rank in ipairs(ranks) do
    tensors[k] = build.typed_tensor(rank, dtypes.int32, "rank")
    if #(tensors[k]:_dims() or {}) > 0 then
      errors.raise("ValueError", "Rank must be a scalar, not %s", tensors[k])
    end
    local value = tensors[k]:_value()
    known[#known + 1] = value and value:reshape({ 1 })[1]
  end
  return tensors, #known == #tensors and known or nil
end

---@param rule cg.RankRule
---@param x cg.TensorLike
---@param ranks cg.TensorLike[]
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name string
---@return cg.Operation
local function check_rank(rule, x, ranks, data, summarize, message, name)
  return build.scope(name, { x, ranks, data }, function()
    x = build.tensor(x, nil, "x")
    local claim, dims = ("Tensor %s must have %s"):format(x.name, rule.words), x:_dims()
    local tensors, known = wanted_ranks(ranks)
    if dims and known then
      for _, wanted in ipairs(known) do
        if rule.fits(#dims, wanted) then return conditions.decided() end
      end
      local shown = rule == RULES.among and text.tuple(known) or known[1]
      refuse(
        "ValueError",
        message,
        "%s %s.  Received rank %d, shape %s",
        claim,
        shown,
        #dims,
        text.tuple(dims)
      )
    end
    local wanted = build.tensor(tensors)
    local fits = reduce.reduce_any(build.op(rule.op_type, { build.op("Rank", { x }), wanted }))
    local parts = { claim, wanted, "Received shape: ", build.op("Shape", { x }) }
    return conditions.assert_showing(fits, parts, data, summarize, message)
  end)
end

---An Operation that fails unless x has this many axes. If its static shape tells, that is a ValueError now.
---@param x cg.TensorLike
---@param rank cg.TensorLike
---@param data? any[] Tensors and strings for a run to show, instead of the shape.
---@param summarize? integer How many elements of each to show.
---@param message? string Is shown first.
---@param name? string
---@return cg.Operation
function M.assert_rank(x, rank, data, summarize, message, name)
  return check_rank(RULES.exactly, x, { rank }, data, summarize, message, name or "assert_rank")
end

---As `assert_rank`, for this many axes or more.
---@param x cg.TensorLike
---@param rank cg.TensorLike
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_rank_at_least(x, rank, data, summarize, message, name)
  return check_rank(RULES.at_least, x, { rank }, data, summarize, message, name or "assert_rank_at_least")
end

---As `assert_rank`, for any of these numbers of axes.
---@param x cg.TensorLike
---@param ranks any[]
---@param data? any[]
---@param summarize? integer
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_rank_in(x, ranks, data, summarize, message, name)
  if ranks[1] == nil then errors.raise("ValueError", "cg.assert_rank_in needs at least one rank") end
  return check_rank(RULES.among, x, ranks, data, summarize, message, name or "assert_rank_in")
end

---The tensor, if its static shape is a scalar's. Otherwise, also if that is unknown, a ValueError now.
---@param tensor cg.TensorLike
---@param name? string
---@param message? string
---@return cg.Tensor
function M.assert_scalar(tensor, name, message)
  tensor = build.tensor(tensor, nil, name or "assert_scalar")
  local dims = tensor:_dims()
  if not dims or #dims > 0 then
    refuse("ValueError", message, "Expected scalar shape for %s, saw shape: %s.", tensor.name, tensor.shape)
  end
  return tensor
end

---A TypeError now, unless x has an integer type. Its result does nothing.
---@param x cg.TensorLike
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_integer(x, message, name)
  return build.scope(name or "assert_integer", x, function()
    x = build.tensor(x, nil, "x")
    if not x.dtype.is_integer then
      local format = 'Expected "x" to be integer type.  Found: %s of dtype %s%s'
      refuse("TypeError", message, format, x.name, x.dtype, build.type_advice(x))
    end
    return control.no_op("statically_determined_was_integer")
  end)
end

---A TypeError now, unless the tensor has this type. Its result does nothing.
---@param tensor cg.TensorLike
---@param tf_type cg.DType
---@param message? string
---@param name? string
---@return cg.Operation
function M.assert_type(tensor, tf_type, message, name)
  return build.scope(name or "assert_type", tensor, function()
    tensor = build.tensor(tensor, nil, "tensor")
    if tensor.dtype ~= tf_type then
      refuse("TypeError", message, "%s must be of type %s; got %s", tensor.name, tf_type, tensor.dtype)
    end
    return control.no_op("statically_determined_correct_type")
  end)
end

---The one floating type that all the tensors have, or else a ValueError. With neither argument, float32.
---@param tensors? any[] Tensors or Arrays; a `false` is skipped.
---@param dtype? cg.DType The type that they must have.
---@return cg.DType
function M.assert_same_float_dtype(tensors, dtype)
  for k = 1, build.length(tensors or {}) do
    local item = tensors and tensors[k]
    local own = item and build.dtype_of(item)
    if item and not own then
      errors.raise("TypeError", "item %d is %s, which has no type", k, text.describe(item))
    end
    if own and dtype and own ~= dtype then
      errors.raise(
        "ValueError",
        "%s, type=%s, must be of the same type (%s)",
        build.is_tensor(item) and item.name or "item " .. k,
        own,
        dtype
      )
    end
    dtype = dtype or own or nil
  end
  if dtype and not dtype.is_floating then
    errors.raise("ValueError", "Expected floating point type, got %s.", dtype)
  end
  return dtype or dtypes.float32
end

---A TypeError unless this is a list. It catches one Tensor, Array or string where several were meant.
---@param values cg.Nest
function M.assert_proper_iterable(values)
  if not build.is_list(values) then
    errors.raise("TypeError", "'values' must be a list, not %s", text.describe(values))
  end
end

---Whether this is a Tensor or Variable of floats or integers.
---@param tensor cg.Nest
---@return boolean
function M.is_numeric_tensor(tensor)
  return build.is_tensor(tensor) and (tensor.dtype.is_floating or tensor.dtype.is_integer)
end

return M
