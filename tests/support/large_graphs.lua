-- Graphs that grow in different ways, for the specs and the benchmark. Each shape makes a loss from `count` parts.
local cg = require("cg")

local M = {}

local WIDTH = 4

local function weight() return cg.Variable(cg.fill({ WIDTH }, 0.5)) end

-- `nodes` is about how many a part adds, with its gradient and training step.
M.shapes = {
  chain = {
    nodes = 8,
    loss = function(x, count)
      local w = weight()
      x = cg.reduce_mean(x, 0)
      for _ = 1, count do
        x = cg.tanh(x * w)
      end
      return x
    end,
  },
  sum = {
    nodes = 7,
    loss = function(x, count)
      local y, terms = cg.reduce_mean(x, 0) * weight(), {}
      for k = 1, count do
        terms[k] = cg.square(y - k / count)
      end
      return cg.add_n(terms) / count
    end,
  },
  variables = {
    nodes = 23,
    loss = function(x, count)
      x = cg.reduce_mean(x, 0)
      for _ = 1, count do
        x = x + weight()
      end
      return x / count
    end,
  },
  layers = {
    nodes = 70,
    loss = function(x, count)
      for _ = 1, count do
        x = cg.variable_scope(nil, "block", function()
          return cg.name_scope("inner", function() return x + cg.layers.dense(x, WIDTH, cg.tanh) end)
        end)
      end
      return x
    end,
  },
  rnn = {
    nodes = 112,
    loss = function(x, count)
      local inputs = {}
      for k = 1, count do
        inputs[k] = x
      end
      return cg.nn.static_rnn(cg.nn.rnn_cell.BasicLSTMCell(WIDTH), inputs, { dtype = cg.float32 })[count]
    end,
  },
}

M.NAMES = { "chain", "sum", "variables", "layers", "rnn" }

-- Builds and differentiates a graph of about this many nodes in the default graph, and takes one step of Adam.
-- Returns the loss before the step, and the Session. `done(phase)` is called after each phase.
function M.train_once(name, nodes, done)
  done = done or function() end
  local shape, x = M.shapes[name], cg.placeholder(cg.float32, { cg.None, WIDTH })
  local loss = cg.reduce_mean(shape.loss(x, math.ceil(nodes / shape.nodes)))
  done("build")
  local train = cg.train.AdamOptimizer():minimize(loss)
  done("differentiate")
  local sess = cg.Session()
  sess:run(cg.global_variables_initializer())
  local value = sess:run({ loss, train }, { [x] = cg.np.ones({ 2, WIDTH }, cg.float32) })[1]
  done("run")
  return value, sess
end

return M
