local cg = require("cg")
local support = require("support")

describe("TensorFlow", function()
  it("reads our record files, and we read its", function()
    support.needs(pending, "oracle")
    local folder, records = support.folder(), { "", "\0\255", ("long"):rep(100000) }
    for k = 1, 20000 do
      table.insert(records, tostring(k * k % 99991))
    end
    for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
      cg.with(cg.io.TFRecordWriter(folder .. "/ours." .. compression, compression), function(writer)
        for k, record in ipairs(records) do
          writer:write(record)
          if k == 100 then writer:flush() end
        end
      end)
    end
    assert.are.equal(("20003 records\n"):rep(3), support.oracle("record_files.py", folder))
    for _, compression in ipairs({ "", "GZIP", "ZLIB" }) do
      local theirs = {}
      for record in cg.io.tf_record_iterator(folder .. "/theirs." .. compression, compression) do
        table.insert(theirs, record)
      end
      assert.are.same(records, theirs)
    end
    assert.is_true(support.read(folder .. "/ours.") == support.read(folder .. "/theirs."))
  end)

  it("reads our Examples, and we read its", function()
    support.needs(pending, "oracle")
    local folder = support.folder()
    local ours = cg.train.Example({
      features = {
        feature = {
          whole = { int64_list = { value = { -2 ^ 63, 2 ^ 53, 0 } } },
          real = { float_list = { value = cg.array({ { 0.5 }, { -0.0 } }) } },
          ["字节"] = { bytes_list = { value = { "\0\255", "" } } },
          empty = { int64_list = {} },
          [""] = {},
        },
      },
    })
    support.write(folder .. "/ours", ours:SerializeToString())
    assert.are.equal(
      [['' None None
'empty' int64_list []
'real' float_list [0.5, -0.0]
'whole' int64_list [-9223372036854775808, 9007199254740992, 0]
'\u5b57\u8282' bytes_list [b'\x00\xff', b'']
]],
      support.oracle("echo_example.py", folder .. "/ours", folder .. "/theirs")
    )

    local theirs = cg.train.Example.FromString(support.read(folder .. "/theirs"))
    local whole = cg.parse_single_example(
      theirs:SerializeToString(),
      { whole = cg.FixedLenFeature({ 3 }, cg.int64) }
    ).whole
    assert.are.equal(1, support.evaluate(whole[2] - 2 ^ 53)) -- all 64 bits survive as long as they stay out of Lua
    local feature = theirs.features.feature
    assert.are.same({ -2 ^ 63, 2 ^ 53, 0 }, feature.whole.int64_list.value)
    assert.are.same({ 0.5, -math.huge }, feature.real.float_list.value)
    assert.are.same({ "\0\255", "" }, feature["字节"].bytes_list.value)
    assert.are.equal("float_list", feature.empty:WhichOneof("kind"))
  end)
end)
