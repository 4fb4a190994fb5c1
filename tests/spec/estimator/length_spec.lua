local cg = require("cg")
local length = require("cg.estimator.length")

local Dataset = cg.data.Dataset

describe("the length of an input", function()
  it("is what a pass gives, or unknown", function()
    local range = Dataset.range(3, 20, 2)
    local function runs(dataset)
      return length.runs_of(cg.get_default_graph(), dataset:make_one_shot_iterator():get_next())
    end
    for _, dataset in ipairs({
      range:shuffle(4):repeat_(3):batch(4):prefetch(1),
      range:map(cg.square):cache():batch(2, true),
      range:repeat_():skip(2):take(5):padded_batch(2, { padded_shapes = {} }),
      Dataset.zip({ range, range:take(4) }),
      range:shard(4, 0):concatenate(range:shard(4, 1)):concatenate(range:shard(12, 11)),
      range:concatenate(range):flat_map(function() return Dataset.range(2) end),
      range:map(cg.square, 2),
      range:take(0):repeat_(),
      range:take(0):flat_map(function() return Dataset.range(2):repeat_() end),
      range:flat_map(function()
        local returned = Dataset.range(2)
        returned:repeat_(5)
        return returned
      end),
    }) do
      local count = 0
      for _ in dataset:each() do
        count = count + 1
      end
      assert.are.equal(count, runs(dataset), tostring(dataset))
    end
    assert.is_nil(runs(range:filter(function(x) return x:less(9) end):repeat_(2)))
  end)

  it("is known through branches and loops, unless they take input", function()
    local iterator = Dataset.range(7):make_one_shot_iterator()
    local x = cg.to_float(iterator:get_next())
    local function runs(fetch) return length.runs_of(cg.get_default_graph(), fetch) end
    local function branch(fn)
      return cg.cond(x:greater(2), fn, function() return x end)
    end
    assert.are.equal(7, runs(branch(function() return -x end)))
    assert.are.equal(7, runs(cg.map_fn(cg.square, cg.stack({ x, x }))))
    assert.is_nil(runs(branch(function() return cg.to_float(iterator:get_next()) end)))
    assert.is_nil(runs(x + cg.placeholder(cg.float32)))
  end)

  it("is unknown for an iterator that several datasets can start", function()
    local iterator = cg.data.Iterator.from_structure(cg.int64)
    iterator:make_initializer(Dataset.range(3):repeat_())
    iterator:make_initializer(Dataset.range(3))
    assert.is_nil(length.runs_of(cg.get_default_graph(), iterator:get_next()))
  end)
end)
