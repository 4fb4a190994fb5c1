local cg = require("cg")
local lab = require("cg.lab")
require("cg.testing")

local folder

before_each(function()
  folder = os.tmpname()
  os.remove(folder)
  cg.gfile.MakeDirs(folder)
end)

after_each(function() cg.gfile.DeleteRecursively(folder) end)

local function initialized_session()
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  return sess
end

lab.task("the learning rate halves every 1,000 steps", {
  points = 1,
  hint = "cg.train.exponential_decay(start, step, steps, factor) is start * factor ^ (step / steps). Leave staircase off.",
}, function(work)
  local step = cg.train.get_or_create_global_step()
  local rate, sess = work.learning_rate(step), initialized_session()
  assert.shape({}, rate, "The rate must be a scalar Tensor.")
  for _, count in ipairs({ 0, 1000, 500, 3000 }) do
    step:load(count, sess)
    local message = ("The rate at step %d is wrong."):format(count)
    assert.close(0.8 * 0.5 ^ (count / 1000), sess:run(rate), 1e-4, message)
  end
end)

lab.task("the loss has an L2 penalty", {
  points = 2,
  hint = "Start with cg.losses.sparse_softmax_cross_entropy(labels, logits), which is a mean already. "
    .. "For each matrix add scale * cg.nn.l2_loss(matrix), which includes the half.",
}, function(work)
  local labels = cg.constant({ 0, 1 }, cg.int64)
  local logits = cg.constant({ { math.log(2), 0, 0 }, { 0, 0, math.log(6) } }) -- the labels get 1/2 and 1/8
  local weights = { cg.Variable({ { 1, -2 }, { 3, 0 } }), cg.Variable({ { 4 }, { -2 } }) }
  local plain, penalized = work.loss(labels, logits, weights, 0), work.loss(labels, logits, weights, 0.1)
  local sess = initialized_session()
  assert.shape({}, penalized, "The loss must be a scalar Tensor.")
  assert.close(
    math.log(4),
    sess:run(plain),
    1e-5,
    "With a scale of 0, the loss must be the mean cross-entropy."
  )
  local message = "The squares of the weights add up to 34, so a scale of 0.1 must add 1.7."
  assert.close(1.7, sess:run(penalized) - sess:run(plain), 1e-5, message)
end)

lab.task("a step descends, counts, and then averages", {
  points = 2,
  hint = "Give `step` to minimize, which then counts. Call averages:apply(cg.trainable_variables()) inside "
    .. "cg.control_dependencies({ descend }, function() ... end), and return its op. cg.group would not fix the order.",
}, function(work)
  local w, step = cg.Variable(8, { name = "w" }), cg.train.get_or_create_global_step()
  local averages = cg.train.ExponentialMovingAverage(0.75)
  local train = work.training(cg.square(w), cg.constant(0.25), step, averages)
  assert(train, "training returns nothing, but must return an op.")
  local average =
    assert(averages:average(w), "The variable has no average, since averages:apply did not get it.")
  local sess = initialized_session()
  for count, wanted in ipairs({ { w = 4, average = 7 }, { w = 2, average = 5.75 } }) do
    sess:run(train)
    local context = ("After step %d on the loss w², from w = 8 at a rate of 0.25, "):format(count)
    assert.close(wanted.w, sess:run(w), context .. "w is wrong.")
    assert.close(count, sess:run(step), context .. "the count of steps is wrong.")
    assert.close(wanted.average, sess:run(average), context .. "the average must include the new w.")
  end
end)

lab.task("a new Session resumes from the latest checkpoint", {
  points = 1,
  hint = 'saver:save(sess, folder .. "/model", step) adds the step to the name. cg.train.latest_checkpoint(folder) '
    .. "gives what saver:restore needs, or nil. Initializing after a restore would undo it.",
}, function(work)
  local w, step = cg.Variable(3, { name = "w" }), cg.train.get_or_create_global_step()
  local saver, first, second = cg.train.Saver(), cg.Session(), cg.Session()
  work.resume(first, saver, folder)
  assert(pcall(first.run, first, w), "With an empty folder, resume must initialize the variables.")
  for _, count in ipairs({ 9, 10 }) do
    w:load(count / 2, first)
    step:load(count, first)
    work.save(first, saver, folder, step)
  end
  local name = (cg.train.latest_checkpoint(folder) or "none"):match("[^/]*$")
  assert(name:find("%-10$"), ("The folder's latest checkpoint is %s, but should be model-10."):format(name))
  work.resume(second, saver, folder)
  assert.close(
    { w = 5, step = 10 },
    second:run({ w = w, step = step }),
    "resume must restore what was saved last."
  )
end)

lab.task("the averages are loaded into the variables", {
  points = 1,
  hint = "averages:variables_to_restore() maps the names of the averages to the variables. "
    .. "Make a cg.train.Saver from that map, and restore the latest checkpoint with it.",
}, function(work)
  local w, averages = cg.Variable({ 1, 2 }, { name = "w" }), cg.train.ExponentialMovingAverage(0.9)
  averages:apply({ w })
  local trainer, tester = initialized_session(), initialized_session()
  w:load({ 5, 6 }, trainer)
  averages:average(w):load({ 3, 4 }, trainer)
  cg.train.Saver():save(trainer, folder .. "/model", 1)
  work.load_averages(tester, averages, folder)
  assert.close({ 3, 4 }, tester:run(w), "The checkpoint has w = [5 6], and [3 4] as its average.")
end)

lab.task("a resumed training reaches a test accuracy of 0.975", {
  points = 3,
  hint = "This uses all the functions above, through `build`. Make their tasks pass first, and keep L2_SCALE near 1e-4.",
}, function(work)
  local STEPS, mnist = 2000, nil
  local function in_new_graph(action)
    cg.Graph():as_default(function()
      local model = work.build()
      mnist = mnist or cg.datasets.mnist.read_data_sets()
      cg.with(cg.Session(), function(sess) action(sess, model) end)
    end)
  end
  for run = 1, 2 do
    in_new_graph(function(sess, model)
      work.resume(sess, model.saver, folder)
      assert.close((run - 1) * STEPS, sess:run(model.step), ("Run %d starts at the wrong step."):format(run))
      for _ = 1, STEPS do
        local images, labels = mnist.train:next_batch(100)
        sess:run(model.train, { [model.images] = images, [model.labels] = labels })
      end
      work.save(sess, model.saver, folder, model.step)
    end)
  end
  in_new_graph(function(sess, model)
    work.load_averages(sess, model.averages, folder)
    local logits = sess:run(model.logits, { [model.images] = mnist.test.images })
    local accuracy = logits:argmax(1):equal(mnist.test.labels):mean()
    assert(accuracy >= 0.975, ("The test accuracy is %.4f, but must reach 0.975."):format(accuracy))
  end)
end)
