-- Makes nodes. Every op function ends here: plain values become constants of the type that the op's signature
-- and its other inputs call for, and the node joins the graph of its inputs.
local array = require("cg.core.array")
local attrs = require("cg.core.attrs")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local native = require("cg.native")
local new_table = require("table.new")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

local M = {}

local DEEPEST_LIST = 10
local FEW_PARTS = 3 -- most ops have no more inputs, and need not remember any
local LONGEST_LIST = 2 ^ 27 -- LuaJIT's limit

local WHOLE_NUMBER_ADVICE = ". Lua has one kind of number, so a whole number on its own becomes float32: give "
  .. "it a type, as in cg.constant(0, cg.int32) or cg.Variable(0, { dtype = cg.int32 })"

---Whether a value is a Tensor, or stands for one as a Variable does.
---@param value any
---@return boolean
function M.is_tensor(value)
  return type(value) == "table" and getmetatable(value) ~= nil and value._as_tensor ~= nil
end

---@param value any
---@return boolean
function M.is_list(value)
  local metatable = getmetatable(value)
  return type(value) == "table" and (metatable == nil or metatable.__is_list == true)
end

---The last position in a list that may have holes.
---@param list table
---@return integer
function M.length(list)
  local last = table.maxn(list)
  if last > LONGEST_LIST then errors.raise("ValueError", "a table with the key %s is not a list", last) end
  return last
end

---The first part of a nested list that belongs to a graph.
---@param value any
---@param depth integer
---@param searched? table<table, boolean> The inner lists that have none. One table may stand in many places.
---@return any
local function first_in_graph(value, depth, searched)
  if type(value) ~= "table" then return nil end
  if not M.is_list(value) then return value.graph and value or nil end
  if depth > DEEPEST_LIST then
    errors.raise("ValueError", "the lists are nested too deep, or contain themselves")
  end
  for k = 1, M.length(value) do
    local part = value[k]
    if type(part) == "table" and not (searched and searched[part]) then
      searched = searched or k > FEW_PARTS and {} or nil
      local found = first_in_graph(part, depth + 1, searched)
      if found then return found end
      if searched then searched[part] = true end
    end
  end
end

---The graph that an op of these values joins: that of their first Tensor, or else the default graph.
---@param values any
---@return cg.Graph
function M.graph_of(values)
  local member = first_in_graph(values, 0)
  return member and member.graph:_active() or graphs.get_default_graph()
end

---The type of the first Tensor in a nested list, or else of the first Array at its top.
---@param values any
---@return cg.DType?
function M.dtype_of(values)
  local member = first_in_graph(values, 0)
  if member then return member.dtype end
  if not M.is_list(values) then return array.is(values) and values.dtype or nil end
  for _, value in ipairs(values) do
    if array.is(value) then return value.dtype end
  end
end

---@param graph cg.Graph
---@param op_type string
---@param name string
---@param inputs cg.Tensor[]
---@param attributes? table<string, any>
---@return cg.Operation
local function add(graph, op_type, name, inputs, attributes)
  local op, code, message = graph:_add(op_type, name, inputs, attributes)
  local whole_inputs, floats = 0, 0
  for _, input in ipairs(inputs) do
    whole_inputs = whole_inputs + (input._from_whole_numbers and 1 or 0)
    floats = floats + (input.dtype.is_floating and 1 or 0)
  end
  if op then
    local output = whole_inputs > 0 and whole_inputs == floats and op.outputs[1]
    if output and output.dtype == dtypes.float32 then output._from_whole_numbers = true end
    return op
  end
  assert(code and message)
  local advice = code == "TypeError" and whole_inputs > 0 and message:find("int%d") and WHOLE_NUMBER_ADVICE
    or ""
  local err = errors.new(code, ("%s '%s': %s%s"):format(op_type, name, message, advice))
  err.node, err.defined_at = name, err.where
  error(err, 0)
end

---@param value any
---@return boolean
local function starts_with_whole_number(value)
  while M.is_list(value) do
    value = value[1]
  end
  return type(value) == "number" and value % 1 == 0
