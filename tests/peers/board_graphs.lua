-- Writes graphs of about 7,000 nodes, each as a run. Usage: cglua board_graphs.lua FOLDER
local cg = require("cg")

local NODES = 7000

-- Without digits, so that no series is stacked.
local function name(number)
  return (tostring(number):gsub("%d", function(digit) return string.char(97 + digit) end))
end

local GRAPHS = {}

function GRAPHS.unrolled_lstm_with_gradients()
  local steps = cg.unstack(cg.placeholder(cg.float32, { cg.None, 64, 4 }), { axis = 1 })
  local outputs = cg.nn.static_rnn(cg.nn.rnn_cell.BasicLSTMCell(16), steps, { dtype = cg.float32 })
  cg.train.AdamOptimizer():minimize(cg.reduce_mean(outputs[#outputs]))
  cg.global_variables_initializer()
end

function GRAPHS.chain_without_scopes()
  local x = cg.placeholder(cg.float32, { 8 })
  for k = 2, NODES do
    x = cg.tanh(x, name(k))
  end
end

function GRAPHS.tangle_without_scopes()
  math.randomseed(1)
  local nodes = { cg.placeholder(cg.float32, { 8 }) }
  for k = 1, NODES - 1 do
    nodes[k + 1] = cg.add(nodes[math.random(k)], nodes[math.random(math.max(1, k - 200), k)], name(k))
  end
end

for run, build in pairs(GRAPHS) do
  cg.reset_default_graph()
  build()
  cg.summary.FileWriter(arg[1] .. "/" .. run, cg.get_default_graph()):close()
  print(run, #cg.get_default_graph():get_operations())
end
