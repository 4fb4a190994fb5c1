-- The commands that show nodes.
local errors = require("cg.core.errors")
local naming = require("cg.debug.graph.naming")
local show = require("cg.console.show")
local sources = require("cg.core.sources")
local statistics = require("cg.debug.graph.statistics")
local text = require("cg.core.text")

local M = {}

---@param graph cg.Graph
---@param words table
---@return cg.Operation
local function named(graph, words)
  if not words[1] then errors.raise("ValueError", "name a node") end
  return (naming.node(graph, words[1]))
end

---Where a node comes from, in a few words.
---@param op cg.Operation
---@return string
function M.origin(op)
  local forward = op._gradient_of
  local place = (forward or op).defined_at or "the library"
  return forward and ("the gradient of %s, from %s"):format(forward:_label(), place) or "from " .. place
end

---@param tensor cg.Tensor
---@param dump? cg.DebugDump
---@return string
local function described(tensor, dump)
  local series = dump and dump._series[naming.running_node(tensor.op).name .. ":" .. tensor.value_index]
  local array = series and series[series.count - 1].array
  local form = array and statistics.form(array) .. "  " .. statistics.brief(array)
    or tensor.dtype.name .. " " .. tostring(tensor.shape)
  return ("%s  %s  %s"):format(tensor.name, tensor.op.type, form)
end

---The nodes that take an output of a node, or wait for it. The users of a variable's `read` count as the variable's.
---@param op cg.Operation
---@param with_controls? boolean
---@return cg.Operation[]
local function users_of(op, with_controls)
  local users = {}
  for _, other in ipairs(op.graph._operations) do
    local is_user = false
    for _, input in ipairs(other.inputs) do
      is_user = is_user or input.op == op or naming.running_node(input.op) == op
    end
    for _, control in ipairs(with_controls and other.control_inputs or {}) do
      is_user = is_user or control == op
    end
    users[#users + 1] = is_user and not other._is_read and other or nil
  end
  return users
end

---@param lines string[]
---@param title string
---@param items any[]
---@param describe fun(item: any): string
local function add_section(lines, title, items, describe)
  for k, item in ipairs(items) do
    table.insert(lines, ("  %-10s %s"):format(k == 1 and title or "", describe(item)))
  end
end

---@param op cg.Operation
---@return string
local function label(op) return op:_label() end

---@param graph cg.Graph
---@param dump? cg.DebugDump
---@param words table
---@return string[]
function M.info(graph, dump, words)
  local op = named(graph, words)
  local lines = { op:_label() .. ", " .. M.origin(op) }
  local function with_value(tensor) return described(tensor, dump) end
  add_section(lines, "inputs", op.inputs, with_value)
  add_section(lines, "waits for", op.control_inputs, label)
  add_section(lines, "outputs", op.outputs, with_value)
  add_section(lines, "used by", users_of(op, true), label)
  local attributes = words.a and not op._foreign and op:_attrs() or {}
  add_section(lines, "attributes", text.sorted_keys(attributes), function(name)
    local value = attributes[name]
    return name
      .. " = "
      .. (
        type(value) == "userdata" and not op:_signature().attrs[name]:find("tensor") and "a function"
        or show(value):gsub("%s+", " ")
      )
  end)
  if words.t then M.add_listing(lines, op, 2) end
  return lines
end

---@param op cg.Operation
---@param with_controls? boolean
---@return (cg.Tensor|cg.Operation)[]
local function inputs_of(op, with_controls)
  local inputs = table.move(op.inputs, 1, op._is_read and 0 or #op.inputs, 1, {})
  return table.move(op.control_inputs, 1, with_controls and #op.control_inputs or 0, #inputs + 1, inputs)
end

---The inputs or the users of a node, as a tree.
---@param graph cg.Graph
---@param dump? cg.DebugDump
---@param words table
---@param is_inputs boolean
---@return string[]
function M.tree(graph, dump, words, is_inputs)
  local DEEPEST = 100
  local root, is_shown = named(graph, words), {}
  local lines, depth = { root:_label() }, math.min(words.d or words.r and DEEPEST or 1, DEEPEST)
  local function add(op, level)
    for _, next_one in ipairs((is_inputs and inputs_of or users_of)(op, words.c)) do
      local next_op = next_one.op or next_one
      local tensor = next_one.op and next_one or not is_inputs and next_op.outputs[1] ---@type any
      local note = is_shown[next_op] and "  (see above)" or ""
      table.insert(
        lines,
        ("  "):rep(level) .. (tensor and described(tensor, dump) or next_op:_label()) .. note
      )
      if level < depth and not is_shown[next_op] then
        is_shown[next_op] = true
        add(next_op, level + 1)
      end
    end
  end
  add(root, 1)
  if not lines[2] then lines[1] = lines[1] .. (is_inputs and " has no inputs" or " has no users") end
  return lines
end

---Adds the line that made a node; for a gradient, that of the forward op.
---@param lines string[]
---@param op cg.Operation
---@param around integer How many lines to add on each side.
function M.add_listing(lines, op, around)
  local path, digits = ((op._gradient_of or op).defined_at or ""):match("^(.*):(%d+)$")
  local listed, number = path and sources.lines(path) or {}, tonumber(digits) or 0
  for at = math.max(number - around, 1), math.min(number + around, #listed) do
    table.insert(
      lines,
      (("%s%5d | %s"):format(at == number and ">" or " ", at, listed[at]:gsub("%c", " ")):gsub("%s+$", ""))
    )
  end
end

---@param graph cg.Graph
---@param words table
---@return string[]
function M.source(graph, words)
  local op = named(graph, words)
  local lines = { op:_label() .. ", " .. M.origin(op) }
  M.add_listing(lines, op, 2)
  return lines
end

return M
