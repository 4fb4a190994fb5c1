local cg = require("cg")
local real_models = require("support.real_models")
local support = require("support")

describe("a model by a user of TensorFlow gives its values, also frozen and imported again:", function()
  for _, name in ipairs(real_models.NAMES) do
    it(name, function()
      support.needs(pending, "real")
      local sess, case = real_models.load(name)
      support.close(case.expected, sess:run(case.fetch, case.feeds), 1e-4)
      local frozen =
        cg.graph_util.convert_variables_to_constants(sess, sess.graph:as_graph_def(), { case.fetch })
      cg.reset_default_graph()
      cg.import_graph_def(frozen:SerializeToString(), { name = "" })
      support.close(case.expected, cg.Session():run(case.fetch, case.feeds), 1e-4)
    end)
  end
end)
