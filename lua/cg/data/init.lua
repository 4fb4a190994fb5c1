-- cg.data: input pipelines.
local api = require("cg.core.api")
local files = require("cg.data.files")

local M = { Dataset = require("cg.data.sources"), Iterator = require("cg.data.iterator"), AUTOTUNE = -1 }

---The same as `dataset:make_one_shot_iterator()`.
---@param dataset cg.Dataset
---@return cg.Iterator
function M.make_one_shot_iterator(dataset) return dataset:make_one_shot_iterator() end

---The same as `dataset:make_initializable_iterator()`.
---@param dataset cg.Dataset
---@param shared_name? string Not supported.
---@return cg.Iterator
function M.make_initializable_iterator(dataset, shared_name)
  return dataset:make_initializable_iterator(shared_name)
end

---The `output_types` of a dataset or iterator.
---@param dataset_or_iterator cg.Dataset|cg.Iterator
---@return any
function M.get_output_types(dataset_or_iterator) return dataset_or_iterator.output_types end

---The `output_shapes` of a dataset or iterator.
---@param dataset_or_iterator cg.Dataset|cg.Iterator
---@return any
function M.get_output_shapes(dataset_or_iterator) return dataset_or_iterator.output_shapes end

local data = api.namespace("cg.data", { M, files })
data.experimental = { AUTOTUNE = data.AUTOTUNE, CsvDataset = data.CsvDataset }
return data
