local cg = require("cg")
local json = require("cg.core.json")
local support = require("support")

local function array_of(described) return cg.array(described.values, described.dtype):reshape(described.shape) end

local function check(sess, case)
  local feeds = {}
  for name, described in pairs(case.feeds) do
    feeds[name] = array_of(described)
  end
  local result = sess:run(case.fetch, feeds)
  assert.are.same(case.expect.shape, result.shape)
  support.close(case.expect.values, result:reshape({ -1 }), 1e-4)
end

local function load(folder, case)
  local sess = cg.Session()
  if case.meta then
    cg.train.import_meta_graph(folder .. case.meta):restore(sess, folder .. case.checkpoint)
  else
    cg.import_graph_def(cg.GraphDef.FromString(support.read(folder .. case.graph)), { name = "" })
  end
  return sess
end

describe("a model by a user of TensorFlow gives its values, also frozen and imported again:", function()
  for name in ("fsrcnn gan-mnist keras-bilstm kws-dscnn kws-gru lenet-signs rnn-stock"):gmatch("%S+") do
    it(name, function()
      support.needs(pending, "real")
      local folder = ("%s/model-%s/"):format(support.real_folder, name)
      local case = json.read(folder .. "case.json")
      local sess = load(folder, case)
      check(sess, case)

      local frozen =
        cg.graph_util.convert_variables_to_constants(sess, sess.graph:as_graph_def(), { case.fetch })
      cg.reset_default_graph()
      cg.import_graph_def(frozen:SerializeToString(), { name = "" })
      check(cg.Session(), case)
    end)
  end
end)
