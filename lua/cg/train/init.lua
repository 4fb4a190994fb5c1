-- cg.train: optimizers, and what else a training loop needs.
return require("cg.core.api").namespace("cg.train", {
  {
    Optimizer = require("cg.train.optimizer"),
    GradientDescentOptimizer = require("cg.train.gradient_descent"),
    MomentumOptimizer = require("cg.train.momentum"),
    AdamOptimizer = require("cg.train.adam"),
    RMSPropOptimizer = require("cg.train.rmsprop"),
    AdagradOptimizer = require("cg.train.adagrad"),
    AdadeltaOptimizer = require("cg.train.adadelta"),
    FtrlOptimizer = require("cg.train.ftrl"),
    ExponentialMovingAverage = require("cg.train.moving_average"),
  },
  require("cg.io.example"),
  require("cg.queues.batching"),
  require("cg.queues.coordinator"),
  require("cg.queues.producers"),
  require("cg.queues.runner"),
  require("cg.train.global_step"),
  require("cg.train.schedules"),
  (require("cg.summary.reader")),
})
