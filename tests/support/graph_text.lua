-- Short ways to write the nodes of a GraphDef.
local cg = require("cg")

local M = {}

M.FLOAT, M.BOOL = { type = 1 }, { type = 10 }

-- A node whose attribute T is float32, unless `attr` is given.
function M.node(name, op, input, attr)
  return { name = name, op = op, input = input, attr = attr or { T = M.FLOAT } }
end

function M.const(name, value, dtype)
  local tensor = cg.make_tensor_proto(value, dtype)
  return M.node(name, "Const", {}, { dtype = { type = tensor.dtype }, value = { tensor = tensor } })
end

function M.placeholder(name, dtype) return M.node(name, "Placeholder", {}, { dtype = dtype or M.FLOAT }) end

-- Imports nodes under their own names, and returns a Session.
function M.import(nodes, library)
  cg.import_graph_def(
    cg.GraphDef({ node = nodes, library = library and { ["function"] = library } }),
    { name = "" }
  )
  return cg.Session()
end

-- A FunctionDef from the float "x" to the float `result`.
function M.func(name, nodes, result)
  local signature =
    { name = name, input_arg = { { name = "x", type = 1 } }, output_arg = { { name = "y", type = 1 } } }
  return { signature = signature, node_def = nodes, ret = { y = result } }
end

-- A loop of TensorFlow 1 that doubles `input` while it is below 100. Its result is NAME/Exit.
function M.doubling_loop(nodes, name, input)
  local function add(part, op, inputs, attr)
    table.insert(nodes, M.node(name .. "/" .. part, op, inputs, attr))
  end
  local function own(part) return name .. "/" .. part end
  local frame = { T = M.FLOAT, frame_name = { s = name } }
  table.insert(nodes, M.const(own("limit"), 100))
  add("Exit", "Exit", { own("Switch") })
  add("Enter", "Enter", { input }, frame)
  add(
    "Enter_1",
    "Enter",
    { own("limit") },
    { T = M.FLOAT, frame_name = { s = name }, is_constant = { b = true } }
  )
  add("Merge", "Merge", { own("Enter"), own("NextIteration") })
  add("Less", "Less", { own("Merge"), own("Enter_1") })
  add("LoopCond", "LoopCond", { own("Less") }, {})
  add("Switch", "Switch", { own("Merge"), own("LoopCond") })
  add("add", "Add", { own("Switch:1"), own("Switch:1") })
  add("NextIteration", "NextIteration", { own("add") })
  return nodes
end

return M
