-- The values of one run.
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local filters = require("cg.debug.graph.filters")
local naming = require("cg.debug.graph.naming")

local MOST_PER_TENSOR, MOST_BYTES = 100, 2 ^ 30

---One value that a node made, or that was fed.
---@class cg.DebugTensorDatum
---@field tensor_name string Such as "add:0".
---@field node_name string
---@field output_slot integer
---@field op cg.Operation
---@field value any As `sess:run` would give it. Nil for a node without outputs, or once a run's values pass 1 GB.
---@field array? cg.Array The same, but an Array even for a scalar.
---@field number integer How many values the tensor had before in this run, as it has in a loop.
---@field position integer Rises with each value of the run, from 1.

---The values of one run, in the order in which they were made. Of a tensor in a loop, the last 100 are kept.
---@class cg.DebugDump
---@field run integer The number of the run in its Session, from 1.
---@field _graph cg.Graph
---@field _series table<string, { count: integer, [integer]: cg.DebugTensorDatum }> By the tensor's name, then by `number`.
---@field _count integer
---@field _bytes number
---@overload fun(graph: cg.Graph, run: integer): cg.DebugDump
local Dump = class.new("DebugDump")

---@param graph cg.Graph
---@param run integer
function Dump:init(graph, run)
  self.run, self._graph, self._series, self._count, self._bytes = run, graph, {}, 0, 0
end

---@param array? cg.Array
---@return number
local function bytes_of(array) return array and array.size * array.dtype.size or 0 end

---@param datum cg.DebugTensorDatum
---@param array? cg.Array
function Dump:_fill(datum, array)
  self._bytes = self._bytes + bytes_of(array) - bytes_of(datum.array)
  datum.array, datum.value = array, array
  if array and array.ndim == 0 then datum.value = array:totable() end
end

---@param op cg.Operation
---@param slot integer
---@param array? cg.Array
---@return cg.DebugTensorDatum
function Dump:_add(op, slot, array)
  local name = op.name .. ":" .. slot
  local series = self._series[name] or { count = 0 }
  self._count = self._count + 1
  local datum = {
    tensor_name = name,
    node_name = op.name,
    output_slot = slot,
    op = op,
    number = series.count,
    position = self._count,
  }
  if not array then return datum end
  self:_fill(datum, array)
  local dropped = series[series.count - MOST_PER_TENSOR]
  self._bytes = self._bytes - bytes_of(dropped and dropped.array)
  self._series[name], series[series.count], series[series.count - MOST_PER_TENSOR] = series, datum, nil
  series.count = series.count + 1
  return datum
end

---Lets go of a value that has been looked at, if there is no room for it.
---@param datum cg.DebugTensorDatum
function Dump:_trim(datum)
  if self._bytes > MOST_BYTES then self:_fill(datum, nil) end
end

---The values that pass a filter, or all, the earliest first.
---@param filter? cg.Callable Takes a datum and its value as an Array.
---@return cg.DebugTensorDatum[]
function Dump:find(filter)
  local data, found = {}, {}
  for _, series in pairs(self._series) do
    table.move(series, math.max(series.count - MOST_PER_TENSOR, 0), series.count - 1, #data + 1, data)
  end
  table.sort(data, function(a, b) return a.position < b.position end)
  for _, datum in ipairs(data) do
    found[#found + 1] = (not filter or datum.array and filters._verdict(filter(datum, datum.array))) and datum
      or nil
  end
  return found
end

---@param tensor any
---@param number? integer
---@return cg.DebugTensorDatum
function Dump:_datum(tensor, number)
  local name = naming.tensor_name(self._graph, tensor)
  local series = self._series[name]
  if not series then
    errors.raise("KeyError", "'%s' has no value in run %d: it has not been computed", name, self.run)
  end
  local datum = series[number or series.count - 1]
  if not datum then
    local first = math.max(series.count - MOST_PER_TENSOR, 0)
    errors.raise(
      "KeyError",
      "of '%s', the values number %d to %d are there, not %d",
      name,
      first,
      series.count - 1,
      number
    )
  end
  if not datum.array then
    errors.raise("KeyError", "'%s' was not kept, since the run's values pass 1 GB", name)
  end
  return datum
end

---The value that a tensor had, as `sess:run` would give it.
---@param tensor cg.Nest A Tensor, a Variable, or the name of either or of its node.
---@param number? integer Which of its values, from 0; the last if left out.
---@return any
function Dump:get(tensor, number) return self:_datum(tensor, number).value end

return api.publish(Dump)
