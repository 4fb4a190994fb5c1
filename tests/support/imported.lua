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
      local values = sess:run(names.fetches, feeds, {})
      for k, name in ipairs(names.fetches) do
        if name:find(":") then -- an op has no value
          local expected = arrays[("run %d %d"):format(run, k - 1)]
          local place = ("%s in run %d"):format(name, run + 1)
          support.close(#expected.shape == 0 and expected:item() or expected, values[k], 1e-4, place)
        end
      end
    end
    return saver and saver:export_meta_graph() or cg.train.export_meta_graph()
  end)
end

return M
