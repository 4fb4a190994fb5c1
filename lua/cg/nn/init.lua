-- cg.nn: the building blocks of neural networks.
return require("cg.core.api").namespace("cg.nn", {
  require("cg.nn.activations"),
  require("cg.nn.candidates"),
  require("cg.nn.convolution"),
  require("cg.nn.dropout"),
  require("cg.nn.embedding"),
  require("cg.nn.fused_batch_norm"),
  require("cg.nn.linear"),
  require("cg.nn.local_response"),
  require("cg.nn.normalization"),
  require("cg.nn.pooling"),
  require("cg.nn.ranking"),
  require("cg.nn.sampled_losses"),
  require("cg.nn.sigmoid"),
  (require("cg.nn.softmax")),
})
