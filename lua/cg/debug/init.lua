-- cg.debug: the debuggers of graphs and of scripts.
return require("cg.core.api").namespace("cg.debug", {
  require("cg.debug.graph.attaching"),
  require("cg.debug.graph.filters"),
  require("cg.debug.graph.sessions"),
  (require("cg.debug.script")),
})
