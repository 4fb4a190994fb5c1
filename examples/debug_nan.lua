-- A classifier whose loss turns into NaN after some steps. docs/debugging.md finds the cause in several ways.
-- Run it with --fixed to see it learn.
local cg = require("cg")

cg.flags.DEFINE_boolean("fixed", false, "Use the cross-entropy that cannot overflow.")
cg.set_random_seed(1)
cg.np.random.seed(1)

local classes = cg.np.random.randint(0, 3, { 60 })
local points = cg.np.random.normal(0, 1, { 60, 2 })
  + cg.array({ { 0, 4 }, { 4, 0 }, { -4, -4 } }):take(classes, 0)

local x = cg.placeholder(cg.float32, { cg.None, 2 }, "x")
local labels = cg.one_hot(cg.placeholder(cg.int64, { cg.None }, "classes"), 3)
local hidden = cg.layers.dense(x, 16, cg.nn.relu, { name = "hidden" })
local logits = cg.layers.dense(hidden, 3, { name = "logits" })

local loss
if cg.flags.FLAGS.fixed then
  loss = cg.losses.softmax_cross_entropy(labels, logits)
else
  local probabilities = cg.nn.softmax(logits)
  local surprise = -cg.log(probabilities)
  loss = cg.reduce_mean(cg.reduce_sum(labels * surprise, 1), { name = "loss" })
end
local train = cg.train.AdamOptimizer(0.25):minimize(loss)

cg.with(cg.Session(), function(sess)
  sess:run(cg.global_variables_initializer())
  for step = 1, 30 do
    local out = sess:run({ loss = loss, train = train }, { [x] = points, ["classes:0"] = classes })
    if step % 5 == 0 then print(("step %d: loss %.4f"):format(step, out.loss)) end
  end
end)
