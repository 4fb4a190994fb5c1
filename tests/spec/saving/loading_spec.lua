local cg = require("cg")
local checkpoints = require("support.checkpoints")
local support = require("support")

local initialized, named, train = checkpoints.initialized, checkpoints.named, cg.train

describe("Variable:load", function()
  it("adds no node, and copies the value", function()
    local v, value = named("v", cg.zeros({ 1000 })), cg.np.ones({ 1000 })
    local total, sess = cg.reduce_sum(v), cg.Session()
    sess.graph:finalize()
    v:load(value, sess)
    value[1] = 50
    assert.are.equal(1000, sess:run(total))
  end)

  it("does not depend on the initial value", function()
    local shared = cg.placeholder(cg.float32, { 2 })
    local a, b = named("a", shared), cg.Variable(shared, { validate_shape = false })
    cg.with(cg.Session(), function(sess)
      a:load({ 1, 2 })
      b:load({ 3, 4, 5 })
      support.same({ { 1, 2 }, { 3, 4, 5 } }, sess:run({ a, b }))
    end)
  end)

  it("refuses another shape, a fraction for an integer, and a Tensor", function()
    local v = named("v", { 1, 2 }, cg.int32)
    local sess = initialized()
    support.raises("ValueError", function() v:load({ 1, 2, 3 }, sess) end, "'v'", "(2,)", "(3,)")
    support.raises("TypeError", function() v:load({ 1, 2.5 }, sess) end, "'v'", "2.5")
    support.raises("TypeError", function() v:load(v + 1, sess) end, "sess:run")
    support.same({ 1, 2 }, sess:run(v))
  end)
end)

describe("init_from_checkpoint", function()
  local function stored() return named("old/w", { 1, 2 }), named("old/b", 3), named("top", 4) end

  it("initializes variables by scope, by name and by Variable", function()
    local variables =
      { named("new/w", { 0, 0 }), named("new/b", 0), named("x", 0), named("y", 0), named("z", 9) }
    local map = { ["old/"] = "new/", top = "x", ["old/b"] = variables[4] }
    train.init_from_checkpoint(checkpoints.of(stored), map)
    support.same({ { 1, 2 }, 3, 4, 3, 9 }, initialized():run(variables))
  end)

  it("maps the root to the root, and finds a mismatch at once", function()
    local prefix, top = checkpoints.of(stored), named("top", 0)
    train.init_from_checkpoint(prefix, { ["/"] = "/" })
    assert.are.equal(4, initialized():run(top))
    local function mapping(map)
      return function() train.init_from_checkpoint(prefix, map) end
    end
    support.raises("InvalidArgumentError", mapping({ ["old/w"] = top }), "rhs shape= [2]")
    support.raises("NotFoundError", mapping({ bottom = top }), "Key bottom", "old/w")
    support.raises("ValueError", mapping({ top = "tpo" }), "'tpo' names no variable")
  end)
end)
