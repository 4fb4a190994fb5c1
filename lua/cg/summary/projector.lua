-- cg.projector: embeddings for TensorBoard's Projector tab.
return require("cg.core.api").namespace("cg.projector", {
  require("cg.summary.projector_config"),
  (require("cg.summary.projector_files")),
})
