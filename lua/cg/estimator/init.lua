-- cg.estimator: models that train, evaluate and predict, and keep their state in a folder.
local api = require("cg.core.api")

return api.namespace("cg.estimator", {
  {
    Estimator = require("cg.estimator.estimator"),
    RunConfig = require("cg.estimator.run_config"),
    inputs = api.namespace("cg.estimator.inputs", { (require("cg.estimator.inputs")) }),
  },
  -- As in TensorFlow, the hooks of cg.train are here too.
  require("cg.monitoring.basic_hooks"),
  require("cg.monitoring.checkpoint_hook"),
  require("cg.monitoring.hook"),
  require("cg.monitoring.logging_hook"),
  require("cg.monitoring.schedule"),
  require("cg.monitoring.summary_hooks"),
  require("cg.estimator.dnn"),
  require("cg.estimator.linear"),
  require("cg.estimator.spec"),
  (require("cg.estimator.train_and_evaluate")),
})
