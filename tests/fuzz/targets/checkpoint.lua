-- Checkpoints. After a first byte that chooses the file, an input is
--   "1": the rows of the index, the data file, and perhaps the rows that list the blocks; checksums are added
--   "2": a whole index and the data file
--   "3": the text file "checkpoint"
local build = require("cg.core.build")
local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

local M = {}

local PREFIX, DATA = harness.folder .. "/model", "model.data-00000-of-00001"
local ONE_RESTART, MAGIC = "\0\0\0\0\1\0\0\0", "\87\251\128\139\36\117\71\219"

local function varint(number)
  return number < 128 and string.char(number)
    or string.char(number % 128 + 128) .. varint(math.floor(number / 128))
end

local function block(rows)
  local bytes = rows .. ONE_RESTART .. "\0"
  return bytes .. harness.framed({ bytes }):sub(-4)
end

local function index_of(rows, block_rows)
  local handle = "\0" .. varint(#rows + #ONE_RESTART)
  block_rows = block_rows or "\0\1" .. varint(#handle) .. "\255" .. handle
  local first = block(rows)
  local footer = "\0\0" .. varint(#first) .. varint(#block_rows + #ONE_RESTART)
  return first .. block(block_rows) .. footer .. ("\0"):rep(40 - #footer) .. MAGIC
end

local function read(index, data)
  harness.file("model.index", index)
  harness.file(DATA, data or "")
  local reader = cg.train.load_checkpoint(PREFIX)
  reader:debug_string()
  reader:get_variable_to_dtype_map()
  for name in pairs(reader:get_variable_to_shape_map()) do
    harness.attempt(reader.get_tensor, reader, name)
  end
  cg.Variable({ { 0, 0 }, { 0, 0 } }, { name = "w" })
  cg.with(cg.Session(), function(sess) cg.train.Saver():restore(sess, PREFIX) end)
end

local READERS = {
  function(parts) read(index_of(parts[1], parts[3]), parts[2]) end,
  function(parts) read(parts[1], parts[2]) end,
  function(parts)
    harness.file("checkpoint", parts[1])
    cg.train.get_checkpoint_state(harness.folder)
  end,
}

function M.seeds()
  local seeds = {
    "3" .. support.read("tests/files/stored/1/checkpoint"),
    '3model_checkpoint_path: "a\\303\\x41"\nall_model_checkpoint_timestamps: [1.5, 2e9] # note\n',
  }
  local w = cg.constant({ { 1, 2 }, { 3, 4 } }, cg.float32)
  for _, saved in ipairs({
    { { "w" }, { "" }, { w } },
    { { "w", "w" }, { "2 2 0,1:-", "2 2 1,1:-" }, { w:slice(":1"), w:slice("1:") } },
    { { "b", "s", "w" }, { "", "", "" }, { cg.constant(true), cg.constant({ "a", "", "bc" }), w } },
    { { "s", "s" }, { "2 0,1", "2 1,1" }, { cg.constant({ "a" }), cg.constant({ "b" }) } },
  }) do
    support.evaluate(build.node("SaveV2", { PREFIX, unpack(saved) }))
    local index, data = support.read(PREFIX .. ".index"), support.read(harness.folder .. "/" .. DATA)
    local rows = index:sub(1, index:find(ONE_RESTART .. "\0", 1, true) - 1)
    table.insert(seeds, "1" .. harness.join({ rows, data }))
    table.insert(seeds, "1" .. harness.join({ rows, data, "\0\1\2\255\0" .. varint(#rows + #ONE_RESTART) }))
    table.insert(seeds, "2" .. harness.join({ index, data }))
  end
  return seeds
end

function M.run(input)
  local reader, rest = harness.choose(READERS, input)
  reader(harness.split(rest))
end

return M
