-- The nodes of GraphDefs. A function's nodes are repeated under each node that calls it, as CALLER/NODE, or
-- CALLER/ATTRIBUTE/NODE if there are several functions.
local op_facts = require("cg.board.graphs.op_facts")
local text = require("cg.core.text")
local values = require("cg.board.graphs.values")

local M = {}

-- Functions can call themselves, or each other so often that their copies would fill the memory.
local DEEPEST_CALL, MOST_COPIES, LONGEST_CALLER = 12, 30000, 1000

---@class cg.GraphReading
---@field nodes cg.ShownNode[]
---@field functions table<string, table> FunctionDefs.
---@field debug_info? table
---@field calls cg.ShownCall[] Outer ones first.
---@field copies integer

---@class cg.ShownCall
---@field caller cg.ShownNode
---@field caller_name string As the file has it.
---@field def table The FunctionDef.
---@field prefix string
---@field depth integer
---@field first_argument? integer
---@field parameters table<integer, cg.ShownNode> Those that are used.
---@field body cg.ShownNode[]

---@param reading cg.GraphReading
---@param key string
---@return string?
local function source_of(reading, key)
  local info = reading.debug_info
  local frame = info and info.traces[key] and info.traces[key].file_line_cols[1]
  local file = info and frame and info.files[frame.file_index + 1]
  return frame and file and values.shorten(file) .. ":" .. frame.line
end

