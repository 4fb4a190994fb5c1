-- Graphs as files: the part of it that is at the top of cg.
local api = require("cg.core.api")

return {
  {
    graph_util = api.namespace("cg.graph_util", { (require("cg.exchange.graph_util")) }),
    text_format = api.namespace("cg.text_format", { (require("cg.exchange.text_messages")) }),
  },
  require("cg.core.proto.messages"),
  require("cg.exchange.import"),
  (require("cg.exchange.tensor_protos")),
}
