-- What the targets of binary and text graphs share. An input is a GraphDef, or after an "M" a MetaGraphDef.
local cg = require("cg")
local gives_state = require("fuzz.gives_state")
local harness = require("fuzz.harness")
local messages = require("fuzz.messages")
local support = require("support")

local pick = harness.pick

-- A graph with any of these in the name of an op is imported but never run: it could read or write any file.
local TOUCHING_FILES =
  { "File", "Save", "Restore", "Checkpoint", "Reader", "Record", "TextLine", "CSVData", "Cache", "Print" }
local MOST_RUNS = 6

local op_names = {}
for name in support.read("docs/imported-ops.md"):gmatch("%f[%w_][%u_][%w_]+") do
  table.insert(op_names, name)
end
for _, name in ipairs(require("cg.native").op_names()) do
  table.insert(op_names, name)
end

local function parse(input)
  if input:find("^M") then return cg.MetaGraphDef.FromString(input:sub(2)) end
  return cg.GraphDef.FromString(input)
end

local function touches_files(graph)
  local def = graph:as_graph_def()
  local lists = { def.node }
  for _, func in ipairs(def.library and def.library["function"] or {}) do
    table.insert(lists, func.node_def)
  end
  for _, nodes in ipairs(lists) do
    for _, node in ipairs(nodes) do
      for _, word in ipairs(TOUCHING_FILES) do
        if node.op:find(word, 1, true) then return true end
      end
    end
  end
  return false
end

local function feeds_for(operations)
  local feeds = {}
  for _, op in ipairs(operations) do
    local x = op.type == "Placeholder" and op.outputs[1]
    if x and x.dtype.min then
      local shape = type(x.shape.ndims) == "number" and x.shape:as_list() or {}
      for axis, size in ipairs(shape) do
        shape[axis] = size == cg.None and 2 or size
      end
      feeds[x] = cg.np.ones(shape, x.dtype)
    end
  end
  return feeds
end

-- Runs the nodes that give state, and then those that nothing uses.
local function run_graph(graph)
  local operations, is_used, runs = graph:get_operations(), {}, 0
  for _, op in ipairs(operations) do
    for _, input in ipairs(op.inputs) do
      is_used[input.op] = true
    end
  end
  local feeds = feeds_for(operations)
  cg.with(cg.Session({ config = cg.ConfigProto({ operation_timeout_in_ms = 1000 }) }), function(sess)
    for _, op in ipairs(operations) do
      if gives_state(op) then harness.attempt(sess.run, sess, op, feeds) end
    end
    for _, op in ipairs(operations) do
      if not (is_used[op] or gives_state(op)) and runs < MOST_RUNS then
        local output = op.outputs[1]
        runs = runs + 1
        harness.attempt(
          sess.run,
          sess,
          output and output.dtype.as_datatype_enum < 20 and op.outputs or op,
          feeds
        )
      end
    end
  end)
end

local function run(input)
  local def = parse(input)
  if input:find("^M") then
    cg.train.import_meta_graph(def)
  else
    cg.import_graph_def(def, { name = "" })
  end
  if not touches_files(cg.get_default_graph()) then run_graph(cg.get_default_graph()) end
end

local function constant_among(nodes)
  for _ = 1, 10 do
    local node = pick(nodes)
    if node.op == "Const" then return node, node.attr.value.tensor end
  end
end

local FIELDS = { "float_val", "double_val", "int_val", "int_val", "int_val", [9] = "int64_val" }

local EDITS = {
  function(nodes) nodes[#nodes].op = pick(op_names) end,
  function(nodes) messages.change(nodes[#nodes].attr) end,
  function(nodes) messages.change(pick(nodes).attr) end,
  function(nodes) table.insert(pick(nodes).input, pick({ "", "^" }) .. pick(nodes).name) end,
  function(nodes) -- another shape
    local _, tensor = constant_among(nodes)
    local dims = tensor.tensor_shape.dim
    local axis, size = math.random(#dims + 1), pick({ 0, 0, 1, 2, 3, 17, false, false, messages.number() })
    if size then
      dims[axis] = { size = size }
    else
      table.remove(dims, axis)
    end
    tensor.tensor_content = nil
    if FIELDS[tensor.dtype] then tensor[FIELDS[tensor.dtype]] = { tensor[FIELDS[tensor.dtype]][1] or 1 } end
  end,
  function(nodes) -- another element
    local _, tensor = constant_among(nodes)
    local values = tensor[FIELDS[tensor.dtype]]
    tensor.tensor_content, values[math.random(math.max(#values, 1))] = nil, messages.number()
  end,
  function(nodes) -- a size that only the run knows
    local node = constant_among(nodes)
    local attr = { dtype = node.attr.dtype, shape = { shape = { unknown_rank = true } } }
    table.insert(
      nodes,
      1,
      { name = node.name, op = "PlaceholderWithDefault", input = { node.name .. "_" }, attr = attr }
    )
    node.name = node.name .. "_"
  end,
  function(nodes) -- another type throughout
    local from, to = pick({ 1, 3 }), pick({ 1, 2, 3, 4, 5, 6, 7, 9, 10, 19 })
    for _, node in ipairs(nodes) do
      for _, value in pairs(node.attr) do
        if value.type == from then value.type = to end
        if value.tensor and value.tensor.dtype == from then
          local tensor = value.tensor
          tensor.dtype, tensor.tensor_content = to, nil
          if FIELDS[to] then tensor[FIELDS[to]] = tensor[FIELDS[from]] end
        end
      end
    end
  end,
}

-- `write(message)` gives its bytes or its text.
return function(write)
  local function input_of(def) return (def.__name == "MetaGraphDef" and "M" or "") .. write(def) end
  local target = { run = run, asks_for_memory = true }

  function target.seeds()
    local seeds = {}
    for k, def in ipairs(require("fuzz.graph_seeds")) do
      seeds[k] = input_of(def)
    end
    return seeds
  end

  function target.mutate(input)
    local def = parse(input)
    if math.random(3) == 1 then
      messages.change(def)
    else
      pick(EDITS)((def.graph_def or def).node)
    end
    return input_of(def)
  end

  return target
end
