-- cg.distribute, but for its hook, which is in cg.monitoring.
local api = require("cg.core.api")

return api.namespace("cg.distribute", {
  require("cg.distribute.collectives"),
  require("cg.distribute.job"),
  (require("cg.distribute.optimizer")),
})
