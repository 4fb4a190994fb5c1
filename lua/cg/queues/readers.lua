-- Readers: they take file names from a queue, and give the records of those files.
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local record_files = require("cg.io.record_files")
local text = require("cg.core.text")

local M = {}

---What all readers can do. A reader keeps its place in each Session, and goes on to the next file when one ends.
---@class cg.ReaderBase
---@field reader_ref cg.Tensor Its handle.
---@field __name string
local ReaderBase = class.new("ReaderBase")

function ReaderBase:init()
  errors.raise("TypeError", "a %s cannot be made; make a TFRecordReader or a TextLineReader", self.__name)
end

---@param op_type string
---@param attributes? table<string, any>
---@param name? string
function ReaderBase:_make(op_type, attributes, name)
  local graph = graphs.get_default_graph()._root
  self.reader_ref = graph:_outermost(function() return build.op(op_type, {}, attributes, name) end)
end

---@param queue any
---@return cg.Tensor
local function handle_of(queue)
  if class.is(queue, "Tensor") and queue.dtype == dtypes.resource then return queue end
  if not class.is(queue, "QueueBase") then
    local message =
      "a reader takes a queue of file names, such as cg.train.string_input_producer(names), not %s"
    errors.raise("TypeError", message, text.describe(queue))
  end
  if #queue.dtypes ~= 1 or queue.dtypes[1] ~= dtypes.string then
    errors.raise(
      "TypeError",
      "a reader takes a queue of file names, but %s does not hold single strings",
      queue
    )
  end
  return queue.queue_ref
end

---The next record, and a key that says where it is from.
---@param queue any A queue of file names.
---@param name? string
---@return cg.Tensor key
---@return cg.Tensor value
function ReaderBase:read(queue, name)
  local op = build.node("ReaderReadV2", { self.reader_ref, handle_of(queue) }, nil, name)
  return op.outputs[1], op.outputs[2]
end

---Vectors of the next records and their keys. They are fewer than asked for at the end of each file.
---@param queue any A queue of file names.
---@param num_records cg.TensorLike
---@param name? string
---@return cg.Tensor keys
---@return cg.Tensor values
function ReaderBase:read_up_to(queue, num_records, name)
  local op = build.node("ReaderReadUpToV2", { self.reader_ref, handle_of(queue), num_records }, nil, name)
  return op.outputs[1], op.outputs[2]
end

---How many records it has given.
---@param name? string
---@return cg.Tensor
function ReaderBase:num_records_produced(name)
  return build.op("ReaderNumRecordsProducedV2", { self.reader_ref }, nil, name)
end

---How many files it has read to the end.
---@param name? string
---@return cg.Tensor
function ReaderBase:num_work_units_completed(name)
  return build.op("ReaderNumWorkUnitsCompletedV2", { self.reader_ref }, nil, name)
end

---An Operation that drops the rest of the present file, and sets the counts to 0.
---@param name? string
---@return cg.Operation
function ReaderBase:reset(name) return build.node("ReaderResetV2", { self.reader_ref }, nil, name) end

---@return string
function ReaderBase:__tostring() return ("<cg.%s '%s'>"):format(self.__name, self.reader_ref.op.name) end

M.ReaderBase = api.publish(ReaderBase)

---Reads the records of TFRecord files. A key is "path:offset".
---@class cg.TFRecordReader: cg.ReaderBase
---@overload fun(name?: any, options?: any): cg.TFRecordReader
local TFRecordReader = class.new("TFRecordReader", ReaderBase)

---@param name? string
---@param options? cg.TFRecordOptions|string|integer Or only their `compression_type`.
function TFRecordReader:init(name, options)
  self:_make("TFRecordReaderV2", { compression_type = record_files._compression_name(options) }, name)
end

M.TFRecordReader = api.publish(TFRecordReader)

---Reads the lines of text files, without their line ends. A key is "path:line", counting from 1.
---@class cg.TextLineReader: cg.ReaderBase
---@overload fun(skip_header_lines?: any, name?: string): cg.TextLineReader
local TextLineReader = class.new("TextLineReader", ReaderBase)

---@param skip_header_lines? integer How many to leave out at the start of each file.
---@param name? string
function TextLineReader:init(skip_header_lines, name)
  self:_make("TextLineReaderV2", { skip_header_lines = skip_header_lines }, name)
end

M.TextLineReader = api.publish(TextLineReader)

---Reads records that all have one size. A key is "path:number", counting from 0.
---@class cg.FixedLengthRecordReader: cg.ReaderBase
---@overload fun(record_bytes: any, ...: any): cg.FixedLengthRecordReader
local FixedLengthRecordReader = class.new("FixedLengthRecordReader", ReaderBase)

---@param record_bytes integer
---@param header_bytes? integer
---@param footer_bytes? integer
---@param hop_bytes? integer From the start of one record to that of the next; `record_bytes` if left out.
---@param name? string
---@param encoding? string "GZIP" or "ZLIB", for compressed files.
function FixedLengthRecordReader:init(record_bytes, header_bytes, footer_bytes, hop_bytes, name, encoding)
  self:_make("FixedLengthRecordReaderV2", {
    record_bytes = record_bytes,
    header_bytes = header_bytes,
    footer_bytes = footer_bytes,
    hop_bytes = hop_bytes,
    encoding = api.one_of("encoding", encoding or "", { "", "GZIP", "ZLIB" }),
  }, name)
end

M.FixedLengthRecordReader = api.publish(FixedLengthRecordReader)

---Reads each file as one record. The key is its path.
---@class cg.WholeFileReader: cg.ReaderBase
---@overload fun(name?: string): cg.WholeFileReader
local WholeFileReader = class.new("WholeFileReader", ReaderBase)

---@param name? string
function WholeFileReader:init(name) self:_make("WholeFileReaderV2", nil, name) end

M.WholeFileReader = api.publish(WholeFileReader)

---Opens no file: each string from the queue is both the key and the record.
---@class cg.IdentityReader: cg.ReaderBase
---@overload fun(name?: string): cg.IdentityReader
local IdentityReader = class.new("IdentityReader", ReaderBase)

---@param name? string
function IdentityReader:init(name) self:_make("IdentityReaderV2", nil, name) end

M.IdentityReader = api.publish(IdentityReader)

derivative.none(
  "it reads files",
  "TFRecordReaderV2",
  "TextLineReaderV2",
  "FixedLengthRecordReaderV2",
  "WholeFileReaderV2",
  "IdentityReaderV2",
  "ReaderReadV2",
  "ReaderReadUpToV2",
  "ReaderNumRecordsProducedV2",
  "ReaderNumWorkUnitsCompletedV2",
  "ReaderResetV2"
)

return M
