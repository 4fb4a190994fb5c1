local Scope = require("cg.cli.repl.scope")
local cg = require("cg")
local complete = require("cg.cli.repl.complete")
local support = require("support")

describe("completion", function()
  local scope
  before_each(function()
    scope = Scope()
    scope:declare("x", cg.placeholder(cg.float32, { 2 }))
  end)

  local function offered(before)
    local candidates, start = complete(before, scope)
    local set = {}
    for _, word in ipairs(candidates) do
      set[word] = word:sub(1, #before - start + 1) == before:sub(start) or nil
    end
    return table.concat(require("cg.core.text").sorted_keys(set), " ")
  end

  it("offers locals, globals and keywords", function()
    scope:declare("rest", 1)
    assert.are.equal("repeat require rest return", offered("f(1, re"))
    assert.are.equal("rest", offered('"a" .. res'))
  end)

  it("offers an object's methods after a colon, and its fields after a dot", function()
    scope:declare(
      "t",
      { list = { cg.train.AdamOptimizer() }, a = cg.array({ 1 }), s = "text", ["a b"] = 1, _own = 1 }
    )
    assert.are.equal("equal eval", offered("x:e"))
    assert.are.equal("device dtype graph name op shape value_index", offered("x."))
    assert.are.equal("as_list", offered("x.shape:as_"))
    assert.are.equal("minimize", offered("y = t.list[1]:mi"))
    assert.are.equal("subtract sum", offered("t.a:su"))
    assert.are.equal("T dtype ndim shape size", offered("t.a."))
    assert.are.equal("upper", offered('t["s"]:up'))
    assert.are.equal("a list s", offered("t."))
    assert.are.equal("_own", offered("t._"))
  end)

  it("offers nothing in a string or a comment, or after a call or an unknown name", function()
    for _, before in ipairs({ "'pri", "[[pri", "1 -- pri", "f().pri", "x:eval().pri", "absent.field." }) do
      assert.are.equal("", offered(before), before)
    end
  end)

  it("calls no function or metamethod, and adds no node", function()
    local graph = scope:get("x").graph
    local calls, nodes = 0, #graph:get_operations()
    local function count() calls = calls + 1 end
    scope:declare("t", setmetatable({ f = count }, { __index = count, __call = count, __name = "Mine" }))
    for _, before in ipairs({
      "t.",
      "t.absent.",
      "t:",
      "t.f().",
      "t().",
      "x[1].",
      "x[1]:",
      "cg.flags.FLAGS.a.",
    }) do
      complete(before, scope)
    end
    assert.are.same({ 0, nodes }, { calls, #graph:get_operations() })
  end)

  it("offers commands and their arguments", function()
    local folder = support.folder()
    cg.gfile.MakeDirs(folder .. "/models")
    cg.no_op("inputs/x")
    support.write(folder .. "/mnist.lua", "")
    support.write(folder .. "/mnist.csv", "")
    assert.are.equal(":graph :help :load :quit :reset :time :vars", offered(":"))
    assert.are.equal("mnist.lua models/", offered(":load " .. folder .. "/m"))
    assert.are.equal("inputs/", offered(":graph i"))
    assert.are.equal("x", offered(":graph inputs/"))
    assert.are.equal("eval", offered(":time x:ev"))
    assert.are.equal("xw_plus_b", offered("?xw"))
    assert.are.equal("xw_plus_b", offered("?cg.nn.xw"))
  end)
end)
