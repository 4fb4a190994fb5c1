-- Importing a MetaGraphDef: a graph, its collections and its Saver.
local Saver = require("cg.saving.saver")
local build = require("cg.core.build")
local class = require("cg.core.class")
local collections = require("cg.exchange.collections")
local contents = require("cg.core.proto.contents")
local contexts = require("cg.exchange.contexts")
local errors = require("cg.core.errors")
local file_bytes = require("cg.core.file_bytes")
local importing = require("cg.exchange.import")
local log = require("cg.core.log")
local native = require("cg.native")
local runners = require("cg.queues.runner")
local schemas = require("cg.core.proto.schema")
local scoping = require("cg.exchange.scoping")
local state = require("cg.saving.state")
local text = require("cg.core.text")

local M = {}

---@param path string
---@return cg.MetaGraphDef
local function read(path)
  if native.stat(path) == "directory" then path = state._find(path, "NotFoundError") end
  local prefix = path:gsub("%.index$", ""):gsub("%.data%-%d+%-of%-%d+$", "")
  if
    prefix .. ".meta" ~= path
    and (prefix ~= path or not native.stat(path))
    and native.stat(prefix .. ".meta")
  then
    path = prefix .. ".meta"
  end
  local bytes = file_bytes.read(path)
  if bytes == "" then errors.raise("DataLossError", "'%s' is empty", path) end
  local def = contents.parse("MetaGraphDef", bytes, path)
  if not (def.graph_def and def.graph_def.node[1]) then contents.refuse("MetaGraphDef", bytes, path) end
  return def
end

---@param def table A SaverDef.
---@param find cg.Finder
---@return cg.Saver?
local function saver_of(def, find)
  local renamed = scoping.saver_def(def, function(name) return (find(name) or {}).name end)
  renamed._unknown = nil
  return find(def.restore_op_name) and Saver({ saver_def = renamed })
end

---Makes the item of a collection from its message. Nil if its nodes cannot be used.
---@alias cg.ItemReader fun(def: table, find: cg.Finder, key: string): any

---@type table<string, cg.ItemReader>
local READERS = { SaverDef = saver_of }

