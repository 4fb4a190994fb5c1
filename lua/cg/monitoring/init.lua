-- The monitored sessions and hooks of cg.train.
return {
  require("cg.monitoring.basic_hooks"),
  require("cg.monitoring.checkpoint_hook"),
  require("cg.monitoring.creator"),
  require("cg.monitoring.hook"),
  require("cg.monitoring.logging_hook"),
  require("cg.monitoring.scaffold"),
  require("cg.monitoring.schedule"),
  require("cg.monitoring.session"),
  require("cg.monitoring.summary_hooks"),
  (require("cg.monitoring.training")),
}
