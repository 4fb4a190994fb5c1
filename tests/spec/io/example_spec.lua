local cg = require("cg")
local support = require("support")

local train = cg.train

local function whole(...) return train.Feature({ int64_list = train.Int64List({ value = { ... } }) }) end
local function bytes(...) return train.Feature({ bytes_list = train.BytesList({ value = { ... } }) }) end
local function record(feature)
  return train.Example({ features = train.Features({ feature = feature }) }):SerializeToString()
end

describe("an Example", function()
  it(
    "has the bytes of the protocol buffer, with its keys in order",
    function()
      assert.are.equal(
        "\10\25\10\10\10\1a\18\5\26\3\10\1\7\10\11\10\1b\18\6\10\4\10\2hi",
        record({ b = bytes("hi"), a = whole(7) })
      )
    end
  )

  it("takes lists and Arrays, and keeps a copy", function()
    local values = cg.array({ { 1, 2 }, { 3, 4 } }, cg.uint8)
    local list = train.FloatList({ value = values })
    values[1][1] = 9
    assert.are.same({ 1, 2, 3, 4 }, list.value)
    assert.are.equal(record({ x = whole(9, 2, 3, 4) }), record({ x = { int64_list = { value = values } } }))
  end)

  it("can be read, changed and written again", function()
    local example = train.Example()
    example:ParseFromString(record({ label = whole(1), name = bytes("a") }))
    local feature = example.features.feature
    assert.are.same({}, feature.label.float_list.value)
    assert.are.equal("int64_list", feature.label:WhichOneof("kind"))
    assert.is_false(feature.label:HasField("float_list"))
    table.insert(feature.label.int64_list.value, 2)
    feature.name, feature.new = nil, train.Feature()
    table.insert(feature.new.bytes_list.value, "b")
    assert.are.equal(record({ label = whole(1, 2), new = bytes("b") }), example:SerializeToString())
    support.contains(example, 'feature { key: "label" value { int64_list { value: [1, 2] } } }')
  end)

  it("refuses values that it cannot hold, on the user's line", function()
    support.raises("TypeError", function() whole(1, 2.5) end, "Int64List", "[2] is 2.5", "example_spec.lua")
    support.raises("TypeError", function() train.BytesList({ value = "abc" }) end, "{ value = { x } }")
    support.raises("TypeError", function() bytes(cg.np.zeros({ 2 })) end, "tobytes")
    support.raises("TypeError", function() train.FloatList({ value = cg.zeros({ 2 }) }) end, "sess:run")
    support.raises(
      "TypeError",
      function() train.Feature({ float_list = train.Int64List() }) end,
      "cg.train.FloatList"
    )
    support.raises("TypeError", function() record({ label = 3 }) end, "'label' must be a cg.train.Feature")
    support.raises("TypeError", function() record({ whole(1) }) end, "key of a feature")
    support.raises("ValueError", function() record({ ["\255"] = whole(1) }) end, "UTF-8")
    support.raises(
      "ValueError",
      function() train.Feature({ float_list = {}, int64_list = {} }) end,
      "one list"
    )
    support.raises(
      "DataLossError",
      function() train.Example.FromString("\10\9ab") end,
      "not a serialized Example"
    )
  end)
end)

