local cg = require("cg")
local support = require("support")

describe("a reader's shard", function()
  local all
  lazy_setup(
    function() all = cg.datasets.fashion_mnist.read_data_sets({ validation_size = 11 }).validation end
  )

  it("has every nth example, also of another shard", function()
    local part = all:shard(3, 1)
    support.same(support.evaluate(cg.gather(all.labels, { 1, 4, 7, 10 })), part.labels)
    support.same(support.evaluate(cg.gather(all.images, { 1, 4, 7, 10 })), part.images)
    local fresh = cg.datasets.fashion_mnist.read_data_sets({ validation_size = 11 }).validation
    support.same(
      support.evaluate(cg.gather(all.images, { 4, 10 })),
      (fresh:shard(3, 1):shard(2, 1):next_batch(2, false, false))
    )
    support.same(support.evaluate(cg.gather(all.labels, { 2, 5, 8 })), fresh:shard(3, 2).labels)
    assert.are.same({ 1, 0 }, { fresh:shard(20, 10).num_examples, fresh:shard(20, 11).num_examples })
  end)

  it("has epochs of its own, and keeps what the script has changed", function()
    local whole = cg.datasets.mnist.read_data_sets({ fake_data = true }).test
    whole.labels = cg.np.arange(whole.num_examples)
    local part = whole:shard(2500, 7)
    support.same({ 7, 2507, 5007, 7507 }, cg.np.sort((select(2, part:next_batch(4)))))
    part:next_batch(1)
    assert.are.same({ 1, 0 }, { part.epochs_completed, whole.epochs_completed })
  end)

  it("refuses a wrong count or index", function()
    support.raises("ValueError", function() all:shard(0, 0) end, "num_shards")
    support.raises("ValueError", function() all:shard(2, 2) end, "from 0 to 1")
  end)
end)
