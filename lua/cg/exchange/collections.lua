-- Collections, in the form that a MetaGraphDef holds.
local class = require("cg.core.class")
local log = require("cg.core.log")
local native = require("cg.native")
local scoping = require("cg.exchange.scoping")
local text = require("cg.core.text")

local M = {}

---The collections that hold serialized messages. Any other holds names, numbers or strings.
---@type table<string, string>
M.MESSAGES = { savers = "SaverDef", queue_runners = "QueueRunnerDef" }
for key in
  ([[variables trainable_variables local_variables model_variables moving_average_variables global_step
     metric_variables]]):gmatch("%S+")
do
  M.MESSAGES[key] = "VariableDef"
end

---The codes of errors, by the number that files give them.
---@type string[]
M.ERROR_CODES = {}
for name in
  ([[Cancelled Unknown InvalidArgument DeadlineExceeded NotFound AlreadyExists PermissionDenied ResourceExhausted
     FailedPrecondition Aborted OutOfRange Unimplemented Internal Unavailable DataLoss Unauthenticated]]):gmatch(
    "%S+"
  )
do
  table.insert(M.ERROR_CODES, name .. "Error")
end

---By the name of a message: the class that it stands for, and what makes its fields.
---@type table<string, { class: string, describe: fun(item: any, rename: fun(name: string): string): table }>
local WRITERS = {
  VariableDef = {
    class = "Variable",
    describe = function(variable, rename)
      return {
        variable_name = rename(variable.name),
        initializer_name = variable.initializer and rename(variable.initializer.name),
        snapshot_name = rename(variable._read.name),
        initial_value_name = variable.initial_value and rename(variable.initial_value.name),
        trainable = variable.trainable,
        save_slice_info_def = variable._slice,
      }
    end,
  },
  SaverDef = {
    class = "Saver",
    describe = function(saver, rename) return scoping.saver_def(saver:as_saver_def(), rename) end,
  },
  QueueRunnerDef = {
    class = "QueueRunner",
    describe = function(runner, rename)
      local enqueue_ops, codes = {}, {}
      for k, op in ipairs(runner.enqueue_ops) do
        enqueue_ops[k] = rename(op.name)
      end
      for _, given in ipairs(runner._end_codes or { "OutOfRangeError" }) do
        for number, code in ipairs(M.ERROR_CODES) do
          codes[#codes + 1] = code == given and number or nil
        end
      end
      return {
        queue_name = rename(runner.name),
        enqueue_op_name = enqueue_ops,
        close_op_name = rename(runner.close_op.name),
        cancel_op_name = rename(runner.cancel_op.name),
        queue_closed_exception_types = codes,
      }
    end,
  },
}

---The list of a CollectionDef that takes an item.
---@param item any
---@param graph cg.Graph
---@return string?
local function list_for(item, graph)
  if type(item) == "string" then return "bytes_list" end
  if type(item) == "number" then
    return item % 1 == 0 and math.abs(item) < 2 ^ 63 and "int64_list" or "float_list"
  end
  local is_node = class.is(item, "Tensor") or class.is(item, "Operation") or class.is(item, "Variable")
  return is_node and item.graph == graph and "node_list" or nil
end

---@param graph cg.Graph
---@param key string
---@param prefix string
---@return table? def
---@return any misfit The item that prevents it.
local function export(graph, key, prefix)
  local strip, writer, kind, values = scoping.stripper(prefix), WRITERS[M.MESSAGES[key]], nil, {}
  local function rename(name) return strip(name) or name end
  for _, item in ipairs(graph:get_collection(key)) do
    local own = list_for(item, graph)
    if writer then own = class.is(item, writer.class) and "bytes_list" or nil end
    if type(item) == "number" and (kind == "float_list" or kind == "int64_list") and own ~= kind then
      own, kind = "float_list", "float_list"
    end
    if not own or (kind or own) ~= own then return nil, item end
    kind = own
    if type(item) ~= "table" then
      table.insert(values, item)
    elseif not item.name or strip(item.name) then
      table.insert(
        values,
        writer and native.encode(M.MESSAGES[key], writer.describe(item, rename)) or strip(item.name)
      )
    end
  end
  return values[1] and { [assert(kind)] = { value = values } }
end

---@class cg.Graph
---@field _unexported? table<string, boolean> The collections that an export has warned of.

---A collection of anything but nodes, numbers or strings is left out, with one warning.
---@param graph cg.Graph
---@param keys string[]
---@param prefix string Only the nodes of this scope are kept, without it.
---@return table<string, table>
function M.export(graph, keys, prefix)
  local defs = {}
  graph._unexported = graph._unexported or {}
  for _, key in ipairs(keys) do
    local def, misfit = export(graph, key, prefix)
    defs[key] = def
    if misfit ~= nil and not graph._unexported[key] and not key:find("^__") then
      log.warn("the collection '%s' is not exported, since it holds %s", key, text.describe(misfit))
      graph._unexported[key] = true
    end
  end
  return defs
end

return M
