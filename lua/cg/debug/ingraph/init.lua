-- Printing, assertions and Lua functions as nodes of the graph. The members of these modules stand directly in `cg`.
return {
  require("cg.debug.ingraph.assert_forms"),
  require("cg.debug.ingraph.assert_shapes"),
  require("cg.debug.ingraph.assert_values"),
  require("cg.debug.ingraph.lua_func"),
  require("cg.debug.ingraph.print"),
  (require("cg.debug.ingraph.whole_graph")),
}
