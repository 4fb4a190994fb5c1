-- cg.train: optimizers, and what else a training loop needs.
return require("cg.core.api").namespace("cg.train", {
  {
    Optimizer = require("cg.train.optimizer"),
    GradientDescentOptimizer = require("cg.train.gradient_descent"),
    AdamOptimizer = require("cg.train.adam"),
  },
  (require("cg.summary.reader")),
})
