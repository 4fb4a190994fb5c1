local cg = require("cg")
local column = require("support.column")
local support = require("support")

local function names_of(data) return column(data, "tensor_name") end

-- y = log(w * x), and a loop that halves x.
local function model()
  local x, w = cg.placeholder(cg.float32, { cg.None }, "x"), cg.Variable({ 1, 2 }, { name = "w" })
  local y = cg.log(cg.multiply(w, x, "product"), "y")
  local halved = cg.while_loop(
    function(h) return cg.greater(cg.reduce_max(h), 1) end,
    function(h) return cg.multiply(h, 0.5, "half") end,
    { x }
  )
  local sess = cg.debug.WatchedSession(cg.Session())
  sess:run(w.initializer)
  return sess, x, y, halved
end

describe("a WatchedSession", function()
  it("keeps each value of the last run, in order", function()
    local sess, x, y = model()
    support.close({ 0, math.log(6) }, sess:run(y, { [x] = { 1, 3 } }))
    assert.are.same({ "x:0", "w:0", "product:0", "y:0" }, names_of(sess.dump:find()))
    support.same(
      { { 1, 6 }, { 1, 2 }, { 1, 3 } },
      { sess.dump:get("product"), sess.dump:get("w/read:0"), sess.dump:get(x) }
    )
    assert.are.equal(2, sess.dump.run)
    support.raises("KeyError", function() sess.dump:get("while/half") end, "has not been computed")
    support.raises("KeyError", function() sess.dump:get("produkt") end, "did you mean 'product'")
  end)

  it("finds values by a Lua function", function()
    local sess, x, y = model()
    sess:run(y, { [x] = { 0, -3 } })
    assert.are.same({ "y:0" }, names_of(sess.dump:find(cg.debug.has_inf_or_nan)))
    assert.are.same(
      { "x:0", "product:0" },
      names_of(
        sess.dump:find(
          function(_, tensor) return tensor:less(-1):all() or tensor:min() < -2 and tensor:min() > -9 end
        )
      )
    )
    support.raises("TypeError", function()
      sess.dump:find(function(_, tensor) return tensor:less(0) end)
    end, ":any()")
  end)

  it("sees inside loops, and keeps the last 100 values of a tensor", function()
    local sess, x, _, halved = model()
    sess:run(halved, { [x] = { 2 ^ 120 } })
    support.same({ { 1 }, { 2 ^ 99 } }, { sess.dump:get("while/half"), sess.dump:get("while/half", 20) })
    support.raises("KeyError", function() sess.dump:get("while/half", 19) end, "20 to 119")
  end)

  it("calls an action at a breakpoint whose condition holds, and takes its value", function()
    local sess, x, y, halved = model()
    local function is_negative(_, tensor) return tensor:min() < 0 end
    local number = sess:add_breakpoint(
      "product",
      is_negative,
      function(_, tensor) return cg.np.abs(tensor) end
    )
    support.close({ 0, math.log(2) }, sess:run(y, { [x] = { -1, 1 } }))
    sess:remove_breakpoint(number)
    assert.is_true(cg.debug.has_inf_or_nan(nil, sess:run(y, { [x] = { -1, 1 } })))
    sess:add_breakpoint("*/half", { action = function(datum) return datum.number == 1 and 0 or nil end })
    support.same({ 0, 0 }, sess:run(halved, { [x] = { 64, 1 } }))
    assert.are.equal(1, sess.dump:find(function(datum) return datum.is_replaced end)[1].number)
  end)

  it("goes node by node with a breakpoint on all, whose action may run the Session", function()
    local sess, x, y = model()
    local seen = {}
    sess:add_breakpoint(
      "*",
      nil,
      function(datum) table.insert(seen, datum.op.type .. " " .. sess:run("w:0")[2]) end
    )
    sess:run(cg.group(y), { [x] = { 1, 1 } })
    assert.are.same({ "Placeholder 2", "VariableV2 2", "Mul 2", "Log 2", "NoOp 2" }, seen)
  end)

  it("lets no action spoil the run by a wrong value, an error or a write to its Array", function()
    local sess, x, y = model()
    local action = function(_, tensor) tensor[1] = 99 end
    sess:add_breakpoint("w", nil, function(...) return action(...) end)
    support.close({ 0, math.log(2) }, sess:run(y, { [x] = { 1, 1 } }))
    action = function() return { 1, 2, 3 } end
    support.raises(
      "ValueError",
      function() sess:run(y, { [x] = { 1, 1 } }) end,
      "'w:0', which has shape (2,)"
    )
    action = function() error("mine", 0) end
    assert.has_error(function() sess:run(y, { [x] = { 1, 1 } }) end, "mine")
    action = function() end
    support.same({ 1, 2 }, sess:run("w:0"))
  end)

  it("gives the text of the prompt's commands", function()
    local sess, x, y = model()
    sess:run(y, { [x] = { 1, 3 } })
    assert.are.equal("product:0[1]: float32 ()\n6", sess:command("pt product[1]"))
    support.contains(sess:command("ps y"), '"product"), "y")')
    support.raises("ValueError", function() sess:command("run") end, "only at the prompt")
  end)

  it("serves wherever a Session does", function()
    local sess, x, y = model()
    local prefix = cg.train.Saver():save(sess, support.folder() .. "/model")
    cg.trainable_variables()[1]:load({ 5, 5 }, sess)
    cg.train.Saver():restore(sess, prefix)
    cg.with(sess, function() y:eval({ [x] = { 1, 1 } }) end)
    support.same({ 1, 2 }, sess.dump:get("product"))
    support.raises("RuntimeError", function() sess:run(y) end, "closed")
    support.raises(
      "TypeError",
      function() cg.debug.WatchedSession(cg.train.MonitoredSession()) end,
      "LocalCLIDebugHook"
    )
  end)
end)

describe("with one seed, the weights keep their bits", function()
  local function train(wrap, with_summaries)
    cg.reset_default_graph()
    cg.set_random_seed(5)
    local images = cg.data.Dataset
      .range(9)
      :map(function() return cg.random_normal({ 64, 8, 8, 1 }) end)
      :make_one_shot_iterator()
      :get_next()
    local h = cg.layers.batch_normalization(
      cg.layers.conv2d(images, 8, 3, { activation = cg.nn.relu }),
      { training = true }
    )
    local _, state =
      cg.nn.dynamic_rnn(cg.nn.rnn_cell.LSTMCell(32), cg.reshape(h, { 64, 6, 48 }), { dtype = cg.float32 })
    local loss = cg.reduce_mean(cg.square(cg.layers.dense(cg.nn.dropout(state.h, 0.8), 3) - 1))
    local fetches =
      { cg.train.AdamOptimizer(0.01):minimize(loss), cg.get_collection(cg.GraphKeys.UPDATE_OPS) }
    if with_summaries then
      table.insert(fetches, { cg.summary.histogram("h", h), cg.summary.scalar("loss", loss) })
    end
    local plain = cg.Session()
    local sess = wrap and wrap(plain) or plain
    sess:run(cg.global_variables_initializer())
    for step = 1, 4 do
      (step == 3 and plain or sess):run(fetches)
    end
    local bits = {}
    for k, value in ipairs(plain:run(cg.global_variables())) do
      bits[k] = cg.array(value):tobytes()
    end
    return table.concat(bits)
  end

  it("under the debugger, and with summaries", function()
    local expected = train()
    assert.is_true(expected == train(cg.debug.WatchedSession))
    assert.is_true(expected == train(nil, true))
  end)
end)
