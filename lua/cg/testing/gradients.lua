-- The numeric gradient check.
local cg = require("cg")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local options_of = require("cg.testing.options")
local sessions = require("cg.testing.sessions")
local text = require("cg.core.text")
local values = require("cg.testing.values")

local M = {}

local OPTIONS = {
  feed_dict = "table",
  session = "table",
  gradients = "table",
  delta = "number above 0",
  tolerance = "number from 0",
  elements = "whole number above 0",
}

local BY_TYPE = {
  float32 = { delta = 2 ^ -9, tolerance = 1e-3, epsilon = 2 ^ -23 },
  float64 = { delta = 2 ^ -20, tolerance = 1e-6, epsilon = 2 ^ -52 },
}

local GOLDEN = (math.sqrt(5) - 1) / 2 -- its multiples spread evenly, and draw on no generator of the script's

---@param value any
---@return number[]
local function flat(value) return cg.array(value, cg.float64):reshape({ -1 }):totable() end

---@class cg.testing.Probe
---@field measure fun(): number The weighted sum of y.
---@field noise number What rounding can do to that.
---@field delta number
---@field tolerance number
---@field elements integer
---@field coarse? cg.testing.Probe Has a longer step, for gradients that the rounding of y would hide.

---The slopes on both sides of an element. Between them lies the gradient, even where there is a kink.
---@param probe cg.testing.Probe
---@param moved any An Array with one axis.
---@param at integer
---@param put fun()
---@return number low
---@return number high
---@return number noise
local function slopes(probe, moved, at, put)
  local middle, found = moved[at], {}
  local step, level = probe.delta * math.max(1, math.abs(middle)), probe.measure()
  for k, sign in ipairs({ -1, 1 }) do
    moved[at] = middle + sign * step
    put()
    found[k] = (probe.measure() - level) / (moved[at] - middle)
  end
  moved[at] = middle
  put()
  return math.min(found[1], found[2]), math.max(found[1], found[2]), probe.noise / step
end

