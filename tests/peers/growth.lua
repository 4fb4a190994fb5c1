-- Times the building, differentiating and first running of one large graph. Usage: growth.lua SHAPE NODES
local cg = require("cg")
local clock = require("cg.native").monotonic_seconds
local large_graphs = dofile((arg[0]:gsub("[^/]*$", "../support/large_graphs.lua", 1)))

cg.Graph():as_default(function() large_graphs.train_once(arg[1], 50) end) -- loads the library, which would flatter the ratio

local fields, start = {}, clock()
local last = start
large_graphs.train_once(arg[1], tonumber(arg[2]), function(phase)
  table.insert(fields, ('"%s": %.4f'):format(phase, clock() - last))
  last = clock()
end)
local nodes = #cg.get_default_graph():get_operations()
print(('{"nodes": %d, "seconds": %.4f, %s}'):format(nodes, last - start, table.concat(fields, ", ")))
