local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

local WITHIN = { rtol = 0, atol = 1e-5 }
local NAMES = { "W1", "b1", "W2", "b2" }

-- Passes its arguments on, unless the graph has seen cg.gradients or an optimizer. Whatever those are called, they put
-- the derivative of a node NAME in a scope NAME_grad inside their own.
local function by_hand_only(...)
  local names = {}
  for _, op in ipairs(cg.get_default_graph():get_operations()) do
    names[op.name:match("[^/]+$")] = true
    local is_automatic = names[op.name:match("/([^/]+)_grad/")]
    assert(not is_automatic, "This part is by hand, but it uses cg.gradients or an optimizer.")
  end
  return ...
end

local function random_values()
  local randn = np.random.randn
  return { x = randn(7, 3), y = randn(7, 2), W1 = randn(3, 5), b1 = randn(5), W2 = randn(5, 2), b2 = randn(2) }
end

-- A network that starts at these values, and the list of its Variables.
local function network(values)
  local net, variables = { x = cg.constant(values.x), y = cg.constant(values.y) }, {}
  for k, name in ipairs(NAMES) do
    net[name] = cg.Variable(values[name], { name = name })
    variables[k] = net[name]
  end
  net.hidden = cg.sigmoid(cg.matmul(net.x, net.W1) + net.b1)
  net.predictions = cg.matmul(net.hidden, net.W2) + net.b2
  net.loss = cg.reduce_mean(cg.square(net.predictions - net.y))
  return net, variables
end

local function started_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

local function assert_gradients(values, gradients)
  assert(
    type(gradients) == "table" and #gradients == 4,
    "The result must be one list of four Tensors, in braces."
  )
  local net, variables = network(values)
  local expected, sess = cg.gradients(net.loss, variables), started_session()
  for k = #NAMES, 1, -1 do -- the mistake nearest to the loss comes first
    assert.close(
      sess:run(expected[k]),
      sess:run(gradients[k]),
      WITHIN,
      ("The gradient by %s:"):format(NAMES[k])
    )
  end
end

lab.task("the slope is a central difference", {
  points = 1,
  hint = "Call f on both sides of x. The two points are 2 * h apart, and that product needs parentheses.",
}, function(work)
  local function cube(x) return x ^ 3 end
  assert.close(12.25, work.slope(cube, 2, 0.5), "For x^3 at 2, with h = 0.5:")
  assert.close(math.cos(1), work.slope(math.sin, 1, 1e-4), "For sin at 1, with h = 0.0001:")
end)

lab.task("back through the loss", {
  points = 1,
  hint = "Each element adds (p - y)^2 / count to the loss. The count of all elements is cg.cast(cg.size(y), cg.float32).",
}, function(work)
  local predictions, y =
    cg.placeholder(cg.float32, { cg.None, 2 }), cg.placeholder(cg.float32, { cg.None, 2 })
  local gradient = by_hand_only(work.loss_backward(predictions, y))
  assert.dtype(cg.float32, gradient)
  local function for_errors(errors)
    return cg.Session():run(gradient, { [predictions] = cg.array(errors) + 1, [y] = np.ones({ #errors, 2 }) })
  end
  assert.close({ { 3, -1 } }, for_errors({ { 3, -1 } }), "For predictions - y = [[3, -1]]:")
  assert.close(
    { { 1, 2 }, { 0, -3 } },
    for_errors({ { 2, 4 }, { 0, -6 } }),
    "For predictions - y = [[2, 4], [0, -6]]:"
  )
end)

lab.task("back through a sigmoid", {
  points = 1,
  hint = "s is already the sigmoid's output, so do not apply it again. Multiply its slope, s * (1 - s), by upstream.",
}, function(work)
  local s, upstream = cg.constant({ { 0.5, 0.9, 0.2 } }), cg.constant({ { 1, 2, -10 } })
  local gradient = by_hand_only(work.sigmoid_backward(s, upstream))
  assert.dtype(cg.float32, gradient)
  assert.close(
    { { 0.25, 0.18, -1.6 } },
    cg.Session():run(gradient),
    WITHIN,
    "For s = [[0.5, 0.9, 0.2]] and upstream = [[1, 2, -10]]:"
  )
end)

lab.task("back through a dense layer", {
  points = 2,
  hint = "d_x and d_W are each a product of upstream with the other one, transposed; only one order gives the right shape. b is added to every row, so d_b is a sum over axis 0.",
}, function(work)
  local x, W, b = cg.constant(np.random.randn(4, 3)), cg.Variable(np.random.randn(3, 2)), cg.zeros({ 2 })
  local upstream = cg.constant(np.random.randn(4, 2))
  local given = { by_hand_only(work.dense_backward(x, W, upstream)) }
  local expected, sess =
    cg.gradients(cg.matmul(x, W) + b, { x, W, b }, { grad_ys = upstream }), started_session()
  for k, name in ipairs({ "d_x", "d_W", "d_b" }) do
    assert.dtype(cg.float32, given[k], name .. ":")
    assert.close(sess:run(expected[k]), sess:run(given[k]), WITHIN, name .. ":")
  end
end)

lab.task("the gradients by hand equal the automatic ones within 1e-5", {
  points = 2,
  hint = "Go back through the loss, the second layer, the sigmoid and the first layer. Each result is the upstream of the next. The second layer's input is net.hidden.",
}, function(work)
  local values = random_values()
  assert_gradients(values, by_hand_only(work.by_hand((network(values)))))
end)

lab.task("cg.gradients gives them too", {
  points = 1,
  hint = "cg.gradients(loss, list) returns a list with a gradient for each Variable, in the same order.",
}, function(work)
  local values = random_values()
  local gradients = work.automatic((network(values)))
  assert_gradients(values, gradients)
  assert.uses_op("SigmoidGrad", gradients, "These do not come from cg.gradients.")
end)

lab.task("100 steps by hand equal the optimizer's within 1e-5", {
  points = 2,
  hint = "variable - rate * gradient only computes a value; cg.assign_sub(variable, rate * gradient) stores it. cg.group makes one op of a list. This task needs by_hand too.",
}, function(work)
  local RATE, values = 0.05, random_values()
  local net, variables = network(values)
  local step = by_hand_only(work.descent(variables, work.by_hand(net), RATE))
  assert(step, "descent returns nothing.")
  assert.changes_variables(step, variables)
  local twin, expected = network(values)
  local twin_step = cg.train.GradientDescentOptimizer(RATE):minimize(twin.loss, { var_list = expected })
  local sess = started_session()
  for _ = 1, 100 do
    sess:run({ step, twin_step })
  end
  for k, name in ipairs(NAMES) do
    assert.close(sess:run(expected[k]), sess:run(variables[k]), WITHIN, name .. " after 100 steps:")
  end
end)
