-- The graph of tests/files/resuming-1.*, a checkpoint that every release must resume. Do not change it.
-- It has every kind of dataset that can be saved, and random ops in each kind of function.
local cg = require("cg")

local Dataset = cg.data.Dataset

local function noise() return cg.random_uniform({}, 0, 1000, cg.int64) end

-- Returns the fetches, and an initializer.
return function()
  local lines, records = "tests/files/resuming-1.csv", "tests/files/five.tfrecord.gz"
  local shuffled =
    Dataset.from_tensor_slices({ cg.array({ "a", "b", "c" }), cg.array({ true, false, true }) }):shuffle(2)
  local ragged = Dataset.range(2, 30):flat_map(function(n)
    return Dataset.from_tensor_slices(cg.random_shuffle(cg.range(n)))
      :map(function(k) return cg.fill({ k }, noise()) end)
  end)
  local odd = Dataset.range(99):shard(2, 1):skip(1):filter(function() return cg.less(noise(), 900) end)
  local parts = {
    shuffled:batch(2):unbatch(),
    ragged:shuffle(3):padded_batch(2),
    odd:take(2):map(noise):cache(),
    Dataset.from_tensors(cg.array(0.5))
      :concatenate(Dataset.from_tensor_slices({ 1, 2, 3, 4, 5 }))
      :prefetch(4),
    cg.data.TextLineDataset(lines),
    cg.data.CsvDataset(lines, { { 0 }, { "" } }, { header = true }),
    cg.data.FixedLengthRecordDataset(lines, 4),
    cg.data.TFRecordDataset(records, "GZIP"),
  }
  for k, part in ipairs(parts) do
    parts[k] = part:repeat_()
  end
  local iterator =
    Dataset.from_tensor_slices(cg.random_uniform({ 20 })):shuffle(4):make_initializable_iterator()
  local loop = cg.while_loop(
    function(k) return cg.less(k, 2) end,
    function(k, sum) return k + 1, sum + cg.cond(cg.less(k, 1), noise, noise) end,
    { 0, noise() }
  )
  return { Dataset.zip(parts):make_one_shot_iterator():get_next(), iterator:get_next(), loop[2] },
    iterator.initializer
end
