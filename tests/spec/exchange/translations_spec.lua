local cg = require("cg")
local single_nodes = require("support.single_nodes")
local support = require("support")
local text = require("cg.core.text")

local function assert_fails(code, part, body) support.contains(support.raises(code, body).message, part) end

local function node(...) return single_nodes.import(...)[1] end

describe("an imported node", function()
  for _, name in ipairs(text.sorted_keys(single_nodes.cases)) do
    it("gives the values of our own functions: " .. name:gsub("_", " "), function()
      for k, pair in ipairs(single_nodes.cases[name]()) do
        local values = support.evaluate(pair)
        support.close(values[2], values[1], 1e-5, "pair " .. k)
      end
    end)
  end

  it("keeps the sizes that are known", function()
    local x, two = cg.placeholder(cg.float32, { cg.None, 6, cg.None, 8 }), { block_size = "i: 2" }
    local block, margins = cg.constant({ 2, 2 }, cg.int32), cg.constant({ { 1, 1 }, { 0, 0 } }, cg.int32)
    local pooling =
      { ksize = "list { i: [1, 2, 2, 1] }", strides = "list { i: [1, 2, 2, 1] }", padding = 's: "SAME"' }
    local dilated = node("SpaceToBatchND", { x, block, margins })
    for expected, y in pairs({
      ["(?, 12, ?, 2)"] = node("DepthToSpace", { x }, two),
      ["(?, 3, ?, 32)"] = node("SpaceToDepth", { x }, two),
      ["(?, 4, ?, 8)"] = dilated,
      ["(?, 6, ?, 8)"] = node("BatchToSpaceND", { dilated, block, margins }),
      ["(?, 3, ?, 8)"] = single_nodes.import("MaxPoolWithArgmax", { x }, pooling)[2],
    }) do
      assert.are.equal(expected, tostring(y.shape))
    end
  end)

  it("checks in each run what TensorFlow checks", function()
    local x = cg.placeholder(cg.float32)
    local finite = node("CheckNumerics", { x }, { message = 's: "the loss"' })
    local pair = node("EnsureShape", { x }, { shape = "shape { dim { size: 2 } }" })
    assert_fails(
      "InvalidArgumentError",
      "the loss",
      function() support.evaluate(finite, { [x] = { 1, 0 / 0 } }) end
    )
    assert_fails(
      "InvalidArgumentError",
      "[3] is not compatible with expected shape [2]",
      function() support.evaluate(pair, { [x] = { 1, 2, 3 } }) end
    )
  end)

  it("is refused where its translation would give other values", function()
    local x = cg.zeros({ 2, 2 })
    for part, y in pairs({
      ["type half"] = node("LeakyRelu", { x }, { T = "type: DT_HALF" }),
      ["main diagonal"] = node("MatrixDiagPartV2", { x, cg.constant(1, cg.int32), cg.constant(0) }),
      ["repeats an axis"] = node("Einsum", { x }, { equation = 's: "ii->i"' }),
      ["fused op Add"] = node("_FusedMatMul", { x, x, x }, { fused_ops = 'list { s: "Add" }' }),
    }) do
      assert_fails("UnimplementedError", part, function() support.evaluate(y) end)
    end
  end)

  it("refuses a WAV file that is cut, and survives one with any byte changed", function()
    local whole =
      "RIFF\40\0\0\0WAVEfmt \16\0\0\0\1\0\1\0\64\31\0\0\128\62\0\0\2\0\16\0data\4\0\0\0\0\64\0\128"
    local contents, sess = cg.placeholder(cg.string, {}), cg.Session()
    local sound = node("DecodeWav", { contents })
    assert.are.same({ { 0.5 }, { -1 } }, sess:run(sound, { [contents] = whole }):totable())
    for at = 1, #whole do
      assert_fails(
        "InvalidArgumentError",
        "WAV",
        function() sess:run(sound, { [contents] = whole:sub(1, at - 1) }) end
      )
      for _, byte in ipairs({ "\0", "\255" }) do
        local decoded, result =
          pcall(sess.run, sess, sound, { [contents] = whole:sub(1, at - 1) .. byte .. whole:sub(at + 1) })
        assert.is_true(decoded and result.size <= 2 or result.code == "InvalidArgumentError")
      end
    end
  end)
end)
