-- Writes and reads TFRecord files, outside any graph.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local native = require("cg.native")
local text = require("cg.core.text")

local M = {}

---The numbers that may stand for the compression types "", "ZLIB" and "GZIP".
M.TFRecordCompressionType = { NONE = 0, ZLIB = 1, GZIP = 2 }

local COMPRESSION_NAMES = { [0] = "", "ZLIB", "GZIP" }

---How a record file is compressed.
---@class cg.TFRecordOptions
---@field compression_type integer|string
---@field window_bits? integer
---@field compression_level? integer
---@field mem_level? integer
---@field compression_strategy? integer
---@overload fun(compression_type?: any, ...: any): cg.TFRecordOptions
local TFRecordOptions = class.new("TFRecordOptions")

---The `compression_type` that options, a type's number or its name stand for.
---@param options? cg.TFRecordOptions|string|integer
---@return string
function M._compression_name(options)
  local given = type(options) == "table" and options.compression_type or options or ""
  return api.one_of("compression_type", COMPRESSION_NAMES[given] or given, { "", "GZIP", "ZLIB" }) --[[@as string]]
end

---@param compression_type? string|integer "GZIP", "ZLIB", or a member of TFRecordCompressionType; none if left out.
---@param flush_mode? integer Not supported.
---@param input_buffer_size? integer Not supported.
---@param output_buffer_size? integer Not supported.
---@param window_bits? integer From 9 to 15, the default.
---@param compression_level? integer From 0 to 9, the smallest and slowest; 6 if left out.
---@param compression_method? integer Only 8, which is deflate.
---@param mem_level? integer From 1 to 9, the default.
---@param compression_strategy? integer One of zlib's strategies; 0 if left out.
function TFRecordOptions:init(
  compression_type,
  flush_mode,
  input_buffer_size,
  output_buffer_size,
  window_bits,
  compression_level,
  compression_method,
  mem_level,
  compression_strategy
)
  api.unsupported("flush_mode", flush_mode)
  api.unsupported("input_buffer_size", input_buffer_size)
  api.unsupported("output_buffer_size", output_buffer_size)
  api.one_of("compression_method", compression_method or 8, { 8 })
  M._compression_name(compression_type)
  self.compression_type, self.window_bits = compression_type or "", window_bits
  self.compression_level, self.mem_level = compression_level, mem_level
  self.compression_strategy = compression_strategy
end

M.TFRecordOptions = api.publish(TFRecordOptions)

---Writes strings to a TFRecord file. It keeps some in a buffer: flush or close it before reading the file. One that
---is still open when the script ends is closed then.
---
---    local path = os.tmpname()
---    cg.with(cg.io.TFRecordWriter(path, "GZIP"), function(writer) writer:write("first") end)
---    for record in cg.io.tf_record_iterator(path, "GZIP") do print(record) end --> first
---    os.remove(path)
---@class cg.TFRecordWriter
---@field _handle userdata
---@field _path string
---@overload fun(path: string, options?: any): cg.TFRecordWriter
local TFRecordWriter = class.new("TFRecordWriter")

---@param path string A file that is there is emptied.
---@param options? cg.TFRecordOptions|string|integer Or only their `compression_type`.
function TFRecordWriter:init(path, options)
  local tuning = type(options) == "table" and options or {}
  self._path = path
  self._handle = native.open_record_writer(
    path,
    M._compression_name(options),
    tuning.compression_level or -1,
    tuning.window_bits or 15,
    tuning.mem_level or 9,
    tuning.compression_strategy or 0
  )
end

---Adds one record.
---@param record any A string, such as `example:SerializeToString()`.
function TFRecordWriter:write(record)
  if type(record) ~= "string" then
    local is_message = type(record) == "table" and record.SerializeToString
    local advice = is_message and "; write example:SerializeToString()" or ""
    errors.raise("TypeError", "a record must be a string, not %s%s", text.describe(record), advice)
  end
  native.write_record(self._handle, record)
end

---Hands the records so far to the system, so that a reader finds them.
function TFRecordWriter:flush() native.flush_record_writer(self._handle) end

---Completes the file. Closing twice does no harm.
function TFRecordWriter:close() native.close_record_writer(self._handle) end

---@return string
function TFRecordWriter:__tostring() return ("<cg.io.TFRecordWriter of '%s'>"):format(self._path) end

M.TFRecordWriter = api.publish(TFRecordWriter)

---An iterator over the records of a file, as strings. After the last whole record, a file that is cut short or
---damaged raises a DataLossError that says which, and at what byte.
---@param path string
---@param options? cg.TFRecordOptions|string|integer Or only their `compression_type`.
---@return fun(): string?
function M.tf_record_iterator(path, options)
  local reader = native.open_record_reader(path, M._compression_name(options))
  return function() return native.next_record(reader) end
end

return M
