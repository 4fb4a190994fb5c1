-- The recurrent networks of cg.nn.
local api = require("cg.core.api")

local rnn_cell = api.namespace("cg.nn.rnn_cell", {
  { RNNCell = require("cg.recurrent.cell") },
  require("cg.recurrent.lstm"),
  require("cg.recurrent.simple"),
  require("cg.recurrent.stacked"),
  require("cg.recurrent.state"),
  (require("cg.recurrent.wrappers")),
})

return { { rnn_cell = rnn_cell }, require("cg.recurrent.dynamic"), (require("cg.recurrent.static")) }
