-- cg.estimator: models that train, evaluate and predict, and keep their state in a folder.
local api = require("cg.core.api")

return api.namespace("cg.estimator", {
  {
    Estimator = require("cg.estimator.estimator"),
    RunConfig = require("cg.estimator.run_config"),
    inputs = api.namespace("cg.estimator.inputs", { (require("cg.estimator.inputs")) }),
  },
  require("cg.estimator.dnn"),
  require("cg.estimator.linear"),
  require("cg.estimator.spec"),
  (require("cg.estimator.train_and_evaluate")),
})
