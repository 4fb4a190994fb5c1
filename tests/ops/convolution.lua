local cg = require("cg")

local rows = {}

-- The round's special size (0, or one that ends in part of a vector) goes to the one that is drawn first.
local function sizes(t, first)
  local drawn = { [first] = t.size(first ~= "batch" and 1 or nil) }
  for _, name in ipairs({ "batch", "channels", "filters", "height", "width" }) do
    drawn[name] = drawn[name] or t.size(1)
  end
  return drawn.batch, drawn.height + 4, drawn.width + 6, drawn.channels, drawn.filters
end

-- TensorFlow's CPU kernels have no dilated gradients and no dilated depthwise convolution.
local NONE = {}
for _, case in ipairs({
  { "same", "batch", { 3, 3 }, 1, "SAME" },
  { "valid", "channels", { 2, 3 }, { 1, 1, 1, 1 }, "VALID" },
  { "strided", "filters", { 4, 3 }, { 2, 3 }, "SAME" },
  { "with gaps between windows", "width", { 1, 2 }, 3, "VALID" },
  { "of one cell", "channels", { 1, 1 }, 1, "SAME" },
  { "wider than the image", "filters", { 9, 11 }, 1, "SAME" },
  { "padded", "height", { 3, 2 }, { 1, 2 }, { { 0, 0 }, { 4, 0 }, { 1, 3 }, { 0, 0 } } },
  { "dilated", "channels", { 3, 2 }, 1, "SAME", dilations = { 2, 3 }, types = NONE },
  { "dilated and strided", "batch", { 2, 3 }, 2, "VALID", dilations = 3, types = NONE },
}) do
  local title, first, taps, strides, padding = unpack(case)
  local function convolve(t)
    local batch, height, width, channels, filters = sizes(t, first)
    local x, filter = t.f({ batch, height, width, channels }), t.f({ taps[1], taps[2], channels, filters })
    return cg.nn.conv2d(x, filter, strides, padding, { dilations = case.dilations })
  end
  table.insert(rows, { "conv2d " .. title, convolve, twice = true, types = case.types })
end

local function add(row) table.insert(rows, row) end

-- Marked as stateful, so that it has no gradients and TensorFlow can run it.
add({
  "conv2d dilated, forward only",
  stateful = true,
  function(t)
    local batch, height, width, channels, filters = sizes(t, "channels")
    local x, filter = t.f({ batch, height, width, channels }), t.f({ 3, 2, channels, filters })
    return cg.nn.conv2d(x, filter, { 2, 1 }, "SAME", { dilations = { 2, 3 } })
  end,
})

add({
  "conv2d of integers",
  integers = true,
  types = { "int32" },
  function(t)
    local batch, height, width, channels, filters = sizes(t, "channels")
    return cg.nn.conv2d(t.f({ batch, height, width, channels }), t.f({ 2, 3, channels, filters }), 2, "SAME")
  end,
})

add({
  "conv2d channels first",
  function(t)
    local batch, height, width, channels, filters = sizes(t, "batch")
    local x, filter = t.f({ batch, channels, height, width }), t.f({ 2, 3, channels, filters })
    local padding = { { 0, 0 }, { 0, 0 }, { 1, 0 }, { 2, 1 } }
    return cg.nn.conv2d(
      x,
      { filters = filter, strides = { 1, 1, 2, 1 }, padding = padding, data_format = "NCHW" }
    )
  end,
})

add({
  "conv1d",
  function(t)
    local batch, _, width, channels, filters = sizes(t, "batch")
    local filter = t.f({ 3, channels, filters })
    return {
      cg.nn.conv1d(t.f({ batch, width, channels }), filter, 2, "SAME"),
      cg.nn.conv1d(t.f({ batch, channels, width }), filter, { 1, 1, 3 }, "VALID", { data_format = "NCW" }),
    }
  end,
})

add({
  "atrous_conv2d and its transpose",
  types = NONE,
  function(t)
    local batch, height, width, channels, filters = sizes(t, "filters")
    local shape, filter = { batch, height, width, channels }, t.f({ 3, 3, channels, filters })
    return cg.nn.atrous_conv2d_transpose(
      cg.nn.atrous_conv2d(t.f(shape), filter, 2, "VALID"),
      filter,
      shape,
      2,
      "VALID"
    )
  end,
})

add({
  "conv2d_transpose",
  twice = true,
  function(t)
    local batch, height, width, channels, filters = sizes(t, "batch")
    local x, filter = t.f({ batch, height, width, channels }), t.f({ 3, 4, filters, channels })
    return cg.nn.conv2d_transpose(x, filter, { cg.shape(x)[1], 2 * height, 2 * width - 1, filters }, 2)
  end,
})

add({
  "conv2d_backprop_input and conv2d_backprop_filter",
  twice = true,
  function(t)
    local batch, height, width, channels, filters = sizes(t, "filters")
    local x, filter = t.f({ batch, channels, height, width }), t.f({ 3, 2, channels, filters })
    local grad, format = t.f({ batch, filters, height - 2, width - 1 }), { data_format = "NCHW" }
    return {
      cg.nn.conv2d_backprop_input(cg.shape(x), filter, grad, 1, "VALID", format),
      cg.nn.conv2d_backprop_filter(x, cg.shape(filter), grad, 1, "VALID", format),
    }
  end,
})

for multiplier, first in ipairs({ "channels", "batch" }) do
  add({
    "depthwise_conv2d times " .. multiplier,
    twice = true,
    function(t)
      local batch, height, width, channels = sizes(t, first)
      local x, filter = t.f({ batch, height, width, channels }), t.f({ 3, 2, channels, multiplier })
      return cg.nn.depthwise_conv2d(x, filter, multiplier, "SAME")
    end,
  })
end

add({
  "depthwise_conv2d dilated",
  types = NONE,
  function(t)
    local batch, height, width, channels, multiplier = sizes(t, "channels")
    local x, filter = t.f({ batch, height, width, channels }), t.f({ 3, 2, channels, multiplier })
    return cg.nn.depthwise_conv2d(x, filter, 1, "VALID", { 2, 3 })
  end,
})

add({
  "separable_conv2d",
  function(t)
    local batch, height, width, channels, filters = sizes(t, "batch")
    local x, apart = t.f({ batch, channels, height, width }), t.f({ 3, 3, channels, 2 })
    return cg.nn.separable_conv2d(
      x,
      apart,
      t.f({ 1, 1, 2 * channels, filters }),
      2,
      "VALID",
      { data_format = "NCHW" }
    )
  end,
})

return rows
