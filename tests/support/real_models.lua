-- The models by users of TensorFlow, each with the values that it must give.
local cg = require("cg")
local json = require("cg.core.json")
local support = require("support")

local M =
  { NAMES = { "fsrcnn", "gan-mnist", "keras-bilstm", "kws-dscnn", "kws-gru", "lenet-signs", "rnn-stock" } }

local function array_of(described) return cg.array(described.values, described.dtype):reshape(described.shape) end

-- Imports one into a new default graph. Returns a Session, and { fetch, feeds, expected }.
function M.load(name)
  cg.reset_default_graph()
  local folder, sess, feeds = ("%s/model-%s/"):format(support.real_folder, name), cg.Session(), {}
  local case = json.read(folder .. "case.json")
  if case.meta then
    cg.train.import_meta_graph(folder .. case.meta):restore(sess, folder .. case.checkpoint)
  else
    cg.import_graph_def(cg.GraphDef.FromString(support.read(folder .. case.graph)), { name = "" })
  end
  for tensor, described in pairs(case.feeds) do
    feeds[tensor] = array_of(described)
  end
  return sess,
    {
      fetch = case.fetch,
      feeds = feeds,
      expected = array_of({ values = case.expect.values, shape = case.expect.shape }),
    }
end

return M