---@param reading cg.GraphReading
---@param node cg.ShownNode
---@param def table Its NodeDef.
---@param depth integer
local function note_calls(reading, node, def, depth)
  local called = {}
  if reading.functions[def.op] then called[1] = { "", def.op } end
  for _, attribute in ipairs(node.attributes) do
    local key = attribute[1]
    local value = def.attr[key]
    if value.func then table.insert(called, { key, value.func.name }) end
    for k, func in ipairs(value.list and value.list.func or {}) do
      table.insert(called, { key .. "_" .. k - 1, func.name })
    end
  end
  for _, pair in ipairs(called) do
    reading.calls[#reading.calls + 1] = reading.functions[pair[2]]
      and {
        caller = node,
        caller_name = def.name,
        def = reading.functions[pair[2]],
        prefix = node.name .. "/" .. (#called > 1 and pair[1] .. "/" or ""),
        depth = depth + 1,
        first_argument = pair[1] == "" and 1 or op_facts.FIRST_ARGUMENT[def.op],
        parameters = {},
        body = {},
      }
  end
end

---Adds a node without its inputs.
---@param reading cg.GraphReading
---@param def table A NodeDef.
---@param name string
---@param source? string
---@param depth integer
---@return cg.ShownNode
local function add_node(reading, def, name, source, depth)
  local node = { name = name, op = def.op, inputs = {}, shapes = {}, attributes = {}, source = source }
  node.device = def.device ~= "" and def.device or nil
  for _, key in ipairs(text.sorted_keys(def.attr)) do
    local value = def.attr[key]
    if key == "_output_shapes" and value.list then
      for k, shape in ipairs(value.list.shape) do
        node.shapes[k] = values.shape(shape)
      end
    else
      table.insert(node.attributes, { key, values.attribute(value) })
    end
  end
  if not node.shapes[1] and def.op == "Const" and def.attr.value and def.attr.value.tensor then
    node.shapes[1] = values.shape(def.attr.value.tensor.tensor_shape)
  end
  table.insert(reading.nodes, node)
  if next(reading.functions) then note_calls(reading, node, def, depth) end
  return node
end

---@alias cg.TensorFinder fun(name: string): integer?, integer?

---@param node cg.ShownNode
---@param names string[]
---@param find cg.TensorFinder Gives the position of a node, and of its output.
local function connect(node, names, find)
  local changed = op_facts.changed_inputs(node.op)
  for k, name in ipairs(names) do
    local controller = name:match("^%^(.*)")
    local position, output = find(controller or name)
    node.inputs[k] = {
      node = position,
      missing = not position and (controller or name) or nil,
      output = position and output or 0,
      kind = controller and "control" or k <= changed and "reference" or "data",
    }
  end
end

---@param digits string?
---@return integer?
local function small_number(digits) return digits and #digits < 9 and tonumber(digits) or nil end

---A body's nodes tend to repeat the scopes of their caller, which the prefix already has.
---@param caller string
---@param name string
---@return string
local function without_shared_scopes(caller, name)
  local scope, cut = caller .. "/", 0
  for at = 1, math.min(#scope, #name - 1) do
    if scope:byte(at) ~= name:byte(at) then break end
    if name:sub(at, at) == "/" then cut = at end
  end
  return name:sub(cut + 1)
end

---@param reading cg.GraphReading
---@param call cg.ShownCall
---@param index integer
---@return integer position
local function add_parameter(reading, call, index)
  local caller, name = call.caller, call.def.signature.input_arg[index].name
  local node = { name = call.prefix .. name, op = "_Arg", inputs = {}, shapes = {}, source = caller.source }
  node.attributes = { { "function", call.def.signature.name }, { "index", tostring(index - 1) } }
  local given = call.first_argument and caller.inputs[call.first_argument + index - 1]
  if given and (given.kind == "data" or given.kind == "reference") then
    node.inputs[1] = { node = given.node, missing = given.missing, output = given.output, kind = "data" }
    if caller.op:find("While$") then -- a loop may change a variable's shape
      node.shapes[1] = caller.shapes[index]
    elseif given.node then
      node.shapes[1] = reading.nodes[given.node + 1].shapes[given.output + 1]
    end
  end
  call.parameters[index] = node
  table.insert(reading.nodes, node)
  return #reading.nodes - 1
end

---@param reading cg.GraphReading
---@param call cg.ShownCall
local function add_body(reading, call)
  local signature, positions, parameter_indices = call.def.signature, {}, {}
  for k, def in ipairs(call.def.node_def) do
    positions[def.name] = positions[def.name] or #reading.nodes
    local name = call.prefix .. without_shared_scopes(call.caller_name, def.name)
    call.body[k] =
      add_node(reading, def, name, source_of(reading, def.name .. "@" .. signature.name), call.depth)
  end
  for k, parameter in ipairs(signature.input_arg) do
    parameter_indices[parameter.name] = k
  end

  ---@type cg.TensorFinder
  local function find(name)
    if parameter_indices[name] and not positions[name] then
      positions[name] = add_parameter(reading, call, parameter_indices[name])
    end
    if positions[name] then return positions[name], 0 end
    local producer, output, digits = name:match("^([^:]*):([^:]*):(%d+)$")
    local position, within = positions[producer], small_number(digits)
    if not (position and within) then return nil end
    return position, op_facts.output_index(reading.nodes[position + 1].op, output, within) or within
  end

  for k, def in ipairs(call.def.node_def) do
    connect(call.body[k], def.input, find)
  end
  for _, result in ipairs(signature.output_arg) do
    local name = call.def.ret[result.name]
    if name and not parameter_indices[name] then -- what is only passed through would be clutter
      local position, output = find(name)
      call.caller.inputs[#call.caller.inputs + 1] = position
        and { node = position, output = output, kind = "result" }
    end
  end
end

---A node that calls a function changes the variables that the function changes.
---@param reading cg.GraphReading
---@param call cg.ShownCall
local function pass_references_outward(reading, call)
  local is_changed = {}
  for _, node in ipairs(call.body) do
    for _, input in ipairs(node.inputs) do
      if input.kind == "reference" and input.node then is_changed[reading.nodes[input.node + 1]] = true end
    end
  end
  for index, parameter in pairs(call.parameters) do
    if is_changed[parameter] and parameter.inputs[1] then
      parameter.inputs[1].kind = "reference"
      call.caller.inputs[call.first_argument + index - 1].kind = "reference"
    end
  end
end

---@param reading cg.GraphReading
local function add_bodies(reading)
  for _, call in ipairs(reading.calls) do -- the list grows meanwhile
    local size = #call.def.node_def + #call.def.signature.input_arg + #call.def.signature.output_arg
    if call.depth > DEEPEST_CALL or #call.prefix > LONGEST_CALLER then
      call.caller.note = "Its functions are nested too deeply to be shown."
    elseif reading.copies + size > MOST_COPIES then
      call.caller.note = ("Its functions are left out: at most %d nodes of functions are shown."):format(
        MOST_COPIES
      )
    else
      reading.copies = reading.copies + size
      add_body(reading, call)
    end
  end
  for k = #reading.calls, 1, -1 do
    pass_references_outward(reading, reading.calls[k])
  end
end

---@param reading cg.GraphReading
---@param graph table A GraphDef.
---@param prefix string
local function add_graph(reading, graph, prefix)
  reading.debug_info, reading.functions, reading.calls = graph.debug_info, {}, {}
  for _, def in ipairs(graph.library and graph.library["function"] or {}) do
    if def.signature then reading.functions[def.signature.name] = def end
  end
  local nodes, positions = {}, {}
  for k, def in ipairs(graph.node) do
    positions[def.name] = positions[def.name] or #reading.nodes
    nodes[k] = add_node(reading, def, prefix .. def.name, source_of(reading, def.name), 0)
  end

  ---@type cg.TensorFinder
  local function find(name)
    if positions[name] then return positions[name], 0 end
    local producer, digits = name:match("^(.*):(%d+)$")
    return positions[producer], small_number(digits)
  end

  for k, def in ipairs(graph.node) do
    connect(nodes[k], def.input, find)
  end
  add_bodies(reading)
end

---@param graphs table[] GraphDefs. If there are several, each gets a scope.
---@return cg.ShownNode[]
function M.nodes(graphs)
  local reading = { nodes = {}, functions = {}, calls = {}, copies = 0 }
  for k, graph in ipairs(graphs) do
    add_graph(reading, graph, #graphs > 1 and ("graph_%d/"):format(k) or "")
  end
  return reading.nodes
end

return M