---@type cg.ItemReader
function READERS.VariableDef(def, find, key)
  local tensor, initializer = find(def.variable_name), find(def.initializer_name) ---@type any, any
  local variable = tensor and tensor.op and tensor.op._variable
  if not variable then return nil end
  if initializer and initializer.type == "Assign" and initializer.inputs[1] == tensor then
    variable.initializer, variable.initial_value = initializer, initializer.inputs[2]
  end
  variable.trainable = variable.trainable or def.trainable or key == "trainable_variables"
  local slice = def.save_slice_info_def
  if slice then slice.full_name = variable.op.name:sub(1, -#def.variable_name + 1) .. slice.full_name end
  variable._slice, variable._is_global = slice, variable._is_global and key ~= "local_variables"
  return variable.initializer and variable
end

---@type cg.ItemReader
function READERS.QueueRunnerDef(def, find)
  local queue, enqueue_ops, codes = (find(def.queue_name) or {})._queue, {}, {}
  for _, name in ipairs(def.enqueue_op_name) do
    enqueue_ops[#enqueue_ops + 1] = find(name)
  end
  for _, number in ipairs(def.queue_closed_exception_types) do
    codes[#codes + 1] = collections.ERROR_CODES[number]
  end
  if not queue or not enqueue_ops[1] then return nil end
  queue._has_runner = true
  return runners.QueueRunner(
    queue,
    enqueue_ops,
    find(def.close_op_name),
    find(def.cancel_op_name),
    codes[1] and codes
  )
end

---@param key string
---@param def table A CollectionDef.
---@param value any One of its values.
---@param find cg.Finder
---@return any
local function item_of(key, def, value, find)
  if def.node_list then
    local element = find(value)
    return element and element.op and element.op._variable or element
  end
  local message = def.bytes_list and collections.MESSAGES[key]
  if message then return READERS[message](native.decode(message, value), find, key) end
  return def.int64_list and tonumber(value) or value
end

---@param defs table<string, table>
---@param find cg.Finder
local function import_collections(defs, find)
  local graph = build.graph_of(nil)
  for _, key in ipairs(text.sorted_keys(defs)) do
    local def, lost = defs[key], 0
    local list = def.node_list or def.bytes_list or def.int64_list or def.float_list
    local is_of_use = list and key ~= "cond_context" and key ~= "while_context" -- these describe what is now If and While
    for _, value in ipairs(is_of_use and list.value or {}) do
      local item = errors.at(
        ("in the collection '%s'"):format(key),
        function() return item_of(key, def, value, find) end
      )
      if item then graph:add_to_collection(key, item) end
      lost = lost + (item and 0 or 1)
    end
    if lost > 0 then
      local message =
        "the collection '%s' lacks %d of its %d items, whose nodes cannot run or are inside a branch or loop"
      log.warn(message, key, lost, #list.value)
    end
  end
end

---The names of the LoopCond nodes of the loops that were made without `back_prop`. Each level of nesting is
---decoded from a copy of its bytes, so this goes only as deep as an imported graph may.
---@param defs table<string, table>
---@return table<string, boolean>
local function frozen_loops(defs)
  local names, pending = {}, {}
  for _, kind in ipairs({ "cond", "while" }) do
    for _, bytes in ipairs(((defs[kind .. "_context"] or {}).bytes_list or {}).value or {}) do
      table.insert(pending, { cond_ctxt = bytes, while_ctxt = kind == "while" and bytes or "" })
    end
  end
  for _ = 1, contexts.DEEPEST do
    local nested = {}
    for _, given in ipairs(pending) do
      local loop = given.while_ctxt ~= "" and given.while_ctxt
      local def = native.decode(loop and "WhileContextDef" or "CondContextDef", loop or given.cond_ctxt)
      if loop and not def.back_prop then names[def.pivot_name:gsub(":0$", "")] = true end
      for _, bytes in ipairs(def.nested_contexts) do
        table.insert(nested, native.decode("ControlFlowContextDef", bytes))
      end
    end
    pending = nested
  end
  return names
end

---Without a SaverDef, the keys of the checkpoint are taken to be the names in the file.
---@param def cg.MetaGraphDef
---@param find cg.Finder
---@return cg.Saver?
local function default_saver(def, find)
  local variables = {}
  for _, bytes in ipairs(((def.collection_def.variables or {}).bytes_list or {}).value or {}) do
    local name = native.decode("VariableDef", bytes).variable_name
    local tensor = find(name)
    variables[name:gsub(":0$", "")] = tensor and tensor.op and tensor.op._variable
  end
  return next(variables) and Saver({ var_list = variables })
end

---Adds a saved graph and its collections to the default graph, and runs nothing. Returns the graph's Saver, whose
---`restore` gives the variables their values; nil if it has no variables.
---
---    local sess = cg.Session()
---    sess:run(cg.Variable(7, { name = "v" }).initializer)
---    cg.train.Saver():save(sess, "model")
---    cg.reset_default_graph()
---    sess = cg.Session()
---    cg.train.import_meta_graph("model.meta"):restore(sess, "model")
---    print(sess:run("v:0")) --> 7
---@param meta_graph_or_file cg.Nest A MetaGraphDef, the path of a binary or text file with one, or a checkpoint's prefix or folder.
---@param clear_devices? boolean Drops the nodes' requests for devices. They run on the CPU in any case.
---@param import_scope? string The name scope of the new nodes.
---@param input_map? table<string, any> For names in the file, the Tensors that the new nodes take instead.
---@return cg.Saver?
function M.import_meta_graph(meta_graph_or_file, clear_devices, import_scope, input_map)
  local is_path = type(meta_graph_or_file) == "string"
  if not is_path and not class.is(meta_graph_or_file, "MetaGraphDef") then
    errors.raise(
      "TypeError",
      "import_meta_graph needs a path or a MetaGraphDef, not %s",
      text.describe(meta_graph_or_file)
    )
  end
  local def = is_path and read(meta_graph_or_file) or schemas.complete("MetaGraphDef", meta_graph_or_file)
  if not def.graph_def then errors.raise("ValueError", "the MetaGraphDef has no graph_def") end
  for _, node in ipairs(clear_devices and def.graph_def.node or {}) do
    node.device = ""
  end
  return errors.at(is_path and "'" .. meta_graph_or_file .. "'" or "the MetaGraphDef", function()
    local find = importing._import(
      def.graph_def,
      input_map or {},
      {},
      import_scope or "",
      frozen_loops(def.collection_def)
    )
    import_collections(def.collection_def, find)
    return def.saver_def and saver_of(def.saver_def, find) or default_saver(def, find)
  end)
end

return M
