-- cg.layers: layers as classes, as functions, and from a description.
return require("cg.core.api").namespace("cg.layers", {
  { Layer = require("cg.layers.layer") },
  require("cg.layers.activation"),
  require("cg.layers.batch_normalization"),
  require("cg.layers.config"),
  require("cg.layers.convolution"),
  require("cg.layers.dense"),
  require("cg.layers.dropout"),
  require("cg.layers.flatten"),
  (require("cg.layers.pooling")),
})
