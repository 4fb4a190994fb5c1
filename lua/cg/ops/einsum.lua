-- Einstein's summation, as transposes and batched products.
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local shapes = require("cg.ops.shapes")
local sizes = require("cg.ops.sizes")

local M = {}

-- The labels of the axes that "..." stands for, aligned at the right as broadcasting is.
local UNNAMED = "12345678"

---@param labels string
---@param others string
---@return string shared The labels that are among the others.
---@return string rest
local function parted(labels, others)
  local shared = labels:gsub(".", function(label) return not others:find(label, 1, true) and "" end)
  local rest = labels:gsub(".", function(label) return others:find(label, 1, true) and "" end)
  return shared, rest
end

---@param labels string
---@param wanted string
---@return integer[]
local function axes_of(labels, wanted)
  local axes = {}
  for label in wanted:gmatch(".") do
    axes[#axes + 1] = labels:find(label, 1, true) - 1
  end
  return axes
end

---Sums over the axes that are not wanted, and puts the others in order.
---@param x cg.Tensor
---@param labels string
---@param wanted string
---@return cg.Tensor
local function arranged(x, labels, wanted)
  local kept, dropped = parted(labels, wanted)
  if dropped ~= "" then x = build.op("Sum", { x, axes_of(labels, dropped) }) end
  return kept == wanted and x or shapes.transpose(x, axes_of(kept, wanted))
end

---@param x cg.Tensor
---@param labels string
---@param groups string[] The labels of the batch, the rows and the columns.
---@return cg.Tensor matrices
---@return cg.Size[] sizes Of the axes of the groups.
local function as_matrices(x, labels, groups)
  local wanted, batch = table.concat(groups), #groups[1]
  x = arranged(x, labels, wanted)
  local all = sizes.of(x, #wanted)
  local shape = { unpack(all, 1, batch) }
  shape[batch + 1] = sizes.product({ unpack(all, batch + 1, batch + #groups[2]) })
  shape[batch + 2] = sizes.product({ unpack(all, batch + #groups[2] + 1) })
  return shapes.reshape(x, shape), all
end

---@param a cg.Tensor
---@param of_a string
---@param b cg.Tensor
---@param of_b string
---@param needed string The labels that later operands or the result have.
---@return cg.Tensor
---@return string labels
local function contracted(a, of_a, b, of_b, needed)
  local shared, only_a = parted(of_a, of_b)
  local batch, inner = parted(shared, needed)
  local rows, columns = parted(only_a, needed), parted(select(2, parted(of_b, of_a)), needed)
  local left, left_sizes = as_matrices(a, of_a, { batch, rows, inner })
  local right, right_sizes = as_matrices(b, of_b, { batch, inner, columns })
  for k = 1, #inner do
    local one, other = left_sizes[#batch + #rows + k], right_sizes[#batch + k]
    if type(one) == "number" and type(other) == "number" and one ~= other then
      errors.raise("ValueError", "the axis '%s' has the sizes %d and %d", inner:sub(k, k), one, other)
    end
  end
  local product = build.op(batch == "" and "MatMul" or "BatchMatMulV2", { left, right })
  local shape = { unpack(sizes.of(product, #batch + 2), 1, #batch) }
  table.move(left_sizes, #batch + 1, #batch + #rows, #shape + 1, shape)
  table.move(right_sizes, #batch + #inner + 1, #right_sizes, #shape + 1, shape)
  return shapes.reshape(product, shape), batch .. rows .. columns
end

---@param term string
---@param unnamed string
---@return string
local function labels_of(term, unnamed)
  local labels = term:gsub("%.%.%.", unnamed, 1)
  if term:gsub("%.%.%.", "", 1):find("[^a-zA-Z]") then
    errors.raise("ValueError", 'a term of the equation has letters and at most one "...", unlike %q', term)
  elseif #labels > #UNNAMED then
    errors.raise("ValueError", "a term of the equation has at most %d axes", #UNNAMED)
  elseif labels:find("(.).*%1") then
    errors.raise("UnimplementedError", "%q repeats an axis; take the diagonal first", term)
  end
  return labels
end

---@param equation string
---@param operands cg.Tensor[]
---@return string[] terms
---@return string result
local function parse(equation, operands)
  local spaceless, terms, most = equation:gsub("%s", ""), {}, 0
  local inputs, output = spaceless:match("^(.-)%->(.*)$")
  for term in ((inputs or spaceless) .. ","):gmatch("([^,]*),") do
    terms[#terms + 1] = term
  end
  if #terms ~= #operands then
    errors.raise("ValueError", "the equation has %d terms, but there are %d operands", #terms, #operands)
  end
  for k, term in ipairs(terms) do
    local count = term:find("...", 1, true) and math.max(#sizes.of(operands[k]) - (#term - 3), 0) or 0
    terms[k], most = labels_of(term, UNNAMED:sub(#UNNAMED - count + 1)), math.max(most, count)
    sizes.of(operands[k], #terms[k])
  end
  local all, once = table.concat(terms), {}
  for label in all:gmatch("%a") do
    once[#once + 1] = select(2, all:gsub(label, "")) == 1 and label or nil
  end
  table.sort(once, function(a, b) return a:byte() < b:byte() end)
  local result = labels_of(output or ("..." .. table.concat(once)), UNNAMED:sub(#UNNAMED - most + 1))
  local _, unknown = parted(result, all)
  if unknown ~= "" then
    errors.raise("ValueError", "no operand has the result's axis '%s'", unknown:sub(1, 1))
  end
  return terms, result
end

---@param equation string
---@param operands cg.Tensor[]
---@return cg.Tensor
function M._einsum(equation, operands)
  local terms, result = parse(equation, operands)
  local x, labels = operands[1], terms[1]
  for k = 2, #operands do
    x, labels = contracted(x, labels, operands[k], terms[k], result .. table.concat(terms, "", k + 1))
  end
  return arranged(x, labels, result)
end

---Sums of products, with a letter for each axis. Those that the result lacks are summed over.
---
---    print(cg.einsum("bij,jk->bik", cg.zeros({ 8, 2, 3 }), cg.zeros({ 3, 5 })).shape) --> (8, 2, 5)
---@param equation string No term may repeat a letter.
---@param ... cg.TensorLike
---@return cg.Tensor
function M.einsum(equation, ...)
  local operands = { ... }
  return build.scope("einsum", operands, function()
    local dtype = build.dtype_of(operands)
    for k = 1, table.maxn(operands) do
      operands[k] = build.typed_tensor(operands[k], dtype)
    end
    return M._einsum(equation, operands)
  end)
end

return M
