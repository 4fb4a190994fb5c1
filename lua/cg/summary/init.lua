-- cg.summary: what TensorBoard shows.
return require("cg.core.api").namespace("cg.summary", {
  require("cg.summary.ops"),
  { FileWriter = require("cg.summary.file_writer"), Summary = require("cg.summary.message") },
})
