local cg = require("cg")
local op_cases = require("support.op_cases")
local support = require("support")

-- The ops that call Lua, whose functions no file can hold.
local function calls_lua(bytes) return bytes:find("\18\6PyFunc", 1, true) end

describe("#slow a graph gives the same bits once it is exported and imported:", function()
  for _, row in ipairs(op_cases.rows) do
    it(row[1], function()
      local case = op_cases.build(row, "unknown", cg.float32)
      local names, feeds = {}, {}
      for k, fetch in ipairs(case.fetches) do
        names[k] = fetch.name
      end
      for x, value in pairs(case.feeds) do
        feeds[x.name] = value
      end
      local bytes = support.quietly(function() return case.graph:as_graph_def():SerializeToString() end)
      cg.import_graph_def(bytes, { name = "" })
      local sess = cg.Session()
      sess:run("initialize")
      if calls_lua(bytes) then
        support.raises("UnimplementedError", function() sess:run(names, feeds) end, "cannot run")
      else
        support.same(op_cases.session(case, true):run(names, feeds), sess:run(names, feeds))
      end
    end)
  end
end)
