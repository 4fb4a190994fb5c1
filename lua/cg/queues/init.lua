-- The modules about queues whose members stand directly in `cg`.
return {
  require("cg.queues.queue"),
  (require("cg.queues.readers")),
}
