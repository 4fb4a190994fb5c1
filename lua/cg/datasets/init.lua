-- cg.datasets: readers of well-known data sets.
local api = require("cg.core.api")
local catalog = require("cg.datasets.catalog")
local mnist = require("cg.datasets.mnist")

local M = {}

for name, source in pairs(catalog) do
  local label = ("cg.datasets.%s.read_data_sets"):format(name)
  M[name] = { read_data_sets = api.wrap_bound(label, mnist.read_data_sets, source) }
end

return M
