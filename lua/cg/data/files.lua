-- Datasets that stream files.
local Dataset = require("cg.data.dataset")
local build = require("cg.core.build")
local class = require("cg.core.class")
local csv = require("cg.io.csv")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local elements = require("cg.data.elements")
local errors = require("cg.core.errors")

local M = {}

local STRINGS = elements.declared(dtypes.string, {})
local CSV_BUFFER_BYTES = 65536 -- TensorFlow's op takes no 0

---@param num_parallel_reads? integer
local function check_reads_in_turn(num_parallel_reads)
  if (num_parallel_reads or 1) ~= 1 then
    errors.raise(
      "UnimplementedError",
      "'num_parallel_reads' must be 1: files are read one after another. To mix their records, shuffle them"
    )
  end
end

---The dataset that `make` gives for the names, or for each name in a dataset of them.
---@param filenames any
---@param make fun(names: cg.TensorLike): cg.Dataset
---@return cg.Dataset
local function for_files(filenames, make)
  if not class.is(filenames, "Dataset") then return make(filenames) end
  if filenames.output_types ~= dtypes.string then
    errors.raise(
      "TypeError",
      "a dataset of file names must have strings, not %s",
      elements.describe(filenames)
    )
  end
  return filenames:flat_map(make)
end

---@param op_type string
---@param filenames any
---@param ... cg.TensorLike The op's other inputs.
---@return cg.Dataset
local function of_strings(op_type, filenames, ...)
  local others = { ... }
  return for_files(
    filenames,
    function(names) return Dataset._of(build.op(op_type, { names, unpack(others) }), STRINGS) end
  )
end

---The lines of text files, as strings without their line ends.
---@param filenames any A name, or a list, Tensor or Dataset of names.
---@param compression_type? cg.TensorLike "", "GZIP" or "ZLIB".
---@param buffer_size? cg.TensorLike The least number of bytes to read ahead.
---@param num_parallel_reads? integer Only 1.
---@return cg.Dataset
function M.TextLineDataset(filenames, compression_type, buffer_size, num_parallel_reads)
  check_reads_in_turn(num_parallel_reads)
  return of_strings("TextLineDataset", filenames, compression_type or "", buffer_size or 0)
end

---The records of TFRecord files, as strings.
---@param filenames any A name, or a list, Tensor or Dataset of names.
---@param compression_type? cg.TensorLike "", "GZIP" or "ZLIB".
---@param buffer_size? cg.TensorLike The least number of bytes to read ahead.
---@param num_parallel_reads? integer Only 1.
---@return cg.Dataset
function M.TFRecordDataset(filenames, compression_type, buffer_size, num_parallel_reads)
  check_reads_in_turn(num_parallel_reads)
  return of_strings("TFRecordDataset", filenames, compression_type or "", buffer_size or 0)
end

---The records of binary files in which all have one size, as strings.
---@param filenames any A name, or a list, Tensor or Dataset of names.
---@param record_bytes cg.TensorLike
---@param header_bytes? cg.TensorLike Skipped at the start of each file.
---@param footer_bytes? cg.TensorLike Skipped at its end.
---@param buffer_size? cg.TensorLike The least number of bytes to read ahead.
---@param compression_type? cg.TensorLike "", "GZIP" or "ZLIB".
---@param num_parallel_reads? integer Only 1.
---@return cg.Dataset
function M.FixedLengthRecordDataset(
  filenames,
  record_bytes,
  header_bytes,
  footer_bytes,
  buffer_size,
  compression_type,
  num_parallel_reads
)
  check_reads_in_turn(num_parallel_reads)
  local sizes =
    { header_bytes or 0, record_bytes, footer_bytes or 0, buffer_size or 0, compression_type or "" }
  return of_strings("FixedLengthRecordDatasetV2", filenames, unpack(sizes))
end

---The rows of CSV files, each as a list of scalars.
---
---    cg.with(cg.gfile.GFile("pets.csv", "w"), function(file) file:write("name,age\nRex,3\nTom,\n") end)
---    local pets = cg.data.CsvDataset("pets.csv", { cg.string, -1 }, { header = true })
---    for pet in pets:each() do print(pet[1], pet[2]) end --> Rex 3  Tom -1
---@param filenames any A name, or a list, Tensor or Dataset of names.
---@param record_defaults any[] As for `cg.decode_csv`.
---@param compression_type? cg.TensorLike "", "GZIP" or "ZLIB".
---@param buffer_size? cg.TensorLike The least number of bytes to read ahead.
---@param header? cg.TensorLike Whether each file starts with a row of names, which is skipped.
---@param field_delim? cg.TensorLike "," if left out.
---@param use_quote_delim? cg.TensorLike False makes a quote an ordinary character.
---@param na_value? cg.TensorLike Marks a missing value, as an empty field does.
---@param select_cols? cg.TensorLike The fields to read: rising, and counted from 0.
---@return cg.Dataset
function M.CsvDataset(
  filenames,
  record_defaults,
  compression_type,
  buffer_size,
  header,
  field_delim,
  use_quote_delim,
  na_value,
  select_cols
)
  return for_files(filenames, function(names)
    return build.scope("CSVDataset", { names, record_defaults }, function(scope)
      local defaults, types, shapes = csv._defaults(record_defaults), {}, {}
      for k, default in ipairs(defaults) do
        types[k], shapes[k] = default.dtype, {}
      end
      local inputs = {
        names,
        compression_type or "",
        buffer_size or CSV_BUFFER_BYTES,
        header or false,
        field_delim or ",",
        use_quote_delim == nil or use_quote_delim,
        na_value or "",
        select_cols or {},
        defaults,
      }
      local handle = build.op("CSVDataset", inputs, { output_shapes = shapes }, scope)
      return Dataset._of(handle, elements.declared(types, shapes))
    end)
  end)
end

derivative.none(
  "a dataset passes no gradient",
  "TextLineDataset",
  "TFRecordDataset",
  "FixedLengthRecordDatasetV2",
  "CSVDataset"
)

return M
