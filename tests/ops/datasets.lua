local cg = require("cg")
local support = require("support")

local Dataset = cg.data.Dataset

-- The components of the first elements of a new pass.
local function first(count, dataset)
  local iterator, results = dataset:make_initializable_iterator(), {}
  local before = { iterator.initializer }
  for _ = 1, count do
    local element = cg.control_dependencies(before, function() return iterator:get_next() end)
    before = require("cg.core.nest").flatten(element)
    table.move(before, 1, #before, #results + 1, results)
  end
  return results
end

local function file(contents) return support.write(support.folder() .. "/file", contents) end

local function row(title, build, types) return { title, build, stateful = true, types = types } end

return {
  row("dataset of slices, in batches", function(t)
    local rows = t.size(5)
    local dataset = Dataset.from_tensor_slices({ x = t.f({ rows, t.size() }), y = t.i(9, { rows }) })
    return first(2, dataset:batch(3):prefetch(2))
  end),
  row("dataset of tensors, unbatched", function(t)
    local dataset = Dataset.from_tensors(t.f({ 2, t.size() }))
      :concatenate(Dataset.from_tensors(t.f({ 1, 2 })))
    return first(3, dataset:unbatch())
  end),
  row("dataset of a range, thinned and repeated", function(t)
    local dataset = Dataset.range(40, -9, -t.pick(1, 3)):skip(2):shard(3, 1):take(4):cache():repeat_(3)
    return first(1, dataset:enumerate(5):batch(100))
  end),
  row("dataset, shuffled", function(t)
    local numbers = Dataset.range(20)
    local fixed = numbers:shuffle(t.pick(2, 30), 4, false):repeat_(2)
    return first(1, Dataset.zip({ numbers:shuffle(t.pick(2, 30)):repeat_(5), fixed:repeat_() }):batch(100))
  end),
  row("dataset, mapped and filtered", function(t)
    local shape = t.shape(1, 1)
    local offset, scale = t.f(shape), t.variable({})
    local dataset = Dataset.from_tensor_slices(t.f({ 6, shape[1] }))
      :enumerate()
      :filter(function(k) return cg.not_equal(k % 3, 1) end)
      :map(function(k, x)
        return k, cg.cond(k:less(3), function() return x * scale end, function() return x + offset end)
      end)
      :map(function(k, x) return { k, x + cg.random_uniform({}, { dtype = t.dtype }) } end, 1)
    return first(2, dataset:repeat_(2):batch(4))
  end),
  row("dataset, flattened and padded", function(t)
    local values = t.f({ 5, 2 })
    local dataset = Dataset.range(1, 4):flat_map(function(n) return Dataset.range(n) end):map(
      function(n) return values:slice({ to = cg.cast(n, cg.int32) }), cg.fill({ n }, "a") end
    )
    return first(2, dataset:padded_batch(4, { { cg.None, 3 }, { cg.None } }, { 7, "-" }))
  end),
  row("dataset with a one-shot iterator, through its handle", function()
    local handle = Dataset.range(9)
      :map(function(x) return x * x end)
      :batch(4)
      :make_one_shot_iterator()
      :string_handle()
    return cg.data.Iterator.from_string_handle(handle, cg.int64, { cg.None }):get_next()
  end),
  row("dataset from a generator", function(t)
    return first(2, Dataset.from_generator(function() return ipairs({ 4, 5 }) end, { cg.int32, t.dtype }))
  end, {}),
  row(
    "dataset of lines",
    function() return first(1, cg.data.TextLineDataset({ file("one\n\nthree\r\n"), file("four") }):batch(9)) end
  ),
  row("dataset of records", function()
    local path = file("")
    for _, record in ipairs({ "one", "", "\0\n" }) do
      require("cg.native").append_record(path, record)
    end
    return first(1, cg.data.TFRecordDataset(path):batch(9))
  end),
  row(
    "dataset of fixed-length records",
    function() return first(1, cg.data.FixedLengthRecordDataset(file("<<aaabbbccc>"), 3, 2, 1):batch(9)) end
  ),
  row("dataset of CSV rows", function(t)
    local path = file('a;b;c;d\n1.5;x;"say ""no"";\nthen";7\nNA;y;;-8\n')
    local options = { header = true, field_delim = ";", na_value = "NA", select_cols = { 0, 2, 3 } }
    return first(1, cg.data.CsvDataset(path, { t.f({}), "none", cg.int64 }, options):batch(9))
  end),
  row("decode_csv", function(t)
    local lines = t.fed(cg.array({ { '0.1,"a,b",3', ",,-4" }, { ' 1e-3 ,"""", 5', "-inf, c ," } }))
    return cg.decode_csv(lines, { t.f({ 1 }), { "none" }, cg.constant({ 9 }, cg.int32) })
  end),
}
