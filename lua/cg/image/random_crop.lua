-- random_crop, which takes any tensor, and also stands directly in `cg`.
local build = require("cg.core.build")
local control = require("cg.ops.control")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local random = require("cg.ops.random")
local tensor_shape = require("cg.core.tensor_shape")

local M = {}

---@param dims? integer[]
---@param size? cg.Array
local function check_fits(dims, size)
  local wanted = size and tensor_shape.to_dims(size)
  if not wanted then return end
  local fits = not dims or #dims == #wanted
  for axis, length in ipairs(wanted) do
    fits = fits and length >= 0 and (not dims or dims[axis] < 0 or dims[axis] >= length)
  end
  if not fits then
    local message =
      "a crop of size %s does not fit into shape %s; it needs a size for each axis, the channels too"
    errors.raise("ValueError", message, tensor_shape.format(wanted), tensor_shape.format(dims))
  end
end

---A block of this size from a random place.
---@param value cg.TensorLike
---@param size cg.TensorLike One for each axis, such as `{ 24, 24, 3 }`.
---@param seed? integer
---@param name? string
---@return cg.Tensor
function M.random_crop(value, size, seed, name)
  return build.scope(name or "random_crop", { value, size }, function(scope)
    value, size =
      build.tensor(value, nil, "value"), build.typed_tensor(build.sizes(size), dtypes.int32, "size")
    check_fits(value:_dims(), size:_value())
    local shape = build.op("Shape", { value })
    if not (tensor_shape.count(value:_dims()) and size:_value()) then
      shape =
        control._checked(shape, build.op("GreaterEqual", { shape, size }), "the crop does not fit into shape")
    end
    local draws = random.random_uniform(build.op("Shape", { size }), 0, dtypes.int32.max, dtypes.int32, seed)
    local cropped = build.op("Slice", { value, draws % (shape - size + 1), size }, nil, scope)
    if size:_value() then
      cropped:set_shape(size:_value() --[[@as cg.Array]])
    end
    return cropped
  end)
end

return M
