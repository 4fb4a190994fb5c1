-- Copies of a pipeline's nodes, for the iterators that nobody initializes and so nobody feeds.
local Body = require("cg.core.body")
local array = require("cg.core.array")
local build = require("cg.core.build")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")

local M = {}

---@type table<cg.Operation, cg.Array>
local shared_values = setmetatable({}, { __mode = "k" })

---A constant whose copies share its memory, since it may hold a whole data set.
---@param value cg.Array
---@return cg.Tensor
function M.shared_constant(value)
  local own = array.new(value)
  local op = build.node("Const", {}, { dtype = own.dtype, value = own })
  shared_values[op] = own
  return op.outputs[1]
end

---What keeps a node from being copied, and what to do with an initializable iterator instead.
---@param op cg.Operation
---@return string? kind
---@return string? remedy
local function obstacle(op)
  if op.type == "Placeholder" then return "placeholder", "feed it when you run the iterator's initializer" end
  if op.type == "VariableV2" then return "variable", "run the iterator's initializer after the variable's" end
  for _, output in ipairs(op.outputs) do
    if output.dtype == dtypes.resource then return op.type, "run the iterator's initializer" end
  end
end

---The nodes that a tensor needs, in order of creation, with those from outside its body first.
---@param tensor cg.Tensor
---@return cg.Operation[]
local function needed_by(tensor)
  local needed, seen = { tensor.op }, {}
  for _, op in ipairs(needed) do -- the list grows meanwhile
    for _, sources in ipairs({ op.inputs, op.control_inputs }) do
      for _, source in ipairs(sources) do
        local node = source.op or source
        if not seen[node] then table.insert(needed, node) end
        seen[node] = true
      end
    end
  end
  table.sort(needed, function(a, b)
    if a.graph == b.graph then return a._id < b._id end
    return (rawget(a.graph, "depth") or 0) < (rawget(b.graph, "depth") or 0)
  end)
  return needed
end

---Copies a tensor, with all that it needs, into a body. The copies keep their names, by which the errors of a
---run find the originals.
---@param tensor cg.Tensor
---@param body cg.Body
---@param subject string Starts the message for a tensor that cannot be copied.
---@return cg.Tensor
function M.copy_into(tensor, body, subject)
  local copies = {}
  local function copies_of(originals)
    local list = {}
    for k, original in ipairs(originals) do
      list[k] = copies[original]
    end
    return list
  end
  local function add_copy(op)
    local kind, remedy = obstacle(op)
    if kind then
      local format =
        "%s, but the dataset needs the %s '%s' (defined at %s). Use make_initializable_iterator, and %s"
      errors.raise("ValueError", format, subject, kind, op.name, op.defined_at, remedy)
    end
    local value = shared_values[op]
    local attributes = value and { dtype = value.dtype, value = value } or op:_attrs()
    local copy =
      assert(body:_append(op.type, op.name, copies_of(op.inputs), copies_of(op.control_inputs), attributes))
    copies[op], copy._bodies, copy.defined_at = copy, op._bodies, op.defined_at
    for k, output in ipairs(op.outputs) do
      copies[output] = copy.outputs[k]
      copy.outputs[k]:set_shape(output.shape)
    end
  end
  for _, op in ipairs(needed_by(tensor)) do
    if op.outputs[1] and Body.is_stand_in(op.outputs[1]) then
      copies[op.outputs[1]] = copies[op.inputs[1]]
    else
      add_copy(op)
    end
  end
  return copies[tensor]
end

return M
