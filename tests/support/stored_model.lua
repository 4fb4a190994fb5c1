-- The model of the files in tests/files/stored. Those were written once and never change: every later version must open
-- them. To add a set for a new format: cglua tests/support/stored_model.lua tests/files/stored/NUMBER
local cg = require("cg")

local M = { FEEDS = { ["x:0"] = { { { 1, 2 }, { 3, 4 } }, { { 0, -1 }, { -2, 1 } } } } }

-- It has a loop, a branch, a dataset, slots, several types and each kind of summary.
function M.build()
  cg.set_random_seed(1)
  local x, training =
    cg.placeholder(cg.float32, { cg.None, 2, 2 }, "x"), cg.placeholder_with_default(false, {}, "training")
  local _, state = cg.nn.dynamic_rnn(cg.nn.rnn_cell.BasicRNNCell(2), x, { dtype = cg.float32 })
  local y = cg.identity(cg.layers.dropout(state, 0.25, { training = training }), "y")
  local targets = cg.data.Dataset.range(3):map(function(k) return cg.cast(k, cg.float32) end):repeat_()
  local loss = cg.reduce_mean(cg.square(y - targets:make_one_shot_iterator():get_next()), { name = "loss" })
  cg.train.AdamOptimizer(0.1):minimize(loss, cg.train.get_or_create_global_step(), { name = "train" })
  cg.Variable({ "one", "两" }, { name = "words", trainable = false })
  cg.summary.scalar("cost", loss)
  cg.summary.histogram("outputs", y)
  cg.summary.image("inputs", cg.expand_dims(x, -1), 1)
  cg.summary.audio("sound", y, 8000, 1)
  cg.summary.text("note", cg.constant("a *note*"))
  return cg.train.Saver()
end

local function write(folder)
  local saver, sess = M.build(), cg.Session()
  local merged, writer = cg.summary.merge_all(), cg.summary.FileWriter(folder, sess.graph)
  sess:run(cg.global_variables_initializer())
  for step = 1, 3 do
    writer:add_summary(sess:run({ merged, "train" }, M.FEEDS)[1], step)
  end
  writer:close()
  cg.gfile.Rename(cg.gfile.Glob(folder .. "/events.*")[1], folder .. "/events.out.tfevents.1")
  saver:save(sess, folder .. "/model", 3)
  print(sess:run("y:0", M.FEEDS))
end

if ... ~= "support.stored_model" then write(...) end

return M
