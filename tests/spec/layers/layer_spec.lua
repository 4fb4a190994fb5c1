local cg = require("cg")
local column = require("support.column")
local support = require("support")

local function names(things) return column(things, "name") end

describe("a user's layer", function()
  local Residual = cg.layers.Layer:extend("ResidualBlock")
  function Residual:init(units, options)
    cg.layers.Layer.init(self, options)
    self.inner, self.norm =
      cg.layers.Dense(units, { kernel_regularizer = cg.l2_regularizer(1) }), cg.layers.BatchNormalization()
  end
  function Residual:build(input_shape)
    self.builds = (self.builds or 0) + 1
    self.gate = self:add_weight("gate", { input_shape[2] }, { initializer = "zeros" })
    self.calls = self:add_weight("calls", { initializer = cg.zeros_initializer(), trainable = false })
  end
  function Residual:call(inputs, training, gain)
    self:add_update(self.calls:assign_add(1))
    return (inputs + self.gate * self.norm(self.inner(inputs), { training = training })) * (gain or 1)
  end

  it("builds once, in a scope named after its class, and holds what its inner layers have", function()
    local layer, x = Residual(2), cg.constant({ { 1, 2 }, { 3, 5 } })
    local results = { layer(x, { training = true }), layer(x, { gain = 2 }), layer:apply(x, false, 3) }
    support.same(
      { { { 1, 2 }, { 3, 5 } }, { { 2, 4 }, { 6, 10 } }, { { 3, 6 }, { 9, 15 } } },
      support.evaluate(results)
    )
    assert.are.same(
      { 1, true, "residual_block", 5 },
      { layer.builds, layer.built, layer.scope_name, #layer.updates }
    )
    assert.are.same(names(cg.trainable_variables()), names(layer.trainable_weights))
    assert.are.same({
      "residual_block/calls:0",
      "residual_block/batch_normalization/moving_mean:0",
      "residual_block/batch_normalization/moving_variance:0",
    }, names({ unpack(layer.weights, 6) }))
    assert.are.same(names(cg.get_collection(cg.GraphKeys.UPDATE_OPS)), names(layer.updates))
    assert.are.same(names(cg.losses.get_regularization_losses()), names(layer.losses))
    assert.are.same(
      { 2 + 1 + 6 + 8, true, true },
      { layer:count_params(), layer.input == x, layer.output == results[1] }
    )
  end)

  it("takes its name from options or from the scope of its first call", function()
    local x = cg.zeros({ 1, 2 })
    local named, scoped = Residual(2, { name = "first" }), Residual(2)
    named(x)
    scoped(x, { scope = "second" })
    assert.are.same({ "first/gate:0", "second/gate:0" }, { named.gate.name, scoped.gate.name })
  end)

  it("may take and give several tensors, and plain values", function()
    local Both = cg.layers.Layer:extend()
    function Both:build(shapes) self.shapes = tostring(shapes[1]) .. tostring(shapes[2]) end
    function Both:call(inputs, options) return inputs[1] + inputs[2], inputs[1] * options.by end
    local layer = Both()
    support.same(
      { { 4, 5 }, { 10, 20 } },
      support.evaluate({ layer({ cg.constant({ 1, 2 }), cg.array({ 3 }) }, { by = 10 }) })
    )
    assert.are.equal("(2,)(1,)", layer.shapes)
    support.same(
      { { 3 } },
      support.evaluate(cg.layers.dense({ { 1, 2 } }, 1, { kernel_initializer = "ones" }))
    )
  end)

  it("may extend a built-in one", function()
    local Doubled = cg.layers.Dense:extend("Doubled")
    function Doubled:call(inputs) return cg.layers.Dense.call(self, inputs) * 2 end
    local layer = Doubled(1, { kernel_initializer = cg.ones_initializer })
    support.same({ { 6 } }, support.evaluate(layer({ { 1, 2 } })))
    assert.are.equal("doubled/kernel:0", layer.kernel.name)
  end)

  it("is told of its mistakes", function()
    local x = cg.zeros({ 1, 2 })
    support.raises("TypeError", function() Residual(2)(x, { trainig = true }) end, "did you mean 'training'")
    local Careless = cg.layers.Layer:extend("Careless")
    function Careless:call() end
    support.raises("ValueError", function() Careless()(x) end, "returned nothing")
    function Careless:init() end
    support.raises("RuntimeError", function() Careless()(x) end, "cg.layers.Layer.init(self)")
    assert.are.equal("", cg.get_variable_scope().name)
  end)
end)

describe("built-in layers", function()
  it("give the same with the channels first", function()
    local x = cg.reshape(cg.sin(cg.range(252, { dtype = cg.float32 })), { 2, 7, 6, 3 })
    local function both(make, input, order)
      local last = make(input, "channels_last")
      local first = make(cg.transpose(input, order), "channels_first")
      support.close(unpack(support.evaluate({ cg.transpose(last, order), first })))
    end
    local fixed = {
      kernel_initializer = cg.random_normal_initializer({ seed = 1 }),
      bias_initializer = cg.random_normal_initializer({ seed = 2 }),
    }
    local function convolve(layer)
      return function(input, format)
        fixed.data_format, fixed.padding = format, layer == cg.layers.conv1d and "causal" or "valid"
        return layer(input, 4, 3, 2, fixed)
      end
    end
    both(convolve(cg.layers.conv2d), x, { 0, 3, 1, 2 })
    both(convolve(cg.layers.conv2d_transpose), x, { 0, 3, 1, 2 })
    both(convolve(cg.layers.conv1d), x[1], { 0, 2, 1 })
    both(
      function(input, format) return cg.layers.max_pooling2d(input, 2, { 1, 2 }, "same", format) end,
      x,
      { 0, 3, 1, 2 }
    )
    both(
      function(input, format) return cg.layers.average_pooling1d(input, 3, 2, "same", format) end,
      x[1],
      { 0, 2, 1 }
    )
  end)

  it("cope with sizes that only the run knows", function()
    local x = cg.placeholder(cg.float32, { cg.None, cg.None, 4, 2 })
    local enlarged = cg.layers.conv2d_transpose(x, 3, 2, 2)
    assert.are.equal("(?, ?, 8, 3)", tostring(enlarged.shape))
    assert.are.same(
      { 5, 6 * 8 * 3 },
      support.evaluate(cg.layers.flatten(enlarged), { [x] = cg.np.zeros({ 5, 3, 4, 2 }) }).shape
    )
  end)

  it("can be built ahead of the first call", function()
    local dense, norm = cg.layers.Dense(2), cg.layers.BatchNormalization()
    dense:build({ cg.None, 3 })
    norm:build({ cg.None, 2 })
    assert.are.equal("(3, 2)", tostring(dense.kernel.shape))
    assert.are.same(
      { "(5, 2)", 6 },
      { tostring(norm(dense(cg.zeros({ 5, 3 }))).shape), #cg.global_variables() }
    )
  end)

  it("check what their callbacks return", function()
    local x = cg.ones({ 1, 3 })
    for _, key in ipairs({ "activity_regularizer", "kernel_regularizer" }) do
      support.raises(
        "TypeError",
        function() cg.layers.dense(x, 2, { [key] = cg.l2_regularizer }) end,
        "give it its scale"
      )
      cg.layers.dense(x, 2, { [key] = function() end })
      cg.layers.dense(x, 2, { [key] = function() return 2 end })
    end
    assert.are.same({ 2, 2 }, support.evaluate(cg.losses.get_regularization_losses()))
    support.raises("TypeError", function()
      cg.layers.batch_normalization(x, { training = true, adjustment = function() end })
    end, "a scale and a shift")
  end)

  it("drop units only in runs that train", function()
    local training = cg.placeholder(cg.bool)
    local kept = cg.reduce_mean(
      cg.sign(cg.layers.dropout(cg.ones({ 100, 100 }), 0.25, { training = training, seed = 1 }))
    )
    support.close(0.75, support.evaluate(kept, { [training] = true }), 0.01)
    assert.are.equal(1, support.evaluate(kept, { [training] = false }))
  end)

  it("name the mistake, on the user's line", function()
    local images, layers = cg.zeros({ 1, 4, 4, 3 }), cg.layers
    local err = support.raises(
      "ValueError",
      function() layers.conv2d(cg.zeros({ 1, 4, 4 }), 2, 3) end,
      "[batch, height, width, channels]",
      "(1, 4, 4)"
    )
    support.contains(err.where, "layer_spec.lua")
    support.raises("ValueError", function() layers.dense(images, 0) end, "'units'")
    support.raises("ValueError", function() layers.dense(images, 2, "rellu") end, "did you mean 'relu'")
    support.raises(
      "TypeError",
      function() layers.dense(images, 2, { activation_fn = cg.tanh }) end,
      "did you mean 'activation'"
    )
    support.raises("ValueError", function() layers.dropout(images, 1) end, "share that is dropped")
    support.raises(
      "TypeError",
      function() layers.dropout(images, { training = cg.constant(1) }) end,
      "bool Tensor"
    )
    support.raises(
      "ValueError",
      function() layers.batch_normalization(images, { renorm_clipping = { max = 1 } }) end,
      "rmax"
    )
    local dense = layers.Dense(2, { name = "d" })
    dense(images)
    support.raises(
      "ValueError",
      function() dense(cg.zeros({ 1, 5 })) end,
      "d was built for inputs with 3 along axis 1"
    )
    support.raises("TypeError", function() dense(cg.zeros({ 1, 3 }, cg.int32)) end, "cg.cast")
  end)
end)