describe("parsing", function()
  local function parse(serialized, features)
    return support.evaluate(cg.parse_single_example(serialized, features))
  end

  it("takes the features by position or by name, even one called 'features'", function()
    local serialized, features =
      record({ features = whole(4) }), { features = cg.FixedLenFeature({}, cg.int64) }
    for _, parsed in ipairs({
      cg.parse_single_example(serialized, features),
      cg.io.parse_single_example(serialized, { features = features, name = "parse" }),
      cg.parse_single_example({ serialized = serialized, features = features }),
    }) do
      assert.are.same({ features = 4 }, support.evaluate(parsed))
    end
  end)

  it("fills in defaults, and pads the lists of a batch", function()
    local parsed = cg.parse_example(
      { record({ ids = whole(1, 2, 3), n = whole(5) }), "", record({ ids = whole(4) }) },
      {
        ids = cg.FixedLenSequenceFeature({}, cg.int64, { allow_missing = true, default_value = -1 }),
        n = cg.FixedLenFeature({ 1 }, cg.int64, { default_value = cg.constant(8, cg.int64) }),
      }
    )
    assert.are.same({ "(3, ?)", "(3, 1)" }, { tostring(parsed.ids.shape), tostring(parsed.n.shape) })
    support.same(
      { ids = { { 1, 2, 3 }, { -1, -1, -1 }, { 4, -1, -1 } }, n = { { 5 }, { 8 }, { 8 } } },
      support.evaluate(parsed)
    )
  end)

  it("merges Examples that are joined, the last key winning", function()
    local one = cg.FixedLenFeature({}, cg.int64)
    assert.are.same(
      { a = 1, b = 3 },
      parse(record({ a = whole(1), b = whole(2) }) .. record({ b = whole(3) }), { a = one, b = one })
    )
  end)

  it("says what was wanted and what was found", function()
    local serialized = record({ image = bytes("x"), label = whole(1, 2, 3) })
    local function refused(features, ...)
      support.raises("InvalidArgumentError", function() parse(serialized, features) end, ...)
    end
    refused({ lable = cg.FixedLenFeature({}, cg.int64) }, "'lable'", "'image' (1 string), 'label' (3 int64)")
    refused(
      { label = cg.FixedLenFeature({ 3 }, cg.float32) },
      "'label' is asked for as float32, but is int64"
    )
    refused({ label = cg.FixedLenFeature({ 2 }, cg.int64) }, "shape [2]", "has 3 values")
    refused({ label = cg.FixedLenSequenceFeature({ 2 }, cg.int64, true) }, "no multiple of 2")
    local batch = cg.parse_example(
      { serialized, "" },
      { image = cg.FixedLenFeature({}, cg.string) },
      nil,
      { "a", "b" }
    )
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(batch) end,
      "'b' (index 1 of the batch)"
    )
  end)

  it("refuses descriptions that cannot work", function()
    support.raises("UnimplementedError", function() cg.VarLenFeature(cg.int64) end, "FixedLenSequenceFeature")
    support.raises("TypeError", function() cg.FixedLenFeature({}, cg.int32) end, "int32", "cg.cast")
    support.raises("ValueError", function() cg.FixedLenFeature({ cg.None }, cg.int64) end, "fully known")
    support.raises(
      "ValueError",
      function() parse("", { x = cg.FixedLenFeature({ 2 }, cg.int64, 1) }) end,
      "'x'",
      "(2,)"
    )
    support.raises(
      "ValueError",
      function() parse("", { x = cg.FixedLenSequenceFeature({}, cg.int64) }) end,
      "allow_missing"
    )
    support.raises("TypeError", function() parse("", { x = cg.int64 }) end, "'x'", "FixedLenFeature")
    support.raises(
      "ValueError",
      function() parse({ "" }, { x = cg.FixedLenFeature({}, cg.int64) }) end,
      "parse_example"
    )
  end)

  it("survives any cut or changed byte", function()
    local serialized =
      record({ a = whole(1, -1), b = bytes("xy", ""), c = { float_list = { value = { 1 } } } })
    local fed, sess, refusals = cg.placeholder(cg.string, {}), cg.Session(), 0
    local parsed = cg.parse_single_example(fed, {
      a = cg.FixedLenSequenceFeature({}, cg.int64, true),
      b = cg.FixedLenFeature({ 2 }, cg.string, { "", "" }),
    })
    for at = 1, #serialized do
      for _, middle in ipairs({ "", "\0", "\10", "\18", "\26", "\127", "\255" }) do
        local changed = serialized:sub(1, at - 1) .. middle .. (middle == "" and "" or serialized:sub(at + 1))
        local succeeded, err = pcall(sess.run, sess, parsed, { [fed] = changed })
        assert.is_true(succeeded or err.code == "InvalidArgumentError")
        refusals = refusals + (succeeded and 0 or 1)
        succeeded, err = pcall(train.Example.FromString, changed)
        assert.is_true(succeeded or err.code == "DataLossError")
      end
    end
    assert.is_true(refusals > #serialized)
  end)

  it("gives the file and the offset of a bad record, and of bad bytes inside a record", function()
    local path = support.folder() .. "/record"
    local features = { a = cg.FixedLenFeature({}, cg.string), image = cg.FixedLenFeature({}, cg.string) }
    local parsed = cg.parse_single_example(cg.read_file(path), features)
    local function refused(fetch, ...)
      support.raises("InvalidArgumentError", function() support.evaluate(fetch) end, ...)
    end
    support.write(path, "plain text")
    refused(
      parsed,
      ("the 10 bytes of the record at offset 0 of '%s' are not a serialized Example"):format(path)
    )

    local png = support.evaluate(cg.image.encode_png(cg.zeros({ 4, 4, 1 }, cg.uint8)))
    local serialized =
      record({ a = bytes(png:sub(1, 20) .. "a similar start"), image = bytes(png:sub(1, 40)) })
    support.write(path, serialized)
    refused(cg.image.decode_png(parsed.image), ("cut short at offset %d of '%s'"):format(#serialized, path))
    refused(
      cg.decode_raw(parsed.a, cg.int32),
      ("35 bytes (at offset %d of"):format(serialized:find("\137PNG") - 1)
    )
  end)
end)
