-- cg.io: files and records, and the ops that decode them.
return require("cg.core.api").namespace("cg.io", {
  -- one module a line
})
