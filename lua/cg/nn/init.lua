-- cg.nn: the building blocks of neural networks.
return require("cg.core.api").namespace("cg.nn", {
  require("cg.nn.activations"),
  require("cg.nn.dropout"),
  (require("cg.nn.softmax")),
})
