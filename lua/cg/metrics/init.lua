-- cg.metrics: statistics that add up over runs. Each gives a value, and an update that takes in one more batch.
return require("cg.core.api").namespace("cg.metrics", {
  require("cg.metrics.auc"),
  require("cg.metrics.classes"),
  require("cg.metrics.counts"),
  require("cg.metrics.means"),
  require("cg.metrics.ranking"),
  (require("cg.metrics.thresholds")),
})
