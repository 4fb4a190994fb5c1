local cg = require("cg")
local support = require("support")

describe("cg.custom_gradient", function()
  it("replaces the gradient of several arguments and results", function()
    local swap = cg.custom_gradient(function(a, b)
      return { b * 1, a * 1 }, function(first, second) return second * 10, first * 100 end
    end)
    local a, b = cg.constant(1), cg.constant(2)
    local results = swap(a, b)
    assert.are.same(
      { { 2, 1 }, { 30, 200 } },
      support.evaluate({ results, cg.gradients(2 * results[1] + 3 * results[2], { a, b }) })
    )
    assert.are.same({ 0, 100 }, support.evaluate(cg.gradients(results[1], { a, b })))
  end)

  it("gives the variables that the function uses their gradients", function()
    local w, x = cg.Variable(3), cg.constant(2)
    local scale = cg.custom_gradient(function(input)
      return input * w, function(dy, variables) return { dy * 7 }, { dy * variables[1] * 5 } end
    end)
    assert.are.same({ 7, 15 }, support.evaluate(cg.gradients(scale(x), { x, w })))
  end)

  it("takes `false` for the one argument, beside the variables' gradients", function()
    local w, x = cg.Variable(3), cg.constant(2)
    local scale = cg.custom_gradient(function(input)
      return input * w, function(dy) return false, { dy * 5 } end
    end)
    local grads = cg.gradients(scale(x), { x, w })
    assert.is_false(grads[1])
    assert.are.equal(5, support.evaluate(grads[2]))
  end)

  it("gives its nodes their own line in a branch, and the others that of the call", function()
    local x, own = cg.constant(1), nil
    local function line_of(op) return tonumber(op.defined_at:match("%d+$")) end
    local tripled = cg.custom_gradient(function(a)
      return a * 1,
        function(dy)
          own = { dy * 3, debug.getinfo(1, "l").currentline }
          return own[1]
        end
    end)
    local y = cg.cond(x:greater(0), function() return tripled(cg.sin(x)) end, function() return x end)
    local grad, line = cg.gradients(y, x)[1], debug.getinfo(1, "l").currentline
    assert.are.equal(own[2], line_of(own[1].op))
    assert.are.equal(line, line_of(own[1]:consumers()[1]))
    assert.are.equal(line, line_of(grad.op))
    assert.are.equal(debug.getinfo(1, "l").currentline, line_of(cg.constant(1).op))
  end)

  it("refuses a function that gives no gradient, or too few", function()
    local x = cg.constant(1)
    support.raises("TypeError", function()
      cg.custom_gradient(function(a) return a end)(x)
    end, "and then a function")
    local sum = cg.custom_gradient(function(a, b)
      return a + b, function(dy) return dy end
    end)(x, x)
    support.raises("ValueError", function() cg.gradients(sum, x) end, "2 gradients")
  end)
end)
