local cg = require("cg")
local column = require("support.column")
local support = require("support")
local raises = support.raises

local DBL_MAX = cg.float64.max

local function values_of(summary, feeds) return cg.Summary.FromString(support.evaluate(summary, feeds)).value end

local function tags_of(summary) return column(values_of(summary), "tag") end

describe("summary tags", function()
  it("are cleaned, scoped and made unique, and may be UTF-8", function()
    for _, name in ipairs({ "loss", "loss", "loss", "a b:0", "/lead", "损失" }) do
      cg.summary.scalar(name, 1)
    end
    cg.name_scope("sc", function()
      cg.summary.scalar("mean", cg.reduce_mean({ 1 }))
      cg.summary.scalar("x", 1, { family = "f" })
    end)
    assert.are.same(
      { "loss", "loss_1", "loss_2", "a_b_0", "lead", "损失", "sc/mean", "f/sc/f/x" },
      tags_of(cg.summary.merge_all())
    )
  end)

  it("must differ within a merge", function()
    local a = cg.summary.scalar("a", 1)
    raises(
      "InvalidArgumentError",
      function() support.evaluate(cg.summary.merge({ a, a })) end,
      "Duplicate tag a found"
    )
  end)

  it("are numbered for images", function()
    local images = cg.zeros({ 2, 3, 4, 1 })
    assert.are.same({ "a/image/0", "a/image/1" }, tags_of(cg.summary.image("a", images)))
    assert.are.same({ "b/image" }, tags_of(cg.summary.image("b", images, 1)))
    raises(
      "ValueError",
      function() cg.summary.image("c", cg.zeros({ 2, 784 })) end,
      "[batch, height, width, channels]"
    )
  end)
end)

describe("merge_all", function()
  it("is nil without summaries", function() assert.is_nil(cg.summary.merge_all()) end)
end)

describe("a scalar summary", function()
  it("keeps zero and NaN, and refuses a vector", function()
    assert.are.equal(0, values_of(cg.summary.scalar("a", 0))[1].simple_value)
    assert.are.equal("nan", tostring(values_of(cg.summary.scalar("b", 0 / 0))[1].simple_value))
    raises("ValueError", function() cg.summary.scalar("c", { 1 }) end, "[] != [1] (tag 'c')")
  end)
end)

describe("a histogram", function()
  local function histogram(values) return values_of(cg.summary.histogram("h", values))[1].histo end

  it("has TensorFlow's buckets, with empty runs collapsed", function()
    local h = histogram({ 1, 1, 2, -1, 0 })
    assert.are.same({ 0, 1, 0, 1, 0, 2, 0, 1, 0 }, h.bucket)
    local near_one = { 0.917246389039776, 1.0089710279437536 }
    assert.are.same({
      -near_one[2],
      -near_one[1],
      0,
      1e-12,
      near_one[1],
      near_one[2],
      1.9661990955585713,
      2.1628190051144287,
      DBL_MAX,
    }, h.bucket_limit)
    assert.are.same({ -1, 2, 5, 3, 7 }, { h.min, h.max, h.num, h.sum, h.sum_squares })
  end)

  it("is valid for empty and constant tensors", function()
    local empty, zeros = histogram(cg.zeros({ 0 })), histogram(cg.zeros({ 100 }))
    assert.are.same(
      { { DBL_MAX }, { 0 }, DBL_MAX, -DBL_MAX },
      { empty.bucket_limit, empty.bucket, empty.min, empty.max }
    )
    assert.are.same({ { 0, 1e-12, DBL_MAX }, { 0, 100, 0 } }, { zeros.bucket_limit, zeros.bucket })
  end)

  it("counts NaN and infinities, and says how to find their source", function()
    local values = {}
    for k = 1, 100 do
      values[k] = k <= 2 and 0 / 0 or k <= 5 and -math.huge or k
    end
    local err = raises(
      "InvalidArgumentError",
      function() histogram(values) end,
      "Nan in summary histogram for: h"
    )
    support.contains(err, "2 are NaN and 3 are infinite", "--check-numerics")
    raises("InvalidArgumentError", function() histogram({ math.huge }) end, "Infinity in Histogram for: h_1")
  end)
end)
