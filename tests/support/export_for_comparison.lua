-- Writes the graph of the fetches with their feeds and our values, as tests/interop/compare_ops.py reads it.
local cg = require("cg")
local support = require("support")

return function(path, fetches, feeds, values)
  local graph = fetches[1].graph
  graph:as_default(function()
    for x, value in pairs(feeds) do
      cg.constant(value, { name = "fed/" .. x.op.name })
    end
    for k, fetch in ipairs(fetches) do
      cg.identity(fetch, "fetch/" .. k)
      cg.constant(values[k], fetch.dtype, { name = "ours/" .. k })
    end
  end)
  support.write(path, graph:_serialize(true))
end
