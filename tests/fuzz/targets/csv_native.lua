-- CsvDataset, TextLineDataset and decode_csv. The first byte chooses the reader.
local cg = require("cg")
local harness = require("fuzz.harness")

local M = {}

local function columns() return { cg.constant({ 0 }, cg.int64), cg.constant({ 0 }, cg.float32), { "" } } end

local function lines(path, options)
  return cg.data.TextLineDataset(path):map(function(line) return cg.decode_csv(line, columns(), options) end)
end

local READERS = {
  function(path) return cg.data.CsvDataset(path, columns()) end,
  function(path) return cg.data.CsvDataset(path, columns(), { header = true, na_value = "NA" }) end,
  function(path)
    local options = { field_delim = ";", use_quote_delim = false, select_cols = { 0, 2 }, header = true }
    return cg.data.CsvDataset(path, { cg.int32, cg.float64 }, options)
  end,
  function(path) return lines(path, {}) end,
  function(path)
    return lines(path, { field_delim = "\t", use_quote_delim = false, select_cols = { 0, 1, 3 } })
  end,
  function(path) return cg.data.CsvDataset(path, columns(), "GZIP") end,
}

function M.seeds()
  local seeds = {}
  for _, text in ipairs(require("fuzz.tables")) do
    for k in ipairs(READERS) do
      table.insert(seeds, k .. (k == #READERS and harness.gzipped(text) or text))
    end
  end
  return seeds
end

function M.run(input)
  local reader, text = harness.choose(READERS, input)
  harness.drain(reader(harness.file("table.csv", text)))
end

return M
