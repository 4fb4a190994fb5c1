-- cg.np.loadtxt and cg.datasets.read_csv. The first byte chooses the call.
local cg = require("cg")
local harness = require("fuzz.harness")

local M = {}

local CALLS = {
  { cg.datasets.read_csv, {} },
  { cg.datasets.read_csv, { target = -1, filling_values = 0 } },
  { cg.datasets.read_csv, { usecols = { "x" }, target = "n", decimal = ",", thousands = "." } },
  { cg.datasets.read_csv, { header = false, delimiter = ",", dtype = cg.int32, classes = { [0] = true } } },
  { cg.np.loadtxt, {} },
  { cg.np.loadtxt, { dtype = cg.string, ndmin = 2 } },
  {
    cg.np.loadtxt,
    { dtype = cg.int64, usecols = { 0, -2 }, skiprows = 1, filling_values = 0, unpack = true },
  },
  { cg.np.loadtxt, { delimiter = " ", quotechar = cg.None, max_rows = 2, encoding = "cp1251" } },
}

function M.seeds()
  local seeds = {}
  for k in ipairs(CALLS) do
    for _, text in ipairs(require("fuzz.tables")) do
      table.insert(seeds, k .. text)
    end
  end
  return seeds
end

function M.words()
  return { "nan", "-inf", "N/A", "null", "true", "sep=", "1e999", "\226\136\146", "\194\160", '""' }
end

function M.run(input)
  local call, text = harness.choose(CALLS, input)
  call[1](harness.file("table.csv", text), call[2])
end

return M
