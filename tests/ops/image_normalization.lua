local cg = require("cg")

local FLOAT32 = { "float32" }

-- Also gives the shape of a value for each channel.
local function images(t)
  local shape = t.image_shape(2, 2)
  return t.f(shape), { shape[4] }
end

return {
  { "lrn", types = FLOAT32, twice = true, function(t) return cg.nn.lrn(images(t), 2, 0.5, 0.25, 0.75) end },
  {
    "lrn by default",
    types = FLOAT32,
    function(t) return cg.nn.local_response_normalization((images(t))) end,
  },
  {
    "lrn of each channel alone",
    types = FLOAT32,
    function(t) return cg.nn.lrn(images(t), 0, { beta = 1 }) end,
  },

  {
    "fused_batch_norm",
    types = FLOAT32,
    twice = true,
    function(t)
      local x, channels = images(t)
      if t.round == "empty" then x = cg.concat({ x, t.f({ 1, unpack(x.shape:as_list(), 2) }) }, 0) end
      return (cg.nn.fused_batch_norm(x, t.f(channels), t.f(channels)))
    end,
  },
  {
    "fused_batch_norm of any batch",
    types = FLOAT32,
    function(t)
      local x, channels = images(t)
      return (
        cg.nn.fused_batch_norm(
          cg.transpose(x, { 0, 3, 1, 2 }),
          t.f(channels),
          t.f(channels),
          nil,
          nil,
          0.25,
          "NCHW"
        )
      )
    end,
  },
  {
    "fused_batch_norm with given moments",
    types = FLOAT32,
    twice = true,
    function(t)
      local x, channels = images(t)
      local mean, variance = t.array(channels, t.dtype, math.sin), t.array(channels, t.dtype, math.exp)
      return (
        cg.nn.fused_batch_norm(x, t.f(channels), t.f(channels), mean, variance, { is_training = false })
      )
    end,
  },
  -- No gradient flows through the moments, so there is none to compare with finite differences.
  {
    "fused_batch_norm's moments",
    types = FLOAT32,
    stateful = true,
    function(t)
      local x, channels = images(t)
      local _, mean, variance = cg.nn.fused_batch_norm(x, t.f(channels), t.f(channels))
      return { mean, variance, cg.nn.fused_batch_norm(x, mean, mean, mean, variance, { is_training = false }) }
    end,
  },
}
