-- cg.losses: weighted losses, each reduced to one number and entered in GraphKeys.LOSSES.
return require("cg.core.api").namespace("cg.losses", {
  require("cg.losses.classification"),
  require("cg.losses.regression"),
  require("cg.losses.sequence"),
  (require("cg.losses.weighted")),
})
