-- cg.summary: what TensorBoard shows.
local api = require("cg.core.api")

return api.namespace("cg.summary", {
  require("cg.summary.ops"),
  {
    FileWriter = require("cg.summary.file_writer"),
    FileWriterCache = api.namespace("cg.summary.FileWriterCache", { (require("cg.summary.writer_cache")) }),
    SessionLog = require("cg.summary.session_log"),
    Summary = require("cg.summary.message"),
  },
})
