-- cg.datasets: readers of well-known data sets, and of tables.
local api = require("cg.core.api")
local catalog = require("cg.datasets.catalog")
local mnist = require("cg.datasets.mnist")

local M = api.namespace("cg.datasets", { (require("cg.datasets.csv")) })

for name, source in pairs(catalog) do
  local label = ("cg.datasets.%s.read_data_sets"):format(name)
  M[name] = { read_data_sets = api.wrap_bound(label, mnist.read_data_sets, source) }
end

return M
