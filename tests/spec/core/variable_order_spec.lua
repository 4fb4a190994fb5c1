local cg = require("cg")
local support = require("support")
local evaluate = support.evaluate

describe("within a run", function()
  it("gives a gradient the value of a variable that its op saw", function()
    local v, x = cg.Variable(2), cg.constant(3)
    local before, write = x * v, v:assign(10)
    local by_control = cg.control_dependencies({ write }, function() return x * v end)
    local by_data = (x + write) * v
    local grads = { cg.gradients(before, x)[1], cg.gradients(by_control, x)[1], cg.gradients(by_data, x)[1] }
    assert.are.same({ 2, 10, 10 }, support.evaluate(grads))
  end)

  it("an op sees the value from before, and a fetched Variable the one from after", function()
    local v = cg.Variable({ 1 })
    local write = v:assign_add({ 10 })
    support.same({ { 11 }, { 2 }, { 1 }, { 11 } }, evaluate({ write, v * 2, cg.identity(v), v }))
  end)

  it("an op sees the writes that it depends on, by data or control", function()
    local v = cg.Variable(1)
    local first = v:assign_add(10)
    local between = cg.control_dependencies({ first }, function() return v * 1 end)
    local second = v:assign_add(100)
    assert.are.same({ 11, 11, 111, 222, 111 }, evaluate({ first, between, second, second + v, v }))
  end)

  it("all writes apply, in order of creation", function()
    local v = cg.Variable(1)
    local late_value = cg.control_dependencies(
      { cg.Variable(0):assign(1) },
      function() return cg.identity(5) end
    )
    local set, add = v:assign(late_value), v:assign_add(2)
    assert.are.same({ 7, 5, 7 }, evaluate({ add, set, v }))
  end)

  it("a swap needs no temporary", function()
    local a, b = cg.Variable({ 1 }), cg.Variable({ 2 })
    support.same({ true, { 2 }, { 1 } }, evaluate({ cg.group(a:assign(b), b:assign(a)), a, b }))
  end)

  it("one initializer sets a chain of dependent variables", function()
    local a = cg.Variable(cg.random_uniform({ 3 }))
    local b = cg.Variable(a * 2)
    local c = cg.Variable(b + a)
    local out = evaluate({ a, b, c })
    support.close({ out[1] * 2, out[1] * 3 }, { out[2], out[3] })
  end)

  it("a variable may change its shape if the assignment says so", function()
    local v, sess = cg.Variable({ 1, 2 }), cg.Session()
    local total = cg.reduce_sum(v * 2)
    sess:run(v.initializer)
    assert.are.equal(6, sess:run(total))
    sess:run(cg.assign(v, { 1, 2, 3 }, { validate_shape = false }))
    assert.are.equal(12, sess:run(total))
    support.raises(
      "ValueError",
      function() v:assign({ 1 }) end,
      "Assign requires shapes of both tensors to match"
    )
  end)
end)
