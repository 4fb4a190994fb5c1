-- Small graphs that need no feeds: one for each op in tests/ops and tests/support/single_nodes.lua, and some that
-- have control flow, functions and collections.
local cg = require("cg")
local g = require("support.graph_text")
local gives_state = require("fuzz.gives_state")
local op_cases = require("support.op_cases")
local single_nodes = require("support.single_nodes")
local support = require("support")

local function is_plain(tensor)
  local op_type = tensor.op.type
  local is_flow = op_type:find("^TensorArray") and tensor.shape.ndims == 0
  return tensor.dtype.as_datatype_enum < 20 and op_type ~= "VariableV2" and not is_flow
end

local function constant(name, value, dtype)
  local array = cg.array(value, dtype)
  local node = g.const(name, array)
  local field = ({ int32 = "int_val", int64 = "int64_val", float32 = "float_val" })[dtype.name]
  if field and array.size <= 16 then -- as a list, whose numbers can be changed one by one
    local tensor = node.attr.value.tensor
    tensor.tensor_content, tensor[field] = nil, array:reshape({ -1 }):totable()
  end
  return node
end

-- The nodes that `op` needs, with constants in the place of its plain inputs.
local function cut_out(op, defs, value_of, nodes, seen)
  if seen[op] then return nodes end
  seen[op] = true
  local def = defs[op.name]
  local node = { name = def.name, op = def.op, input = {}, attr = def.attr }
  for k, input in ipairs(op.inputs) do
    node.input[k] = is_plain(input) and op.name .. "/in" .. k or def.input[k]
    if is_plain(input) then
      table.insert(nodes, constant(node.input[k], value_of(input), input.dtype))
    else
      cut_out(input.op, defs, value_of, nodes, seen)
    end
  end
  table.insert(nodes, node)
  for _, output in ipairs(op.outputs) do
    for _, user in ipairs(is_plain(output) and {} or output:consumers()) do
      if gives_state(user) then
        cut_out(user, defs, value_of, nodes, seen)
        break
      end
    end
  end
  return nodes
end

local function add_op_rows(graphs)
  local has_seed = { Const = true, Placeholder = true, VariableV2 = true }
  for _, row in ipairs(op_cases.rows) do
    local case = op_cases.build({ row[1], row[2], stateful = row.stateful }, "small", cg.float32)
    local sess, whole, defs
    for _, op in ipairs(case.graph:get_operations()) do
      if not has_seed[op.type] then
        if not sess then
          sess, whole, defs = op_cases.session(case, true), case.graph:as_graph_def(), {}
          for _, def in ipairs(whole.node) do
            defs[def.name] = def
          end
        end
        local succeeded, nodes = pcall(
          cut_out,
          op,
          defs,
          function(x) return sess:run(x, case.feeds) end,
          {},
          {}
        )
        has_seed[op.type] = succeeded
        if succeeded then
          table.insert(
            graphs,
            cg.GraphDef({ node = nodes, library = whole.library, versions = whole.versions })
          )
        end
      end
    end
  end
end

local function add_translated(graphs)
  local import, has_seed = single_nodes.import, {}
  function single_nodes.import(op, inputs, attributes, producer)
    pcall(function()
      local fields = {}
      for name, value in pairs(attributes or {}) do
        table.insert(fields, ('attr { key: "%s" value { %s } }'):format(name, value))
      end
      table.sort(fields)
      local node = cg.NodeDef.FromString(('name: "it" op: "%s" %s'):format(op, table.concat(fields, " ")))
      local nodes = { node }
      for k, value in ipairs(has_seed[op] and {} or support.evaluate(inputs)) do
        node.input[k], nodes[k + 1] = "in" .. k, constant("in" .. k, value, inputs[k].dtype)
      end
      if not has_seed[op] then table.insert(graphs, cg.GraphDef(nodes)) end
      has_seed[op] = true
    end)
    return import(op, inputs, attributes, producer)
  end
  for _, name in ipairs(require("cg.core.text").sorted_keys(single_nodes.cases)) do
    cg.Graph():as_default(single_nodes.cases[name])
  end
  single_nodes.import = import
end

local function add_wholes(graphs)
  local branch = g.doubling_loop({ g.const("one", 1), g.const("p", true) }, "loop", "s:1")
  table.insert(branch, g.node("s", "Switch", { "one", "p" }))
  table.insert(branch, g.node("merged", "Merge", { "s", "loop/Exit" }))
  table.insert(graphs, cg.GraphDef(branch))
  table.insert(graphs, cg.GraphDef(g.doubling_loop({ g.const("one", 1) }, "loop", "one")))
  local library = { ["function"] = { g.func("f", { g.node("a", "Neg", { "x" }) }, "a:y:0") } }
  table.insert(
    graphs,
    cg.GraphDef({ node = { g.placeholder("x"), g.node("y", "f", { "x" }, {}) }, library = library })
  )
  cg.Graph():as_default(function()
    local queue = cg.FIFOQueue(2, { cg.float32 })
    cg.train.add_queue_runner(cg.train.QueueRunner(queue, { queue:enqueue({ cg.Variable(1) }) }))
    cg.add_to_collection("numbers", 3)
    table.insert(graphs, cg.train.export_meta_graph())
  end)
end

local graphs = {}
support.quietly(function()
  add_wholes(graphs)
  add_op_rows(graphs)
  add_translated(graphs)
end)
return graphs
