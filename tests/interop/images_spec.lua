local cg = require("cg")
local support = require("support")

describe("TensorFlow", function()
  it("decodes PNG and JPEG files of many kinds to the same pixels", function()
    support.needs(pending, "oracle")
    local folder, sess, differing = support.folder() .. "/", cg.Session(), {}
    local cases = assert(loadstring("return {" .. support.oracle("make_images.py", folder) .. "}"))()
    assert.is_true(#cases > 150)
    for _, case in ipairs(cases) do
      local name, decoder, options, result = unpack(case)
      local ours, theirs =
        sess:run(cg.image[decoder](cg.read_file(folder .. name), options)), cg.np.load(folder .. result)
      assert.are.same({ theirs.shape, theirs.dtype.name }, { ours.shape, ours.dtype.name }, name)
      local gap = (ours:astype(cg.float64) - theirs):abs():max()
      if gap > 1e-6 then
        table.insert(
          differing,
          ("%s %s %s %s: %s"):format(name, decoder, next(options), select(2, next(options)), gap)
        )
      end
    end
    assert.are.equal("", table.concat(differing, "\n"))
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
