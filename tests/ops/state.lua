local cg = require("cg")

local function random(title, build) return { title, build, stateful = true } end

local rows = {
  random(
    "random_uniform",
    function(t)
      return {
        cg.random_uniform(t.shape(), -2, 3, t.dtype),
        cg.random_uniform(t.shape(), 1, 99, cg.int32),
        cg.random_uniform({ 5 }, 0, 2 ^ 40, cg.int64),
      }
    end
  ),
  random(
    "random_normal",
    function(t)
      return { cg.random_normal(t.shape(), 1, 2, t.dtype), cg.truncated_normal(t.shape(), 1, 2, t.dtype) }
    end
  ),
  random("dropout", function(t) return cg.nn.dropout(t.f(), 0.6) end),
  {
    "assign",
    function(t)
      local shape = t.shape()
      local a, b, c = t.variable(shape), t.variable(shape), t.variable(shape)
      return {
        a:assign(t.f(shape)),
        b:assign_add(t.f(shape)),
        c:assign_sub(t.f(shape)),
        cg.is_variable_initialized(a),
      }
    end,
    stateful = true,
    integers = true,
  },
}

for name in ("update add sub mul max min"):gmatch("%S+") do
  local function build(t)
    local count, width = t.size(), t.size(1)
    local places = name == "update" and cg.range(count) * 2 or t.i(200, { count }) % 7
    return cg["scatter_" .. name](t.variable({ 200, width }), places, t.p({ count, width }))
  end
  table.insert(rows, { "scatter_" .. name, build, stateful = true, integers = true })
end

local OPTIMIZERS = {
  { "GradientDescent", 0.1 },
  { "Momentum", 0.1, 0.9 },
  { "Momentum", 0.1, 0.9, { use_nesterov = true } },
  { "Adam", 0.1 },
  { "Adagrad", 0.1 },
  { "Adadelta", 1, 0.5, 0.01 },
  { "RMSProp", 0.1, 0.8, 0.5 },
  { "RMSProp", 0.1, 0.8, 0.5, { centered = true } },
  { "Ftrl", 0.1 },
  { "Ftrl", 0.5, -0.3, 0.2, 0.4, 0.3 },
  { "Ftrl", 0.5, { l1_regularization_strength = 0.2, l2_shrinkage_regularization_strength = 0.3 } },
}
for k, recipe in ipairs(OPTIMIZERS) do
  local function build(t)
    local shape = { 9, t.size(1) }
    local dense, sparse, picked = t.variable(shape), t.variable(shape), t.i(9, { t.size() })
    local loss = cg.reduce_sum(dense * t.f(shape)) + cg.reduce_sum(cg.gather(sparse, picked) ^ 2)
    local train = cg.train[recipe[1] .. "Optimizer"](unpack(recipe, 2)):minimize(loss)
    return cg.control_dependencies({ train }, function()
      local values = {}
      -- An assignment is the one read whose place after the update TensorFlow guarantees.
      for position, variable in ipairs(cg.global_variables()) do
        values[position] = variable:assign_add(cg.zeros_like(variable.initial_value))
      end
      return values
    end)
  end
  table.insert(rows, { ("optimizer %d: %s"):format(k, recipe[1]), build, stateful = true })
end

return rows