end

---@param graph cg.Graph
---@param value any
---@param dtype? cg.DType
---@param name string The node's full name.
---@return cg.Tensor
local function constant(graph, value, dtype, name)
  if class.is(value, "TensorShape") then
    value, dtype = tensor_shape.to_known_dims(value, "a shape that becomes a tensor"), dtype or dtypes.int32
  end
  if type(value) == "table" and not M.is_list(value) and getmetatable(value) then
    errors.raise(
      "TypeError",
      "'%s' must be a Tensor, Array, number or list, not %s",
      name,
      text.describe(value)
    )
  end
  local values, code, message = native.array(value, dtype and dtype.as_datatype_enum)
  if not values then errors.raise(code, "'%s': %s", name, message) end
  local tensor = add(graph, "Const", name, {}, { dtype = values.dtype, value = values }).outputs[1]
  tensor._from_whole_numbers = (not dtype or nil) and starts_with_whole_number(value)
  return tensor
end

---@param graph cg.Graph
---@param value any A plain value, or a list that holds Tensors.
---@param dtype? cg.DType The type for plain values; Tensors keep theirs.
---@param name string The full name of its node.
---@return cg.Tensor
local function convert(graph, value, dtype, name)
  local member = M.is_list(value) and first_in_graph(value, 0)
  if not member then return constant(graph, value, dtype, name) end
  local parts = {}
  for k = 1, M.length(value) do
    parts[k] = M.is_tensor(value[k]) and value[k]:_as_tensor()
      or convert(graph, value[k], member.dtype, graph._names:unique(name .. "/" .. k - 1))
  end
  return add(graph, "Pack", name, parts).outputs[1]
end

---The value as a Tensor, of the type `dtype` if it is a plain value. A Tensor of another type is left as it is.
---@param value cg.TensorLike
---@param dtype? cg.DType
---@param name? string
---@return cg.Tensor
function M.tensor(value, dtype, name)
  if M.is_tensor(value) then return value:_as_tensor() end
  local graph = M.graph_of(value)
  local default_name = first_in_graph(value, 0) and "packed" or "Const"
  return convert(graph, value, dtype, graph._names:resolve(name or default_name))
end

---The value as a Tensor, of the type `dtype` only if it has none of its own, as an Array has.
---@param value cg.TensorLike
---@param dtype? cg.DType
---@param name? string
---@return cg.Tensor
function M.tensor_defaulting_to(value, dtype, name)
  return M.tensor(value, not M.dtype_of(value) and dtype or nil, name)
end

---The end of a message about a Tensor of the wrong type.
---@param tensor cg.Tensor
---@return string
function M.type_advice(tensor)
  return tensor._from_whole_numbers and WHOLE_NUMBER_ADVICE or "; convert it with cg.cast"
end

---The value as a Tensor that must be of the type `dtype`.
---@param value cg.TensorLike
---@param dtype? cg.DType
---@param name? string
---@return cg.Tensor
function M.typed_tensor(value, dtype, name)
  local tensor = M.tensor(value, dtype, name)
  if dtype and tensor.dtype ~= dtype then
    errors.raise(
      "TypeError",
      "%s is needed for '%s', but %s was given%s",
      dtype.name,
      name or "value",
      tostring(tensor),
      M.type_advice(tensor)
    )
  end
  return tensor
end

---The value as a Tensor of indices or sizes: int32, unless it is an integer Array or a Tensor.
---@param value cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.indices(value, name)
  local is_typed = array.is(value) and value.dtype == dtypes.int64
  return M.tensor(value, is_typed and dtypes.int64 or dtypes.int32, name)
end

---A shape argument in a form that `node` converts: cg.None and holes become -1, and a number a list of one.
---@param shape any
---@return any
function M.sizes(shape)
  if type(shape) == "number" then return { shape } end
  if class.is(shape, "TensorShape") then return tensor_shape.entries(shape:as_list()) end
  return M.is_list(shape) and tensor_shape.entries(shape) or shape
end

