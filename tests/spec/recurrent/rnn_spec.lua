local cg = require("cg")
local column = require("support.column")
local support = require("support")

local cells = cg.nn.rnn_cell

local function names(variables) return column(column(variables, "op"), "name") end

describe("a recurrent network", function()
  it("carries its state from run to run through feeds, with open batch and time", function()
    local x = cg.placeholder(cg.float32, { cg.None, cg.None, 2 })
    local cell = cells.MultiRNNCell({ cells.LSTMCell(3), cells.GRUCell(2) })
    local first = cell:zero_state(cg.shape(x)[1], cg.float32)
    local outputs, last = cg.nn.dynamic_rnn(cell, x, { initial_state = first })
    assert.are.equal("(?, ?, 2) (?, 3)", ("%s %s"):format(outputs.shape, last[1].c.shape))
    local sess, values = cg.Session(), cg.np.random.normal(0, 1, { 3, 5, 2 })
    sess:run(cg.global_variables_initializer())
    local halfway = sess:run(last, { [x] = values:slice(":", ":2") })
    assert.are.equal(halfway[1][2], halfway[1].h)
    local packed = cg.placeholder(cg.float32, { 1, 2, cg.None, 3 })
    support.same(halfway[1].h, sess:run(packed[1][2], { [packed] = { halfway[1] } }))
    local rest = sess:run(outputs, { [x] = values:slice(":", "2:"), [first] = halfway })
    support.close(sess:run(outputs, { [x] = values }):slice(":", "2:"), rest)
    assert.are.same({ 3, 0, 2 }, sess:run(outputs, { [x] = values:slice(":", ":0") }).shape)
    assert.are.equal("(?, 6)", tostring(cg.concat(last[1], 1).shape))
  end)

  it("takes a user's cell, with a map as its state and several inputs and outputs", function()
    local Counter = cells.RNNCell:extend("Counter")
    function Counter:state_size() return { total = 1, grid = cg.TensorShape({ 2, 2 }) } end
    function Counter:output_size() return { 1, 1 } end
    function Counter:call(inputs, state)
      local total = state.total + inputs[1] * inputs[2] * cg.get_variable("gain", { initializer = 2 })
      return { total, -total }, { total = total, grid = state.grid + 1 }
    end
    local x = cg.constant({ { { 1 }, { 2 }, { 3 } } })
    local looped, state = cg.nn.dynamic_rnn(Counter(), { x, x }, { 2 }, { dtype = cg.float32 })
    local steps = cg.unstack(x, { axis = 1 })
    local unrolled = cg.nn.static_rnn(
      Counter(),
      { { steps[1], steps[1] }, { steps[2], steps[2] } },
      { dtype = cg.float32, scope = "other" }
    )
    assert.are.same({ "rnn/counter/gain", "other/counter/gain" }, names(cg.trainable_variables()))
    support.same(
      {
        { { { -2 }, { -10 }, { 0 } } },
        { total = { { 10 } }, grid = { { { 2, 2 }, { 2, 2 } } } },
        { { 10 } },
        6,
      },
      support.evaluate({
        looped[2],
        state,
        unrolled[2][1],
        cg.gradients(looped[1], cg.trainable_variables()[1])[1],
      })
    )
  end)

  it("drops out with a fed probability, and only the parts of the state that a filter picks", function()
    local keep, x = cg.placeholder(cg.float32, {}), cg.ones({ 50, 1, 1 })
    local cell = cells.LSTMCell(4, { initializer = "ones" })
    local function memory_only(part) return part.c and { true, false } or true end
    local wrapped =
      cells.DropoutWrapper(cell, { state_keep_prob = keep, dropout_state_filter_visitor = memory_only })
    local _, state = cg.nn.dynamic_rnn(wrapped, x, { dtype = cg.float32 })
    local zeros = { cg.nn.zero_fraction(state.c), cg.nn.zero_fraction(state.h) }
    assert.are.same({ 0, 0 }, support.evaluate(zeros, { [keep] = 1 }))
    support.close({ 0.5, 0 }, support.evaluate(zeros, { [keep] = 0.5 }), 0.15)
    assert.are.same({ "rnn/lstm_cell/kernel", "rnn/lstm_cell/bias" }, names(wrapped.trainable_variables))
  end)

  it("takes its inputs by name after the cell, and a cell its state", function()
    local x, cell = cg.ones({ 1, 1, 2 }), cells.ResidualWrapper(cells.DropoutWrapper(cells.GRUCell(2)))
    local step, state = x:slice(":", 0), cell:zero_state(1, cg.float32)
    local outputs = support.evaluate({
      cg.nn.dynamic_rnn(cell, { inputs = x, dtype = cg.float32 }):slice(":", 0),
      cg.nn.static_rnn(cell, { inputs = { step }, dtype = cg.float32 })[1],
      cell({ inputs = step, state = state }),
      cell(step, { state = state }),
      cell.wrapped_cell.wrapped_cell({ inputs = step, state = state }) + 1,
      (cell(step, state)),
    })
    for k = 1, 5 do
      support.close(outputs[6], outputs[k])
    end
  end)

  it("ends with an LSTM's own kind of state, after a plain pair", function()
    local pair = { cg.zeros({ 1, 3 }), cg.zeros({ 1, 3 }) }
    local _, last =
      cg.nn.dynamic_rnn(cells.LSTMCell(3), cg.ones({ 1, 2, 2 }), { initial_state = pair, scope = "paired" })
    assert.are.equal(last[2], last.h)
  end)

  it("takes lengths that were summed as floats, in both directions", function()
    local x, cell = cg.ones({ 2, 2, 1 }), cells.GRUCell(1)
    local options = { sequence_length = cg.constant({ 2, 1 }), dtype = cg.float32 }
    local looped = cg.concat(cg.nn.bidirectional_dynamic_rnn(cell, cell, x, options), 2)
    local unrolled = cg.stack(cg.nn.static_bidirectional_rnn(cell, cell, cg.unstack(x, 2, 1), options), 1)
    local outputs = support.evaluate({ looped, unrolled })
    support.close(outputs[1], outputs[2])
    support.same({ 0, 0 }, outputs[1][2][2])
  end)

  it("says when the state's batch or type is not the inputs', or the steps are a list", function()
    local function refuses(code, inputs, options, ...)
      options.scope = cg.get_default_graph():unique_name("refused")
      support.raises(code, function() cg.nn.dynamic_rnn(cells.GRUCell(3), inputs, options) end, ...)
    end
    local x = cg.ones({ 1, 2, 2 })
    refuses("ValueError", x, { initial_state = cg.zeros({ 4, 3 }) }, "batch of 1", "state for 4")
    refuses("TypeError", x, { dtype = cg.float64 }, "inputs of float32", "state of float64")
    refuses("TypeError", cg.unstack(x, 2, 1), { dtype = cg.float32 }, "static_rnn")
  end)

  it("explains mistakes on the user's line", function()
    local x, float = cg.zeros({ 2, 3, 4 }), { dtype = cg.float32 }
    local Forgetful, Sizeless = cells.RNNCell:extend("Forgetful"), cells.RNNCell:extend("Sizeless")
    Forgetful.state_size, Forgetful.output_size = 4, 4
    function Forgetful:call(inputs) return inputs end
    local function run(cell, inputs, options)
      return function()
        cg.variable_scope(nil, "try", function() cg.nn.dynamic_rnn(cell, inputs, options) end)
      end
    end
    for _, case in ipairs({
      { "ValueError", run(cells.GRUCell(2), x, {}), "dtype = cg.float32" },
      { "TypeError", run(cells.GRUCell, x, float), "call the class" },
      { "ValueError", run(cells.GRUCell(2), cg.zeros({ 2, 3 }), float), "expand_dims" },
      {
        "ValueError",
        run(cells.GRUCell(2), cg.placeholder(cg.float32, { 2, 3, cg.None }), float),
        "needs to know",
      },
      { "TypeError", run(cells.GRUCell(2), cg.zeros({ 2, 3, 4 }, cg.int32), float), "cg.cast" },
      { "ValueError", run(cells.LSTMCell(2), x, { initial_state = cg.zeros({ 2, 2 }) }), "pair { c, h }" },
      { "ValueError", run(cells.GRUCell(2), x, { initial_state = cg.zeros({ 2, 5 }) }), "[batch, 2]" },
      {
        "ValueError",
        run(cells.GRUCell(2), x, { dtype = cg.float32, sequence_length = { 1, 2, 3 } }),
        "each sequence",
      },
      { "ValueError", run(Forgetful(), x, float), "its output and its next state" },
      { "ValueError", run(Sizeless(), x, float), "self.state_size" },
      { "TypeError", function() cg.nn.static_rnn(cells.GRUCell(2), x, float) end, "cg.unstack" },
      {
        "ValueError",
        function() cells.GRUCell(2):zero_state(cg.None, cg.float32) end,
        "cg.shape(inputs)[1]",
      },
      { "ValueError", function() cells.DropoutWrapper(cells.GRUCell(2), 0) end, "(0, 1]" },
    }) do
      support.contains(support.raises(unpack(case)).where, "rnn_spec.lua")
    end
    local lengths = cg.placeholder(cg.int32)
    local outputs = cg.nn.dynamic_rnn(cells.GRUCell(2), x, lengths, float)
    support.raises(
      "InvalidArgumentError",
      function() support.evaluate(outputs, { [lengths] = { 1 } }) end,
      "each sequence"
    )
    support.contains(
      support.run("local c = cg.nn.rnn_cell.GRUCell(2)\ncg.nn.rnn_cell.MultiRNNCell({ c, c })").err,
      "share their weights"
    )
  end)
end)
