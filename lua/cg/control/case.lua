-- Choices among several branches. They are a balanced tree of conditionals, so there may be any number.
local build = require("cg.core.build")
local class = require("cg.core.class")
local cond = require("cg.control.cond")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local join = require("cg.ops.join")
local nest = require("cg.core.nest")
local reduce = require("cg.ops.reduce")
local select_ops = require("cg.ops.select")
local text = require("cg.core.text")
local unary = require("cg.ops.unary")
local values = require("cg.control.values")

local M = {}

---@param index cg.Tensor From 0.
---@param makers cg.Callable[]
---@param strict? boolean
---@return any
local function choose(index, makers, strict)
  local function among(first, last)
    if first == last then return makers[first] end
    local middle = math.floor((first + last) / 2)
    return function()
      return cond._choose(
        index:less(middle),
        { among(first, middle), among(middle + 1, last) },
        { "one branch", "another" },
        strict,
        "cond"
      )
    end
  end
  if #makers > 1 then return among(1, #makers)() end
  local only = values.returned_by("the branch", makers[1]())
  return index.graph:control_dependencies({ index }, function() -- for its checks
    return nest.map(
      not strict and values.is_list_of_one(only) and only[1] or only,
      function(leaf) return values.like(leaf, build.op("Identity", { values.to_tensor(leaf) })) end
    )
  end)
end

---@param given any
---@param exclusive? boolean
---@return any[][]
local function as_pairs(given, exclusive)
  local found = {}
  if build.is_list(given) and given[1] == nil then
    for pred, fn in pairs(given) do
      table.insert(found, { pred, fn })
    end
    if #found > 1 and not exclusive then
      errors.raise(
        "ValueError",
        "a map of conditions has no order: give a list of { condition, function }, or { exclusive = true }"
      )
    end
    table.sort(found, function(a, b) return tostring(a[1]) < tostring(b[1]) end)
  else
    found = build.is_list(given) and given or { given }
  end
  for k, pair in ipairs(found) do
    if not (build.is_list(pair) and class.is_callable(pair[2])) then
      errors.raise("TypeError", "case %d must be { condition, function }, not %s", k, text.describe(pair))
    end
  end
  return found
end

---The results of the function of the first condition that holds, or else of `default`. Only that one's ops run.
---
---    local x = cg.placeholder(cg.float32, {})
---    local sign = cg.case({
---      { cg.less(x, 0), function() return "negative" end },
---      { cg.greater(x, 0), function() return "positive" end },
---    }, function() return "zero" end)
---    print(cg.Session():run(sign, { [x] = 3 })) --> positive
---@param pred_fn_pairs any A list of `{ condition, function }`; with `exclusive` also a map.
---@param default? cg.Callable Without it, a run in which no condition holds fails.
---@param exclusive? boolean Makes a run fail in which several hold.
---@param strict? boolean Keeps a list of one as a list.
---@param name? string
---@return any
function M.case(pred_fn_pairs, default, exclusive, strict, name)
  local cases, preds, makers = as_pairs(pred_fn_pairs, exclusive), {}, {}
  if not cases[1] and not default then errors.raise("ValueError", "cg.case needs a case or a default") end
  return build.scope(name or "case", cases, function()
    for k, pair in ipairs(cases) do
      preds[k], makers[k] = values.condition(pair[1]), pair[2]
    end
    local holding = unary.cast(preds[1] and join.stack(preds) or { false }, dtypes.int32)
    local count = reduce.reduce_sum(holding)
    if exclusive then
      holding = control._checked(holding, count:less(2), "several conditions of an exclusive case hold:")
    end
    if not default then
      holding =
        control._checked(holding, count:greater(0), "no condition holds, and the case has no default:")
    end
    makers[#makers + 1] = default
    return choose(
      reduce.argmax(join.concat({ holding, { 1 } }, 0), 0, nil, nil, dtypes.int32),
      makers,
      strict
    )
  end)
end

---@param given table
---@return cg.Callable[]
local function in_order_of_numbers(given)
  local makers, count = {}, 0
  for key, entry in pairs(given) do
    local number = given[0] == nil and type(key) == "number" and key - 1 or key
    if build.is_list(entry) and not class.is_callable(entry) then
      number, entry = entry[1], entry[2]
    end
    if type(number) == "number" then makers[number + 1] = entry end
    count = count + 1
  end
  for k = 1, math.max(count, 1) do
    if not class.is_callable(makers[k]) then
      local format = "the branches are numbered from 0 without gaps, and number %d must be a function, not %s"
      errors.raise("TypeError", format, k - 1, text.describe(makers[k]))
    end
  end
  return makers
end

---The results of the function with this number, from 0. Only that one's ops run.
---@param branch_index cg.TensorLike
---@param branch_fns table A list of functions or of `{ number, function }`, or a map that starts at `[0]`.
---@param default? cg.Callable For any other number; the last function if left out.
---@param name? string
---@return any
function M.switch_case(branch_index, branch_fns, default, name)
  local makers = in_order_of_numbers(branch_fns)
  makers[#makers + 1] = default
  return build.scope(name or "switch_case", branch_index, function()
    local index = build.typed_tensor(branch_index, dtypes.int32, "branch_index")
    return choose(select_ops.where_v2(index:less(0), #makers, index), makers)
  end)
end

return M