---The type that a type attribute takes from the given attributes, or the Tensors, or the Arrays.
---@param signature cg.OpSignature
---@param attr string
---@param inputs any[]
---@param attributes? table<string, any>
---@return cg.DType?
local function bound_type(signature, attr, inputs, attributes)
  if attributes and attributes[attr] then return attributes[attr] end
  local from_array
  for k, input in ipairs(signature.inputs) do
    if input.type_attr == attr then
      local member = first_in_graph(inputs[k], 0)
      if member and member.dtype then return member.dtype end
      local dtype = M.dtype_of(inputs[k])
      local wants_index = input.usual_dtype and dtypes._by_number[input.usual_dtype].is_integer
      if not wants_index or dtype == dtypes.int64 or dtype == dtypes.int32 then
        from_array = from_array or dtype
      end
    end
  end
  return from_array
end

---Adds a node.
---@param op_type string
---@param inputs any[] One for each input of the op's signature; a list where that takes a list.
---@param attributes? table<string, any>
---@param name? string The op's type if left out.
---@return cg.Operation
function M.node(op_type, inputs, attributes, name)
  local signature, graph = attrs.signature(op_type), M.graph_of(inputs)
  graph:_check_not_finalized()
  local full_name, tensors = graph._names:resolve(name or op_type), new_table(#signature.inputs, 0)
  local guesses -- by type attribute: the first plain value's Tensor, where nothing else gave a type
  for k, input in ipairs(signature.inputs) do
    local values, attr = inputs[k], input.type_attr
    if input.is_list and not M.is_list(values) then
      errors.raise(
        "TypeError",
        "%s: '%s' must be a list of tensors, not %s",
        op_type,
        input.name,
        text.describe(values)
      )
    end
    local dtype
    for position = 1, input.is_list and M.length(values) or 1 do
      local value = values
      if input.is_list then value = values[position] end
      if input.is_ref and class.is(value, "Variable") then value = value:_as_element() end
      local tensor
      if M.is_tensor(value) then
        tensor = value:_as_tensor()
      else
        local label = input.is_list and input.name .. "_" .. position - 1 or input.name
        if value == nil then
          errors.raise("TypeError", "%s '%s': input '%s' is nil", op_type, full_name, label)
        end
        local guess = guesses and guesses[attr]
        dtype = dtype
          or guess and guess.dtype
          or attr and bound_type(signature, attr, inputs, attributes)
          or dtypes._by_number[input.dtype or input.usual_dtype]
        tensor = convert(graph, value, dtype, graph._names:unique(full_name .. "/" .. label))
        if attr and not dtype then
          guesses = guesses or {}
          guesses[attr] = tensor
        elseif guess and guess._from_whole_numbers and starts_with_whole_number(value) then
          tensor._from_whole_numbers = true
        end
      end
      tensors[#tensors + 1] = tensor
    end
  end
  return add(graph, op_type, full_name, tensors, attributes)
end

---Adds a node, as `node` does, and returns its first output.
---@param op_type string
---@param inputs any[]
---@param attributes? table<string, any>
---@param name? string
---@return cg.Tensor
function M.op(op_type, inputs, attributes, name) return M.node(op_type, inputs, attributes, name).outputs[1] end

---Adds a node like `op`, with other inputs.
---@param op cg.Operation
---@param inputs cg.Tensor[]
---@param name string
---@return cg.Operation
function M.copy(op, inputs, name)
  local graph = M.graph_of(inputs)
  local copy =
    add(graph, op._foreign and "Foreign" or op.type, graph._names:resolve(name), inputs, op:_attrs())
  copy.type, copy._foreign, copy._bodies, copy._derivative = op.type, op._foreign, op._bodies, op._derivative
  return copy
end

---For a function made of several ops: calls `body(scope)` in a name scope, with the graph of `values` as the
---default. Passing `scope` as the name of the last op gives that op the name of the whole.
---@param name string
---@param values any
---@param body fun(scope: string): ...
---@return any ...
function M.scope(name, values, body)
  local graph = M.graph_of(values)
  return graph:as_default(function() return graph:name_scope(name, body) end)
end

return M
