local cg = require("cg")
local datasets = require("support.datasets")
local support = require("support")

local Dataset, all, raises, same = cg.data.Dataset, datasets.all, support.raises, support.same

describe("from_generator", function()
  local made
  local function counter(stop)
    for n = 1, stop or 3 do
      made = made + 1
      coroutine.yield(n)
    end
  end
  before_each(function() made = 0 end)

  it("takes a function that returns an iterator or yields, for any number of passes", function()
    same({ 1, 2, 3, 1, 2, 3 }, all(Dataset.from_generator(counter, cg.int32):repeat_(2)))
    local pairs_of = Dataset.from_generator(
      function() return ipairs({ "a", "b" }) end,
      { cg.int32, cg.string }
    )
    same({ { 1, "a" }, { 2, "b" }, { 1, "a" } }, all(pairs_of:repeat_():take(3)))
    same({}, all(Dataset.from_generator(function() end, cg.int32):repeat_()))
    same({ false }, all(Dataset.from_generator(function() coroutine.yield(false) end, cg.bool)))
  end)

  it("takes an iterator itself, for one pass", function()
    local words = Dataset.from_generator(("to be"):gmatch("%a+"), cg.string)
    same({ "to", "be" }, all(words))
    raises("FailedPreconditionError", function() all(words) end, "second pass", "function() return")
  end)

  it("takes nestings, shapes and arguments", function()
    local function one() coroutine.yield({ x = { 1, 2 }, y = cg.array({ 3 }) }) end
    local types = { x = cg.int64, y = cg.float64 }
    local dataset =
      Dataset.from_generator(one, { output_types = types, output_shapes = { x = { 2 }, y = cg.None } })
    same({ { x = { 1, 2 }, y = { 3 } } }, all(dataset))
    assert.are.equal("<cg.data.Dataset of {x = int64 (2,), y = float64 <unknown>}>", tostring(dataset))
    local nested = Dataset.range(3):flat_map(
      function(n) return Dataset.from_generator(counter, cg.int32, { args = { n } }) end
    )
    same({ 1, 1, 2 }, all(nested))
  end)

  it("refuses elements that are not as declared", function()
    local function giving(value, ...)
      local dataset = Dataset.from_generator(function() coroutine.yield(value) end, ...)
      return function() all(dataset) end
    end
    raises("InvalidArgumentError", giving(1.5, cg.int32), "component 1", "int32")
    raises("InvalidArgumentError", giving({ 1, 2 }, cg.int32, { 3 }), "(2,)", "(3,)")
    raises("TypeError", giving(1, { cg.int32, cg.int32 }), "{*, *}")
  end)

  it("does not make one tensor of several values", function()
    local numbered = Dataset.from_generator(function() return ipairs({ 5, 6 }) end, cg.int32)
    raises("TypeError", function() all(numbered) end, "2 values", "ipairs")
  end)

  it("refuses a yield of nil, and a list in place of an iterator", function()
    local list = { 1, 2 }
    raises("TypeError", function()
      all(Dataset.from_generator(function() return list end, cg.int32))
    end, "same list")
    raises("TypeError", function() all(Dataset.from_generator(coroutine.yield, cg.int32)) end, "yielded nil")
  end)

  it("passes on what the generator raises", function()
    local mine = {}
    local failing = Dataset.from_generator(function()
      coroutine.yield(1)
      error(mine)
    end, cg.int32)
    assert.are.equal(mine, select(2, pcall(all, failing:batch(5))))
  end)

  it("may run other pipelines, but not its own", function()
    same({ 0, 1 }, all(Dataset.from_generator(function() return Dataset.range(2):each() end, cg.int32)))
    local sess, element = cg.Session(), nil
    element = Dataset.from_generator(function() coroutine.yield(sess:run(element)) end, cg.int32)
      :make_one_shot_iterator()
      :get_next()
    raises("FailedPreconditionError", function() sess:run(element) end, "inside its own pipeline")
  end)

  it("lets go of a pass that is abandoned", function()
    local alive, sess = setmetatable({}, { __mode = "k" }), cg.Session()
    local iterator = Dataset.from_generator(function()
      alive[coroutine.running()] = true
      counter()
    end, cg.int32)
      :take(2)
      :repeat_(9)
      :make_initializable_iterator()
    local element = iterator:get_next()
    sess:run(iterator.initializer)
    for _ = 1, 5 do
      sess:run(element)
    end
    sess:run(iterator.initializer)
    collectgarbage()
    assert.is_nil(next(alive))
  end)

  it("is named in a warning when the graph is exported", function()
    local result = support.run(
      [[
      cg.data.Dataset.from_generator(print, cg.int32):make_one_shot_iterator():get_next()
      cg.summary.FileWriter(arg[1], cg.get_default_graph()):close()]],
      { arguments = support.folder() }
    )
    assert.matches(
      "^[^\n]*GeneratorDataset 'GeneratorDataset' %(defined at [^\n]*script.lua:2%)[^\n]*\n$",
      result.err
    )
  end)

  it("runs on demand, and prefetch runs it ahead", function()
    local next_number = Dataset.from_generator(counter, cg.int32):each()
    same({ 0, 1, 1 }, { made, next_number(), made })
    made, next_number = 0, Dataset.from_generator(counter, cg.int32, { args = { 9 } }):prefetch(4):each()
    same({ 1, 4, 2, 4 }, { next_number(), made, next_number(), made })
  end)

  it("runs once under a cache, after a pass has been completed", function()
    local cached = Dataset.from_generator(counter, cg.int32):cache()
    local unfinished = cached:each()
    assert.are.equal(1, unfinished())
    same({ { 1, 2, 3 }, { 1, 2, 3 }, 4 }, { all(cached), all(cached), made })
    same({ 2, 3 }, { unfinished(), unfinished(), unfinished() })
  end)
end)
