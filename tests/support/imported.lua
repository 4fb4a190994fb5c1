-- Replays a model that tests/interop/exporting.py has written.
local cg = require("cg")
local json = require("cg.core.json")
local support = require("support")

local M = {}

-- Imports the .meta into a new graph, and checks two runs. Returns the graph's MetaGraphDef, as we export it.
function M.replay(folder, meta)
  local names, arrays = json.read(folder .. "/names.json"), cg.np.load(folder .. "/runs.npz")
  return cg.Graph():as_default(function()
    local sess, feeds = cg.Session(), {}
    local saver = cg.train.import_meta_graph(meta or folder .. "/model.meta")
    if saver then saver:restore(sess, folder .. "/model") end
    sess:run("start_here")
    for k, name in ipairs(names.feeds) do
      feeds[name] = arrays["feed " .. k - 1]
    end
    for run = 0, 1 do
      for k, value in ipairs(sess:run(names.fetches, feeds, {})) do
        local expected = rawget(arrays, ("run %d %d"):format(run, k - 1))
        local place = ("%s in run %d"):format(names.fetches[k], run + 1)
        if expected then
          support.close(#expected.shape == 0 and expected:item() or expected, value, 1e-4, place)
        end
      end
    end
    return saver and saver:export_meta_graph() or cg.train.export_meta_graph()
  end)
end

return M
