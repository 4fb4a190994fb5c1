-- The namespaces that TensorFlow 1.15 has for functions that are also at the top, such as cg.math.log.
local initializers = require("cg.variables.initializers")

local M = {}

---@param source table
---@param names string Each "name", or "name=its name in the source".
---@param namespace? table
---@return table
local function pick(source, names, namespace)
  namespace = namespace or {}
  for name, original in names:gmatch("([%w_]+)=?([%w_]*)") do
    namespace[name] = assert(source[original ~= "" and original or name], name)
  end
  return namespace
end

---@param cg table
---@return table
function M.math(cg)
  local top =
    [[abs acos acosh add add_n argmax argmin asin asinh atan atan2 atanh ceil confusion_matrix cos cosh
    count_nonzero cumprod cumsum divide divide_no_nan equal erf erfc exp expm1 floor floordiv floormod greater
    greater_equal invert_permutation is_finite is_inf is_nan less less_equal log log1p logical_and logical_not
    logical_or logical_xor maximum minimum mod multiply negative not_equal pow reciprocal reduce_all reduce_any
    reduce_logsumexp reduce_max reduce_mean reduce_min reduce_prod reduce_std reduce_sum reduce_variance round rsqrt
    scalar_mul segment_max segment_mean segment_min segment_prod segment_sum sigmoid sign sin sinh sqrt square
    squared_difference subtract tan tanh truediv unsorted_segment_max unsorted_segment_mean unsorted_segment_min
    unsorted_segment_prod unsorted_segment_sqrt_n unsorted_segment_sum]]
  return pick(
    cg.nn,
    "in_top_k l2_normalize log_softmax softmax softplus softsign top_k zero_fraction",
    pick(cg, top)
  )
end

---@param cg table
---@return table
function M.random(cg)
  return pick(
    cg,
    "normal=random_normal uniform=random_uniform truncated_normal set_random_seed categorical multinomial shuffle=random_shuffle"
  )
end

---@param cg table
---@return table
function M.debugging(cg)
  return pick(
    cg,
    [[Assert assert_all_finite=verify_tensor_all_finite assert_equal assert_greater assert_greater_equal
    assert_integer assert_less assert_less_equal assert_near assert_negative assert_non_negative assert_non_positive
    assert_none_equal assert_positive assert_proper_iterable assert_rank assert_rank_at_least assert_rank_in
    assert_same_float_dtype assert_scalar assert_shapes assert_type check_numerics is_finite is_inf is_nan
    is_non_decreasing is_numeric_tensor is_strictly_increasing]]
  )
end

---@param cg table
---@return table
function M.initializers(cg)
  local namespace = pick(
    cg,
    "global_variables=global_variables_initializer local_variables=local_variables_initializer variables=variables_initializer"
  )
  for name, initializer in pairs(initializers._by_name) do
    namespace[name] = initializer
  end
  return namespace
end

return M
