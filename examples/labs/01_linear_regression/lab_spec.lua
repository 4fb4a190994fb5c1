local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

local function assert_variables(...)
  for k, name in ipairs({ "W", "b" }) do
    local found, given = false, (select(k, ...))
    for _, variable in ipairs(cg.trainable_variables()) do
      found = found or variable == given
    end
    assert(found, ("%s must be a trainable Variable, but it is %s."):format(name, tostring(given)))
    assert.shape({}, given, name .. " must be a single number, not a list.")
  end
end

lab.task("the graph converts temperatures", {
  points = 1,
  hint = "cg.placeholder(cg.float32, { cg.None }) stands for a list of any length. * and + work on it. Return both Tensors.",
}, function(work)
  local celsius, fahrenheit = work.thermometer()
  assert.uses_op("Placeholder", celsius, "The first result must be a placeholder.")
  assert.dtype(cg.float32, fahrenheit, "The second result must be a Tensor.")
  local sess = cg.Session()
  assert.close(
    { -40, 32, 212 },
    sess:run(fahrenheit, { [celsius] = { -40, 0, 100 } }),
    1e-5,
    "For -40, 0 and 100:"
  )
  assert.close({ 98.6 }, sess:run(fahrenheit, { [celsius] = { 37 } }), 1e-5, "For 37:")
end)

lab.task("a feed gives the placeholder its value", {
  points = 1,
  hint = "The second argument of sess:run is a table whose keys are placeholders. Write { [input] = values }, with the brackets.",
}, function(work)
  local input = cg.placeholder(cg.float32, { cg.None })
  assert.close(
    { 4, 9, 25 },
    work.evaluate(cg.Session(), input * input, input, { 2, 3, 5 }),
    "The squares of 2, 3 and 5:"
  )
end)

lab.task("the line has two Variables", {
  points = 2,
  hint = "cg.Variable(0) makes a Variable that holds one number. Make two, and return W * x + b, W, b.",
}, function(work)
  local predictions, W, b = work.line(cg.constant({ 0, 1, 2 }))
  assert_variables(W, b)
  assert.parameter_count(2)
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  assert.close({ 0, 0 }, sess:run({ W, b }), "W and b must start at 0.")
  sess:run({ cg.assign(W, 3), cg.assign(b, -1) })
  assert.close({ -1, 2, 5 }, sess:run(predictions), "With W = 3 and b = -1, at x = 0, 1 and 2:")
end)

lab.task("the loss is the mean squared error", {
  points = 2,
  hint = "Subtract, square each difference with cg.square, and only then take cg.reduce_mean. It is no sum, and has no factor 1/2.",
}, function(work)
  local y, predictions = cg.placeholder(cg.float32, { cg.None }), cg.placeholder(cg.float32, { cg.None })
  local loss, sess = work.loss(y, predictions), cg.Session()
  assert.shape({}, loss)
  assert.close(
    2.5,
    sess:run(loss, { [y] = { 1, 2, 3, 4 }, [predictions] = { 1, 5, 2, 4 } }),
    "For the errors 0, 3, -1 and 0:"
  )
  assert.close(4, sess:run(loss, { [y] = { 3 }, [predictions] = { 1 } }), "For one error of -2:")
end)

lab.task("a step goes downhill", {
  points = 1,
  hint = "cg.train.GradientDescentOptimizer(rate) makes an optimizer. Call its method minimize with a colon, and return what that gives.",
}, function(work)
  for _, rate in ipairs({ 0.1, 0.25 }) do
    local w = cg.Variable(3)
    local step, sess = work.descent(w * w, rate), cg.Session()
    assert(step, "descent returns nothing.")
    sess:run(cg.global_variables_initializer())
    sess:run(step)
    sess:run(step)
    assert.close(
      3 * (1 - 2 * rate) ^ 2,
      sess:run(w),
      ("After two steps on w^2 from w = 3, at the rate %g:"):format(rate)
    )
  end
end)

lab.task("the fit finds W and b within 1e-5", {
  points = 3,
  hint = "Make placeholders, the line, the loss and the step once, before the loop. Run the initializer, and then the step with both feeds. If the result is near, take more steps or a larger rate; if it is huge or NaN, a smaller rate.",
}, function(work)
  local slope, offset = np.random.uniform(1, 3), np.random.uniform(-2, -1)
  local xs, sess = np.linspace(-1, 1, 40), cg.Session()
  local W, b = work.fit(sess, xs, xs * slope + offset)
  assert_variables(W, b)
  assert.close({ W = slope, b = offset }, sess:run({ W = W, b = b }), { rtol = 0, atol = 1e-5 })
end)
