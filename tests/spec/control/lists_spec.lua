local cg = require("cg")
local support = require("support")

describe("cg.map_fn and cg.scan", function()
  it("take maps and strings, and find the result's type", function()
    local found = cg.map_fn(
      function(row) return { word = row.word, best = cg.argmax(row.x) } end,
      { word = cg.constant({ "a", "b" }), x = cg.constant({ { 1, 2 }, { 4, 3 } }) }
    )
    support.same({ word = { "a", "b" }, best = { 1, 0 } }, support.evaluate(found))
    support.raises(
      "TypeError",
      function() cg.map_fn(cg.argmax, { { 1, 2 } }, cg.float32) end,
      "float32 is needed"
    )
    assert.are.equal("<unknown>", tostring(cg.map_fn(cg.square, { 1 }, { infer_shape = false }).shape))
  end)

  it("take their rows by name too", function()
    support.same({ 11, 13 }, support.evaluate(cg.scan(cg.add, { elems = { 1, 2 }, initializer = 10 })))
    support.same({ 1, 4 }, support.evaluate(cg.map_fn(cg.square, { elems = cg.constant({ 1, 2 }) })))
    local queue = cg.FIFOQueue(1, cg.float32)
    local taken = cg.control_dependencies(
      { queue:enqueue({ vals = 5 }) },
      function() return queue:dequeue() end
    )
    assert.are.equal(5, support.evaluate(taken))
  end)

  it("refuse tensors of different lengths, and scalars", function()
    local x = cg.placeholder(cg.float32, { cg.None })
    local sums = cg.map_fn(cg.add_n, { cg.ones({ 2 }), x })
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(sums, { [x] = { 1, 2, 3 } }) end,
      "one length",
      "[2 3]"
    )
    support.raises(
      "ValueError",
      function() cg.map_fn(cg.add_n, { cg.ones({ 2 }), cg.ones({ 3 }) }) end,
      "one length"
    )
    support.raises("ValueError", function() cg.scan(cg.add, cg.constant(1), 0) end, "scalar")
  end)

  it("allocate in proportion to the length, with the gradient, optimized or not #slow", function()
    local source = [[
      local x = cg.ones({ 200000 })
      local source = cg.TensorArray(cg.float32, 200000):unstack(x)
      local copied = cg.while_loop(
        function(k) return cg.less(k, 200000) end,
        function(k, out) return k + 1, out:write(k, source:read(k) * 2) end,
        { cg.constant(0, cg.int32), cg.TensorArray(cg.float32, 0, true) })[2]:stack()
      print(cg.Session():run(cg.gradients(cg.scan(cg.add, copied), x)[1][1]))]]
    for _, optimize in ipairs({ 1, 0 }) do -- a copy of a list in each iteration would move terabytes
      assert.are.equal(
        "400000\n",
        support.output(support.run(source, { before = "CGLUA_OPTIMIZE=" .. optimize }))
      )
    end
  end)
end)

describe("a TensorArray", function()
  it("is a value: a write leaves the one before it unchanged", function()
    local first = cg.TensorArray(cg.string, 2):write(0, "a"):write(1, "b")
    local second = first:write(0, "c")
    support.same({ { "c", "b" }, { "a", "b" } }, support.evaluate({ second:stack(), first:stack() }))
  end)

  it("warns when the result of a write is dropped", function()
    local result = support.run("local a = cg.TensorArray(cg.float32, 1)\na:write(0, 5)\na:stack()")
    support.contains(result.err, "script.lua:4", "array = array:write")
  end)

  it("warns when a loop goes on without the result of a write", function()
    local result = support.run([[
cg.while_loop(function() return cg.constant(false) end, function(array)
  array:write(0, 5)
  return array
end, { cg.TensorArray(cg.float32, 1) })]])
    support.contains(result.err, "array = array:write")
  end)

  it("cannot be fetched, fed or indexed, nor be made too long", function()
    local array = cg.TensorArray(cg.float32, 1)
    support.raises("TypeError", function() support.evaluate(array) end, "stack()")
    support.raises("TypeError", function() support.evaluate(array.flow) end, "handle")
    support.raises("TypeError", function() support.evaluate(array:size(), { [array.flow] = 0 }) end, "handle")
    support.raises("TypeError", function() return array[1] end, "read(index)")
    support.raises("ValueError", function() cg.TensorArray(cg.float32) end, "dynamic_size")
    support.raises(
      "ResourceExhaustedError",
      function() support.evaluate(cg.TensorArray(cg.float32, 2 ^ 31 - 1):size()) end
    )
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(cg.TensorArray(cg.int32, { flow = array.flow }):read(0)) end,
      "holds float32"
    )
  end)
end)
