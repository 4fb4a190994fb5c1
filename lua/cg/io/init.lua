-- cg.io: files and records, and the ops that decode them.
return require("cg.core.api").namespace("cg.io", {
  (require("cg.io.bytes")),
  (require("cg.io.csv")),
  (require("cg.io.parsing")),
  (require("cg.io.record_files")),
  (require("cg.io.whole_files")),
})
