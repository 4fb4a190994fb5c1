-- The checkpoints of cg.train.
return {
  { Saver = require("cg.saving.saver"), SaverDef = { V1 = 1, V2 = 2 } },
  require("cg.saving.contents"),
  require("cg.saving.meta_import"),
  require("cg.saving.state"),
  (require("cg.saving.warm_start")),
}
