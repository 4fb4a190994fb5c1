-- What the ops that slide over images share: their arguments, and the order of the axes.
--
-- Nodes are always NHWC, the only form that TensorFlow runs on a CPU. Other forms are rearranged around them.
local api = require("cg.core.api")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local shapes = require("cg.ops.shapes")
local text = require("cg.core.text")

local M = {}

---A number for all spatial axes, or a list with one for each spatial axis, or for each axis.
---@alias cg.WindowSizes integer|integer[]

---@class cg.Layout
---@field spatial integer The number of spatial axes: 1 or 2.
---@field channels_first boolean

local FORMATS = { { "NWC", "NCW", "NHWC", "NCHW" }, { "NHWC", "NCHW" } }
local TO_NHWC, TO_NCHW = { 0, 2, 3, 1 }, { 0, 3, 1, 2 }

---@param data_format? string
---@param spatial integer
---@return cg.Layout
function M.layout(data_format, spatial)
  local format = api.one_of("data_format", data_format or "NHWC", FORMATS[spatial])
  return { spatial = spatial, channels_first = format:find("^NC") ~= nil }
end

---Of a parameter and its older name, the one that was given, as one must be.
---@param name string
---@param value any
---@param old_name? string
---@param old_value? any
---@return any
function M.required(name, value, old_name, old_value)
  value = api.either(name, value, old_name or name, old_value)
  if value == nil then errors.raise("TypeError", "'%s' is needed, but got nil", old_name or name) end
  return value
end

---A list with an entry for each axis of the layout, as one for NHWC.
---@generic T
---@param layout cg.Layout
---@param list T[]
---@param height T The entry for the height, if the layout has none.
---@return T[]
local function in_nhwc_order(layout, list, height)
  local ordered = { unpack(list) }
  if layout.channels_first then table.insert(ordered, table.remove(ordered, 2)) end
  if layout.spatial == 1 then table.insert(ordered, 2, height) end
  return ordered
end

---Strides, dilations or a window's size, as a node's attribute. The node checks the numbers.
---@param layout cg.Layout
---@param name string
---@param value? cg.WindowSizes 1 if left out.
---@return integer[]
function M.sizes(layout, name, value)
  local list = build.is_list(value) and value or { value or 1 } --[[@as table]]
  local count, spatial = table.maxn(list), layout.spatial
  for k = 1, count do
    if type(list[k]) ~= "number" then
      errors.raise("TypeError", "'%s' must hold whole numbers, not %s", name, text.describe(list[k]))
    end
  end
  if count == spatial + 2 then return in_nhwc_order(layout, list, 1) end
  if count ~= 1 and count ~= spatial then
    local counts = spatial == 1 and "1 or 3" or "1, 2 or 4"
    errors.raise("ValueError", "'%s' must hold %s numbers, but holds %d", name, counts, count)
  end
  return { 1, spatial == 1 and 1 or list[1], list[count], 1 }
end

---The attributes `padding` and `explicit_paddings`.
---@param layout cg.Layout
---@param padding string|integer[][]
---@return string
---@return integer[]?
function M.padding(layout, padding)
  if type(padding) == "string" then return api.one_of("padding", padding, { "SAME", "VALID" }) end
  local rank, amounts = layout.spatial + 2, {}
  for k = 1, math.max(table.maxn(padding), rank) do
    local pair = padding[k]
    if k > rank or not build.is_list(pair) or table.maxn(pair) ~= 2 or not pair[1] then
      errors.raise("ValueError", "a list as 'padding' must hold { before, after } for each of %d axes", rank)
    end
  end
  for k, pair in ipairs(in_nhwc_order(layout, padding, { 0, 0 })) do
    amounts[2 * k - 1], amounts[2 * k] = pair[1], pair[2]
  end
  return "EXPLICIT", amounts
end

---@param layout cg.Layout
---@param images cg.Tensor Of rank 4.
---@return cg.Tensor
function M.to_nhwc(layout, images)
  return layout.channels_first and shapes.transpose(images, TO_NHWC) or images
end

---Checks that a tensor may have a rank, before an axis is added or moved and an error could no longer show it.
---@param x cg.Tensor
---@param name string
---@param axes string[]
function M.check_axes(x, name, axes)
  local dims = x:_dims()
  if dims and #dims ~= #axes then
    errors.raise(
      "ValueError",
      "'%s' must have rank %d, [%s], but is %s",
      name,
      #axes,
      table.concat(axes, ", "),
      x
    )
  end
end

---Applies `slide(images in NHWC, name)` to an input in the layout, and gives the result in the layout.
---@param layout cg.Layout
---@param name string
---@param values any[] The inputs, starting with the images.
---@param slide fun(images: any, name?: string): cg.Tensor
---@return cg.Tensor
function M.apply(layout, name, values, slide)
  if layout.spatial == 2 and not layout.channels_first then return slide(values[1], name) end
  return build.scope(name, values, function(scope)
    local axes = layout.spatial == 1 and { "batch", "width" } or { "batch", "height", "width" }
    table.insert(axes, layout.channels_first and 2 or #axes + 1, "channels")
    local images = build.tensor(values[1], build.dtype_of(values), "input")
    M.check_axes(images, "input", axes)
    local height_axis = layout.channels_first and 2 or 1
    if layout.spatial == 1 then images = shapes.expand_dims(images, height_axis) end
    local result = layout.channels_first
        and shapes.transpose(slide(M.to_nhwc(layout, images)), TO_NCHW, scope)
      or slide(images, scope)
    return layout.spatial == 1 and shapes.squeeze(result, { height_axis }) or result
  end)
end

return M
