-- What is known of an op's result from its inputs, as the values that builder.lua describes.
local M = {}

-- A value with the same elements as x, or some of them.
function M.like(x, tensor, shape)
  return { tensor = tensor, shape = shape or x.shape, scale = x.scale, step = x.step, bound = x.bound }
end

-- What is known of a sum of the values, or of a choice among them.
function M.summed(values, tensor, shape)
  local sum = { tensor = tensor, shape = shape, scale = 0, step = math.huge, bound = 0 }
  for _, x in ipairs(values) do
    sum.scale, sum.bound = sum.scale + x.scale, sum.bound + (x.bound or 0)
    sum.step = sum.step and x.step and math.min(sum.step, x.step)
  end
  return sum
end

-- What is known of a sum of `terms` products.
function M.multiplied(x, y, terms, tensor, shape)
  terms = math.max(terms, 1)
  local product = { tensor = tensor, shape = shape, scale = x.scale * y.scale * math.sqrt(terms) }
  if x.step and y.step then
    product.step, product.bound = x.step * y.step, x.bound * y.bound * terms
  end
  return product
end

-- A value of moderate size that is no longer exact.
function M.rounded(x, tensor, shape)
  return { tensor = tensor, shape = shape or x.shape, scale = math.max(x.scale, 1) }
end

return M
