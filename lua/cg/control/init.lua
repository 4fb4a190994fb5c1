-- Branches and loops in the graph. The members of these modules stand directly in `cg`.
return {
  require("cg.control.case"),
  require("cg.control.cond"),
  require("cg.control.functional"),
  require("cg.control.tensor_array"),
  (require("cg.control.while")),
}
