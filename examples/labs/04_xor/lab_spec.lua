local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

local INPUTS = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } }
local LABELS = { { 0 }, { 1 }, { 1 }, { 0 } }

local function accuracy_of(logits) return logits:greater(0):equal(cg.array(LABELS):greater(0)):mean() end

local function build(model)
  local x = cg.placeholder(cg.float32, { cg.None, 2 })
  local logits = model(x)
  assert.shape({ cg.None, 1 }, logits)
  return x, logits
end

-- With random weights: how far the model is from linear, and its least logit. A line keeps f(p) + f(-p) = 2 f(0).
local function probe(model)
  local x, logits = build(model)
  local sess, points = cg.Session(), np.random.randn(50, 2) * 3
  sess:run(cg.global_variables_initializer())
  local function f(rows) return sess:run(logits, { [x] = rows }) end
  local bend, least = 0, math.huge
  for _ = 1, 30 do
    for _, variable in ipairs(cg.trainable_variables()) do
      variable:load(np.random.normal(0, 1, variable.shape:as_list()), sess)
    end
    bend = math.max(bend, np.abs(f(points) + f(-points) - f(points * 0) * 2):max())
    least = math.min(least, f(points):min())
  end
  assert(least < 0, "No weights make this logit negative. The last layer must have no activation.")
  return bend
end

-- Trains a model from new random weights, `starts` times. Gives the worst loss and the worst accuracy.
local function train(work, model, starts)
  local x, logits = build(model)
  local labels = cg.constant(LABELS)
  local _, step = work.training(labels, logits)
  assert(step, "training must return the loss and the op.")
  local loss, initializer = cg.losses.sigmoid_cross_entropy(labels, logits), cg.global_variables_initializer()
  local sess, feeds, worst_loss, worst_accuracy = cg.Session(), { [x] = INPUTS }, 0, 1
  for _ = 1, starts do
    sess:run(initializer)
    for _ = 1, 500 do
      sess:run(step, feeds)
    end
    local out = sess:run({ loss = loss, logits = logits }, feeds)
    assert(out.loss == out.loss, "The loss became NaN.")
    worst_loss, worst_accuracy =
      math.max(worst_loss, out.loss), math.min(worst_accuracy, accuracy_of(out.logits))
  end
  return worst_loss, worst_accuracy
end

lab.task("the linear model has two weights and a bias", {
  points = 1,
  hint = "cg.layers.dense(x, 1) makes the weights and the bias. Give it no activation: the loss applies the sigmoid.",
}, function(work)
  local bend = probe(work.linear)
  assert.parameter_count(3)
  assert(bend < 1e-3, "The logits are not linear in x.")
end)

lab.task("training lowers the cross-entropy", {
  points = 2,
  hint = "cg.losses.sigmoid_cross_entropy(labels, logits) is already a mean. Return it, and what an optimizer's minimize gives for it.",
}, function(work)
  local logits = cg.Variable({ { 0 }, { math.log(3) } })
  local loss, step = work.training(cg.constant({ { 1 }, { 0 } }), logits)
  assert.shape({}, loss, "The first result must be the loss.")
  assert(step, "The second result must be the op.")
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  assert.close(
    (math.log(2) + math.log(4)) / 2,
    sess:run(loss),
    1e-5,
    "For a one with p = 0.5 and a zero with p = 0.75:"
  )
  assert.loss_falls(loss, step)
end)

lab.task("without a hidden layer the accuracy is at most 0.75", {
  points = 1,
  hint = "The model has to fail after a fair try. If the loss is still above 0.693, the rate is too small, or so large that it jumps about.",
}, function(work)
  local loss, accuracy = train(work, work.linear, 1)
  assert(accuracy <= 0.75, ("The accuracy is %.2f, which no linear model can reach."):format(accuracy))
  assert.close(math.log(2), loss, { rtol = 0, atol = 0.01 }, "The loss after 500 steps:")
end)

lab.task("the weights by hand compute XOR", {
  points = 2,
  hint = "relu(a + b) is 0, 1, 1, 2 for the four rows. Find a second unit that is 0, 0, 0, 1, and take enough of it away. Then shift with b2, so that no logit is 0.",
}, function(work)
  local weights = work.by_hand()
  assert(type(weights) == "table", "The result must be a table with W1, b1, W2 and b2.")
  for _, part in ipairs({ { "W1", { 2, 2 } }, { "b1", { 2 } }, { "W2", { 2, 1 } }, { "b2", { 1 } } }) do
    assert.shape(part[2], weights[part[1]], part[1] .. ":")
  end
  local units = np.maximum(np.matmul(INPUTS, weights.W1) + weights.b1, 0)
  local logits = np.matmul(units, weights.W2) + weights.b2
  for k, input in ipairs(INPUTS) do
    local logit, is_one = logits[k][1], LABELS[k][1] == 1
    local finding = "For (%d, %d) the units are %s and the logit is %g, but it should be %s 0."
    assert(
      is_one and logit > 0 or not is_one and logit < 0,
      finding:format(input[1], input[2], tostring(units[k]), logit, is_one and "above" or "below")
    )
  end
end)

lab.task("the hidden layer bends", {
  points = 1,
  hint = "Give the first layer an activation, as in cg.layers.dense(x, 8, { activation = cg.tanh }), and the second none.",
}, function(work)
  local bend = probe(work.hidden)
  local layers = 0
  for _, variable in ipairs(cg.trainable_variables()) do
    layers = layers + (#variable.shape:as_list() > 1 and 1 or 0)
  end
  assert(layers >= 2, "The model has only one layer with weights.")
  assert(bend > 0.01, "The logits are linear in x: without an activation, two layers are no better than one.")
end)

lab.task("with a hidden layer the accuracy is 1.0", {
  points = 3,
  hint = "With few units, or with ReLUs that die, some starts get stuck. Try 8 or more tanh units, and Adam at a rate near 0.05.",
}, function(work)
  local loss, accuracy = train(work, work.hidden, 5)
  assert(
    accuracy == 1,
    ("The worst of five starts has the accuracy %.2f, with a loss of %.3f."):format(accuracy, loss)
  )
end)
