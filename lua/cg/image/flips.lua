-- Flips and turns, of an image or of each in a batch.
local build = require("cg.core.build")
local cond = require("cg.control.cond").cond
local layout = require("cg.image.layout")
local random = require("cg.ops.random")

local M = {}

local HEIGHT, WIDTH = -3, -2

---@param name string
---@param image cg.TensorLike
---@param axes integer[]
---@return cg.Tensor
local function flip(name, image, axes)
  return build.scope(
    name,
    image,
    function(scope) return build.op("ReverseV2", { layout.image(image), axes }, nil, scope) end
  )
end

---Mirrors an image, or each of a batch, so that left and right change places.
---@param image cg.TensorLike
---@return cg.Tensor
function M.flip_left_right(image) return flip("flip_left_right", image, { WIDTH }) end

---Mirrors an image, or each of a batch, so that top and bottom change places.
---@param image cg.TensorLike
---@return cg.Tensor
function M.flip_up_down(image) return flip("flip_up_down", image, { HEIGHT }) end

---TensorFlow flips a single image for a draw below a half, but one of a batch for a draw above it.
---@param name string
---@param value cg.TensorLike
---@param axis integer
---@param seed? integer
---@return cg.Tensor
local function flip_at_random(name, value, axis, seed)
  return build.scope(name, value, function(scope)
    local image, dims = layout.image(value)
    local shape = #dims == 3 and {} or build.op("Shape", { image }):slice(":1")
    local draws = random.random_uniform(shape, nil, nil, nil, seed)
    local flips = build.op(#dims == 3 and "Less" or "Greater", { draws, 0.5 })
    return build.op("Select", { flips, build.op("ReverseV2", { image, { axis } }), image }, nil, scope)
  end)
end

---`flip_left_right` half of the time, for each image of a batch on its own.
---@param image cg.TensorLike
---@param seed? integer
---@return cg.Tensor
function M.random_flip_left_right(image, seed)
  return flip_at_random("random_flip_left_right", image, WIDTH, seed)
end

---`flip_up_down` half of the time, for each image of a batch on its own.
---@param image cg.TensorLike
---@param seed? integer
---@return cg.Tensor
function M.random_flip_up_down(image, seed) return flip_at_random("random_flip_up_down", image, HEIGHT, seed) end

---Swaps the height and the width.
---@param image cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.transpose(image, name)
  return build.scope(name or "transpose", image, function(scope)
    local tensor, dims = layout.image(image)
    return build.op("Transpose", { tensor, #dims == 3 and { 1, 0, 2 } or { 0, 2, 1, 3 } }, nil, scope)
  end)
end
M.transpose_image = M.transpose

---@param image cg.Tensor
---@return cg.Tensor
local function quarter_turn(image) return M.transpose(M.flip_left_right(image)) end

---@param image cg.Tensor
---@return cg.Tensor
local function half_turn(image) return flip("half_turn", image, { HEIGHT, WIDTH }) end

---Turns an image anticlockwise.
---@param image cg.TensorLike
---@param k? cg.TensorLike The number of quarter turns; 1 if left out.
---@param name? string
---@return cg.Tensor
function M.rot90(image, k, name)
  return build.scope(name or "rot90", { image, k }, function(scope)
    local turned, turns = layout.image(image), layout.size(k or 1, "k") % 4
    local function turn_if(count, turn)
      local before = turned
      if type(count) == "number" then return count > 0 and turn(before) or before end
      return cond(
        build.op("Greater", { count, 0 }),
        function() return turn(before) end,
        function() return before end
      )
    end
    turned = turn_if(turns % 2, quarter_turn)
    turned = turn_if(turns - 1, half_turn)
    return build.op("Identity", { turned }, nil, scope)
  end)
end

return M
