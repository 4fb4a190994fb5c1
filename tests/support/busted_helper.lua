-- Gives each test a fresh graph, and ends the run with one line of counts.
local busted = require("busted")
local support = require("support")

local counts = { success = 0, pending = 0, failure = 0 }

busted.subscribe({ "test", "start" }, function()
  require("cg").reset_default_graph()
  return nil, true
end)

busted.subscribe({ "test", "end" }, function(_, _, status)
  counts[status] = (counts[status] or 0) + 1
  return nil, true
end)

busted.subscribe({ "error" }, function()
  counts.failure = counts.failure + 1
  return nil, true
end)

busted.subscribe({ "exit" }, function()
  support.remove_temporary_folders()
  print(("%d passed, %d failed, %d skipped"):format(counts.success, counts.failure, counts.pending))
  return nil, true
end)
