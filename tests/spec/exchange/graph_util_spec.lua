local cg = require("cg")
local support = require("support")

describe("convert_variables_to_constants", function()
  local freeze = cg.graph_util.convert_variables_to_constants

  local function model()
    local x = cg.placeholder(cg.float32, { cg.None, 4, 2 }, "x")
    local _, state = cg.nn.dynamic_rnn(cg.nn.rnn_cell.GRUCell(3), x, { dtype = cg.float32 })
    local y = cg.identity(state * cg.Variable(2, { name = "scale" }), "y")
    local train, sess = cg.train.AdamOptimizer():minimize(cg.reduce_sum(y)), cg.Session()
    sess:run(cg.global_variables_initializer())
    return sess, { ["x:0"] = cg.np.random.normal(0, 1, { 2, 4, 2 }) }, train
  end

  it("keeps only what the outputs need, with the variables' values", function()
    local sess, feeds, train = model()
    sess:run(train, feeds)
    local frozen = freeze(sess, sess.graph_def, { "y" })
    assert.is_falsy(tostring(frozen):find("Variable") or tostring(frozen):find("gradients"))
    assert.are.equal(2, #frozen.library["function"])
    cg.reset_default_graph()
    cg.import_graph_def(frozen, { name = "" })
    support.same(sess:run("y:0", feeds), cg.Session():run("y:0", feeds))
  end)

  it("spares the variables that it is told to", function()
    local sess = model()
    local function variables(...)
      return select(2, tostring(freeze(sess, sess.graph:as_graph_def(), { "y" }, ...)):gsub("VariableV2", ""))
    end
    assert.are.same({ 4, 1 }, { variables({ "scale:0" }), variables(nil, { "scale" }) })
  end)

  it("refuses an output that is missing, or that changes a variable", function()
    local sess = model()
    support.raises(
      "ValueError",
      function() freeze(sess, sess.graph:as_graph_def(), { "scales" }) end,
      "did you mean 'scale'"
    )
    support.raises(
      "ValueError",
      function() freeze(sess, sess.graph:as_graph_def(), { "Adam" }) end,
      "changes the variable"
    )
  end)
end)

describe("remove_training_nodes", function()
  it("takes out the identities that are neither protected nor waited for", function()
    local awaited = cg.identity(cg.identity(cg.constant(2, { name = "c" })), "awaited")
    cg.identity(
      cg.control_dependencies({ awaited }, function() return cg.negative(cg.identity(awaited)) end),
      "y"
    )
    local def = cg.graph_util.remove_training_nodes(cg.InteractiveSession().graph_def, { "y" })
    cg.get_default_session():close()
    assert.are.same({ 5, "awaited", { "c" } }, { #def.node, def.node[2].name, def.node[2].input })
    cg.reset_default_graph()
    assert.are.equal(-2, support.evaluate(cg.graph_util.import_graph_def(def, nil, { "y:0" })[1]))
    assert.are.same({ cg.train.write_graph, cg.gfile.GFile }, { cg.io.write_graph, cg.io.gfile.GFile })
  end)
end)
