local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")
local np = cg.np

-- New loans, by the rule that made loans.csv.
local function make_loans(count)
  local uniform = np.random.uniform
  local income, age, debt =
    uniform(15000, 95000, { count }), uniform(20, 70, { count }), uniform(0, 0.6, { count })
  local logits = (income - 55000) / 6000 + (age - 45) / 12 - (debt - 0.3) * 24 + 0.8
  local repaid = uniform(0, 1, { count }):less(1 / (1 + np.exp(-logits)))
  return np.column_stack({ income, age, debt }), repaid:astype(cg.float32):reshape(count, 1)
end

-- Trains the student's model on these loans. Gives the loss before and after, and a function from rows to logits.
local function train(work, features, labels)
  local x, y = cg.placeholder(cg.float32, { cg.None, 3 }), cg.placeholder(cg.float32, { cg.None, 1 })
  local logits = work.logits(x)
  assert.shape({ cg.None, 1 }, logits)
  local step = work.descent(work.loss(y, logits), 0.5)
  assert(step, "descent returns nothing.")
  local loss = cg.losses.sigmoid_cross_entropy(y, logits)
  local sess, feeds = cg.Session(), { [x] = features, [y] = labels }
  sess:run(cg.global_variables_initializer())
  local before = sess:run(loss, feeds)
  for _ = 1, 300 do
    sess:run(step, feeds)
  end
  return before, sess:run(loss, feeds), function(rows) return sess:run(logits, { [x] = rows }) end
end

lab.task("the table is read", {
  points = 2,
  hint = 'cg.datasets.read_csv(path, { target = "repaid" }) gives .data and .target. The target is a flat list of integers, so it needs :astype(cg.float32) and :reshape(-1, 1).',
}, function(work)
  local path = os.tmpname()
  finally(function() os.remove(path) end)
  np.savetxt(
    path,
    { "income,age,debt,repaid", "61000,34,0.25,yes", "18500,58,0.5,no", "40200,21,0.125,yes" },
    "%s"
  )
  local features, labels = work.read(path)
  assert.close(
    { { 61000, 34, 0.25 }, { 18500, 58, 0.5 }, { 40200, 21, 0.125 } },
    features,
    "The features of a file with three loans:"
  )
  assert.close({ { 1 }, { 0 }, { 1 } }, labels, "The labels for yes, no and yes:")
  assert.dtype(cg.float32, labels, "The labels:")
end)

lab.task("columns are standardized by the training rows", {
  points = 2,
  hint = "training:mean(0) and training:std(0) have one number for each column. Take both from `training`, not from `features`.",
}, function(work)
  local training = np.random.randn(500, 2)
  training = (training - training:mean(0)) / training:std(0) * { 2, 100 } + { 10, 3000 }
  assert.close(
    { { 0, 1 }, { 2, -0.5 }, { 3, 0 } },
    work.standardize(cg.array({ { 10, 3100 }, { 14, 2950 }, { 16, 3000 } }), training),
    0.005, -- room for a deviation that divides by n - 1
    "For [[10, 3100], [14, 2950], [16, 3000]], when training has the means 10 and 3000 and the deviations 2 and 100:"
  )
end)

lab.task("the model is linear, and starts at 0", {
  points = 1,
  hint = "Multiply x by a Variable of shape [3, 1] with cg.matmul, and add a bias. Leave the sigmoid to the loss.",
}, function(work)
  local logits = work.logits(cg.constant({ { 1, 2, 3 }, { -4, 0, -1 } }))
  assert.shape({ 2, 1 }, logits)
  assert.parameter_count(4)
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  assert.close({ { 0 }, { 0 } }, sess:run(logits), "The logits before training:")
  for _, variable in ipairs(cg.trainable_variables()) do
    sess:run(cg.assign(variable, cg.ones_like(variable)))
  end
  assert.close(
    { { 7 }, { -4 } },
    sess:run(logits),
    "For [[1, 2, 3], [-4, 0, -1]], with the weights and the bias at 1:"
  )
end)

lab.task("the loss is the mean cross-entropy", {
  points = 1,
  hint = "cg.nn.sigmoid_cross_entropy_with_logits({ labels = labels, logits = logits }) applies the sigmoid itself, and gives a loss for each row. Take their mean.",
}, function(work)
  local labels, logits =
    cg.placeholder(cg.float32, { cg.None, 1 }), cg.placeholder(cg.float32, { cg.None, 1 })
  local loss, sess = work.loss(labels, logits), cg.Session()
  assert.shape({}, loss)
  local function for_yes_and_no(first, second)
    return sess:run(loss, { [labels] = { { 1 }, { 0 } }, [logits] = { { first }, { second } } })
  end
  assert.close(
    (math.log(2) + math.log(4)) / 2,
    for_yes_and_no(0, math.log(3)),
    1e-5,
    "For a yes with p = 0.5 and a no with p = 0.75:"
  )
  assert.close(
    200,
    for_yes_and_no(-100, 300),
    1e-5,
    "For a yes with the logit -100 and a no with the logit 300:"
  )
end)

lab.task("a probability above a half is a yes", {
  points = 1,
  hint = "Which logit has the probability 0.5? Compare with cg.greater, since Lua's > does not work on Tensors, and cast to cg.float32.",
}, function(work)
  local predictions = work.predict(cg.constant({ { -3 }, { -0.1 }, { 0.1 }, { 4 } }))
  assert.dtype(cg.float32, predictions)
  assert.close(
    { { 0 }, { 0 }, { 1 }, { 1 } },
    cg.Session():run(predictions),
    "For the logits -3, -0.1, 0.1 and 4:"
  )
end)

lab.task("on raw features the loss diverges", {
  points = 1,
  hint = "This needs logits, loss and descent. Use cg.train.GradientDescentOptimizer with the given rate, and scale nothing inside the model.",
}, function(work)
  local w = cg.Variable(3)
  local step, sess = work.descent(w * w, 0.1), cg.Session()
  assert(step, "descent returns nothing.")
  sess:run(cg.global_variables_initializer())
  sess:run(step)
  assert.close(2.4, sess:run(w), "After one step on w^2 from w = 3, at the rate 0.1:")

  local before, after = train(work, make_loans(400))
  local has_diverged = after ~= after or after > 100 * before
  assert(
    has_diverged,
    ("The loss went from %.3g to %.3g, but it should grow a hundredfold."):format(before, after)
  )
end)

lab.task("on scaled features it converges", {
  points = 2,
  hint = "This needs standardize, logits, loss and descent. If they pass and this does not, see that descent minimizes the loss that it is given.",
}, function(work)
  local features, labels = make_loans(400)
  local _, after, logits_of = train(work, work.standardize(features, features), labels)
  assert(after < 0.33, ("The loss is %.3g after 300 steps, but it should be below 0.33."):format(after))
  local unseen, answers = make_loans(2000)
  local accuracy = logits_of(work.standardize(unseen, features)):greater(0):equal(answers:greater(0)):mean()
  assert(accuracy >= 0.85, ("The accuracy on unseen loans is %.3f, but it should be 0.85."):format(accuracy))
end)
