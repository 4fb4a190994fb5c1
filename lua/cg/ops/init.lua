-- Every family of ops. Loading this gives Tensors their operators, and enters all these ops' derivatives.
require("cg.ops.operators").install(require("cg.core.tensor"))

return {
  require("cg.ops.arithmetic"),
  require("cg.ops.clip"),
  require("cg.ops.compare"),
  require("cg.ops.constants"),
  require("cg.ops.control"),
  require("cg.ops.gather"),
  require("cg.ops.indexed_slices"),
  require("cg.ops.join"),
  require("cg.ops.matmul"),
  require("cg.ops.order"),
  require("cg.ops.pad"),
  require("cg.ops.random"),
  require("cg.ops.reduce"),
  require("cg.ops.scan"),
  require("cg.ops.segments"),
  require("cg.ops.select"),
  require("cg.ops.shapes"),
  require("cg.ops.slicing"),
  require("cg.ops.statistics"),
  (require("cg.ops.unary")),
}
