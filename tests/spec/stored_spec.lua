-- What users have stored opens whole in every later release. These files and values never change.
local cg = require("cg")
local stored_model = require("support.stored_model")
local support = require("support")

local FOLDER, FEEDS = "tests/files/stored/1", stored_model.FEEDS
local OUTPUTS = { { 0.99949956, -0.9999787 }, { 0.350328, 0.8210349 } }

local function check_training_goes_on(saver)
  local sess = cg.Session()
  saver:restore(sess, cg.train.latest_checkpoint(FOLDER))
  support.close(OUTPUTS, sess:run("y:0", FEEDS), 1e-5)
  support.same({ 3, { "one", "两" } }, sess:run({ "global_step:0", "words:0" }))
  support.close(0.698946, sess:run({ "loss:0", "train" }, FEEDS)[1], 1e-5)
  support.close(1.048347, sess:run("loss:0", FEEDS), 1e-5)
end

describe("of the files that version 0.1 wrote,", function()
  it(
    "the checkpoint restores into the script that wrote it",
    function() check_training_goes_on(stored_model.build()) end
  )

  it("the .meta imports, with its collections", function()
    check_training_goes_on(cg.train.import_meta_graph(FOLDER .. "/model-3.meta"))
    assert.are.same(
      { 10, 2, 5 },
      { #cg.global_variables(), #cg.trainable_variables(), #cg.get_collection("summaries") }
    )
  end)

  it("the event file gives its graph and each summary", function()
    local events, by_tag = support.events(FOLDER)
    cg.import_graph_def(events[2].graph_def, { name = "" })
    assert.are.equal("While", cg.get_default_graph():get_operation_by_name("rnn/while").type)
    for step, cost in ipairs({ 0.7038811, 1.5025032, 3.9827251 }) do
      assert.are.equal(step, by_tag.cost[step].step)
      support.close(cost, by_tag.cost[step].simple_value)
      assert.are.equal(4, by_tag.outputs[step].histo.num)
      assert.are.equal("PNG", by_tag["inputs/image"][step].image.encoded_image_string:sub(2, 4))
      assert.are.equal(8000, by_tag["sound/audio"][step].audio.sample_rate)
      assert.are.same({ "a *note*" }, by_tag.note[step].tensor.string_val)
    end
  end)
end)
