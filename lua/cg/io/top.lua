-- The modules of cg.io whose members also stand directly in `cg`, as they do in TensorFlow 1.15.
return {
  (require("cg.io.bytes")),
  (require("cg.io.csv")),
  (require("cg.io.parsing")),
  (require("cg.io.whole_files")),
}