---@param probe cg.testing.Probe
---@param x any
---@param value cg.Array|any
---@param gradient cg.Array|any
---@param set fun(value: cg.Array)
---@return string? mismatch
local function check(probe, x, value, gradient, set)
  local claimed, shapes = flat(gradient), { text.tuple(gradient.shape), text.tuple(value.shape) }
  if #claimed ~= value.size then
    return ("The gradient for '%s' has %d elements, not %d."):format(x.name, #claimed, value.size)
  end
  if shapes[1] ~= shapes[2] then
    return ("The gradient for '%s' has the shape %s, not %s."):format(x.name, unpack(shapes))
  end
  local moved, count, rows, scale = value:copy():reshape({ -1 }), math.min(value.size, probe.elements), {}, 0
  local function put() set(moved:reshape(value.shape)) end
  for k = 1, count do
    local at = count == value.size and k or math.floor(k * GOLDEN % 1 * value.size) + 1
    local low, high, noise = slopes(probe, moved, at, put)
    rows[k] = { at = at, low = low, high = high, noise = noise }
    scale = math.max(scale, math.abs(low + high) / 2)
  end
  local worst, wrong, fine = nil, 0, setmetatable({ delta = probe.delta / 4 }, { __index = probe })
  for _, row in ipairs(rows) do
    local distance = math.max(row.low - claimed[row.at], claimed[row.at] - row.high)
    if distance > probe.tolerance * scale + row.noise then -- the step may have crossed a kink on each side
      local low, high = slopes(fine, moved, row.at, put)
      distance = math.min(distance, math.max(low - claimed[row.at], claimed[row.at] - high))
    end
    row.excess = distance - distance == 0 and distance - probe.tolerance * scale - row.noise or math.huge
    wrong = wrong + (row.excess > 0 and 1 or 0)
    worst = row.excess > (worst and worst.excess or 0) and row or worst
  end
  if not worst then
    local is_hidden = probe.coarse and probe.noise / probe.delta > probe.coarse.tolerance * scale
    return is_hidden and check(probe.coarse, x, value, gradient, set) or nil
  end
  local format =
    "The gradient for '%s' is wrong in %d of %d checked elements.\nThe worst is %s%s: it is %.6g, but finite differences give %.6g."
  return format:format(
    x.name,
    wrong,
    count,
    x.op.name,
    values.subscripts(value.shape, worst.at),
    claimed[worst.at],
    (worst.low + worst.high) / 2
  )
end

---@param y cg.Tensor
---@param xs any[]
---@param weights any An Array.
---@return any[] gradients
local function automatic(y, xs, weights)
  return y.graph:as_default(function()
    local gradients =
      cg.gradients(y, xs, { grad_ys = cg.constant(weights, y.dtype), unconnected_gradients = "zero" })
    for k, gradient in ipairs(gradients) do
      gradients[k] = cg.convert_to_tensor(gradient)
    end
    return gradients
  end)
end

---@param sess cg.Session
---@param y cg.Tensor
---@param xs any[]
---@param options table
---@return string? mismatch
local function check_all(sess, y, xs, options)
  local feeds, defaults = {}, BY_TYPE[y.dtype.name]
  for key, value in pairs(options.feed_dict or {}) do
    feeds[type(key) == "string" and y.graph:get_tensor_by_name(key) or key] = value
  end
  local first, weights, squares = cg.array(sess:run(y, feeds), cg.float64), {}, 0
  for k, element in ipairs(flat(first)) do -- equal weights would miss a wrong gradient of a softmax
    weights[k] = options.gradients and 1 or 0.5 + (k - 1) * GOLDEN % 1
    squares = squares + (weights[k] * element) ^ 2
  end
  if squares - squares ~= 0 then return ("'%s' is not finite."):format(y.name) end
  local shaped = cg.array(weights, cg.float64):reshape(first.shape)
  local probe = {
    measure = function() return cg.np.sum(shaped * cg.array(sess:run(y, feeds), cg.float64)) end,
    noise = 4 * defaults.epsilon * math.sqrt(squares),
    delta = options.delta or defaults.delta,
    tolerance = options.tolerance or defaults.tolerance,
    elements = options.elements or 100,
  }
  if not options.delta then
    local coarse = { delta = 16 * probe.delta, tolerance = math.max(0.1, probe.tolerance), coarse = false }
    probe.coarse = setmetatable(coarse, { __index = probe })
  end
  if probe.measure() ~= cg.np.sum(shaped * first) then
    errors.raise(
      "ValueError",
      "'%s' differs from run to run, so it has no numeric gradient; turn dropout off",
      y.name
    )
  end
  local claimed = sess:run(options.gradients or automatic(y, xs, shaped:astype(y.dtype)), feeds)
  for k, x in ipairs(xs) do
    local value, fed = cg.array(sess:run(x, feeds), x.dtype), feeds[x]
    local function set(moved)
      if class.is(x, "Variable") and fed == nil then return x:load(moved, sess) end
      feeds[x] = moved
    end
    local mismatch = errors.finally(
      function() set(value) end,
      check,
      probe,
      x,
      value,
      cg.array(claimed[k], cg.float64),
      set
    )
    feeds[x] = fed
    if mismatch then return mismatch end
  end
end

---@param y cg.Tensor
---@param xs any A Tensor or a Variable, or a list of them.
---@param options? table
---@return boolean
---@return string
function M.matches(y, xs, options)
  local given = options_of("gradient_matches", options, OPTIONS)
  y = sessions.elements(y, "assert.gradient_matches expects a Tensor first")[1]
  xs = sessions.elements(xs, "assert.gradient_matches expects Tensors or Variables second")
  for _, tensor in ipairs({ y, unpack(xs) }) do
    if not BY_TYPE[tensor.dtype and tensor.dtype.name] then
      errors.raise("TypeError", "'%s' holds no floats, so it has no gradient", tensor.name)
    end
  end
  local gradients = given.gradients and sessions.elements(given.gradients, "'gradients' are Tensors")
  if gradients and #gradients ~= #xs then
    errors.raise("ValueError", "there are %d gradients for %d tensors", #gradients, #xs)
  end
  local all = setmetatable({ gradients = gradients }, { __index = given })
  local mismatch = sessions.within(
    y.graph,
    given.session,
    function(sess) return check_all(sess, y, xs, all) end
  )
  return not mismatch, mismatch or "The gradients match finite differences."
end

return M
