-- The members of cg.train that are about queues.
local M = {}

for _, module in ipairs({
  require("cg.queues.batching"),
  require("cg.queues.coordinator"),
  require("cg.queues.producers"),
  (require("cg.queues.runner")),
}) do
  for name, member in pairs(module) do
    M[name] = member
  end
end

return M
