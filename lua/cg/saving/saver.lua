-- The Saver.
local CheckpointReader = require("cg.saving.reader")
local None = require("cg.core.none")
local Retention = require("cg.saving.retention")
local api = require("cg.core.api")
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local files = require("cg.saving.files")
local items_of = require("cg.saving.items")
local meta_graph = require("cg.exchange.meta_graph")
local nodes = require("cg.saving.nodes")
local saver_defs = require("cg.saving.saver_def")
local scopes = require("cg.core.scopes")
local state = require("cg.saving.state")
local text = require("cg.core.text")
local transfer = require("cg.saving.transfer")
local world = require("cg.core.world")

---Saves the values of variables to checkpoints in TensorFlow's format, and restores them.
---
---    local v = cg.Variable({ 1, 2 }, { name = "v" })
---    local saver, sess = cg.train.Saver(), cg.Session()
---    sess:run(v.initializer)
---    print(saver:save(sess, "run/model", 100)) --> run/model-100
---    local later = cg.Session()
---    saver:restore(later, cg.train.latest_checkpoint("run"))
---    print(later:run(v)) --> [1. 2.]
---@class cg.Saver
---@field last_checkpoints string[] The prefixes that it has not yet dropped, the oldest first.
---@field saver_def cg.SaverDef
---@field _graph cg.Graph
---@field _items? cg.SavedItem[]
---@field _unbuilt? function Adds the nodes.
---@field _retention cg.Retention
---@field _writes_absolute_paths boolean
---@overload fun(...: any): cg.Saver
local Saver = class.new("Saver")

---@param var_list? table A list of Variables, or a map from keys to them. The global variables if left out.
---@param reshape? boolean Restores from any shape with the right number of elements.
---@param sharded? boolean Has no effect: a shard is what one device holds, and there is one device.
---@param max_to_keep? integer|cg.None How many checkpoints to keep: 5 if left out, and all for 0 or cg.None.
---@param keep_checkpoint_every_n_hours? number Also keeps one from each such period for good.
---@param name? string The scope of its nodes; "save" if left out.
---@param restore_sequentially? boolean Has no effect, as in TensorFlow: all is read before any variable is set.
---@param saver_def? table Names the nodes of a Saver that the graph has already.
---@param builder? any Not supported.
---@param defer_build? boolean Leaves finding the variables to a call of `build`.
---@param allow_empty? boolean Without variables, it then saves and restores nothing, and is no error.
---@param write_version? integer Only 2.
---@param pad_step_number? boolean Writes the step with 8 digits.
---@param save_relative_paths? boolean If false, the state file gets absolute paths; true if left out.
---@param filename? string The prefix that its nodes use when none is fed.
function Saver:init(
  var_list,
  reshape,
  sharded,
  max_to_keep,
  keep_checkpoint_every_n_hours,
  name,
  restore_sequentially,
  saver_def,
  builder,
  defer_build,
  allow_empty,
  write_version,
  pad_step_number,
  save_relative_paths,
  filename
)
  api.unsupported("builder", builder)
  files.check_version("write_version", write_version)
  if var_list and defer_build then
    errors.raise("ValueError", "with a var_list, the build cannot be deferred")
  end
  if saver_def and (var_list or reshape or filename) then
    errors.raise(
      "ValueError",
      "a saver_def has its own variables and nodes, so var_list, reshape and filename do not go with it"
    )
  end
  local most = max_to_keep == None and 0 or max_to_keep --[[@as integer?]]
  self.saver_def = saver_defs.new(saver_def, name, most, keep_checkpoint_every_n_hours)
  self.last_checkpoints, self._graph = {}, build.graph_of(nil)._root
  self._retention = Retention(self.saver_def.max_to_keep, self.saver_def.keep_checkpoint_every_n_hours)
  self._pads_step, self._writes_absolute_paths = pad_step_number, save_relative_paths == false
  if saver_def then
    self._graph:as_graph_element(self.saver_def.restore_op_name)
    return
  end
  function self._unbuilt()
    local variables = var_list or self._graph:get_collection(scopes.GraphKeys.GLOBAL_VARIABLES)
    self:_add_nodes(
      items_of.from_var_list(variables, reshape),
      allow_empty,
      name or "save",
      filename or "model"
    )
  end
  if not defer_build then self:build() end
end

---@param items cg.SavedItem[]
---@param allow_empty? boolean
---@param name string
---@param filename string
function Saver:_add_nodes(items, allow_empty, name, filename)
  if items[1] then
    local def = self.saver_def
    def.filename_tensor_name, def.save_tensor_name, def.restore_op_name = nodes.add(items, name, filename)
    self._graph = items[1].variable.graph
  elseif not allow_empty then
    errors.raise("ValueError", "No variables to save. Make the Saver after the variables")
  end
  self._items = items
end

---Finds the variables and adds the nodes, if `defer_build` has put that off.
function Saver:build()
  if self._unbuilt then self._unbuilt() end
  self._unbuilt = nil
end

---Those of a saver_def are found on first use, so that a graph can be imported whatever its Saver is like.
---@return cg.SavedItem[]
function Saver:_get_items()
  if self._unbuilt then
    errors.raise("RuntimeError", "a Saver with defer_build needs a call of build() first")
  end
  if not self._items then
    local restore = self._graph:as_graph_element(self.saver_def.restore_op_name)
    self._items = items_of.from_restore_op(restore.op or restore)
  end
  return self._items
end

---@param sess cg.Session
---@param global_step any
---@return integer
local function step_number(sess, global_step)
  local step = build.is_tensor(global_step) and sess:run(global_step) or global_step
  if array.is(step) and step.size == 1 then step = step:item() end
  if type(step) ~= "number" or step % 1 ~= 0 then
    errors.raise(
      "TypeError",
      "global_step must be a whole number, or a Tensor that holds one, not %s",
      text.describe(step)
    )
  end
  return step
end

---@class cg.SaveOptions
---@field extras? table<string, cg.Array> Tensors to store beside the variables; their keys start with "_CGLUA_".
---@field latest_filename? string
---@field meta_graph_suffix? string
---@field write_meta_graph? boolean
---@field write_state? boolean

---The state file names a checkpoint only once all its files are whole, and names no more one that is deleted.
---@param sess cg.Session
---@param save_path string
---@param global_step? any
---@param options? cg.SaveOptions
---@return string?
function Saver:_save(sess, save_path, global_step, options)
  options = options or {}
  local items, prefix, extras = self:_get_items(), files.checked(save_path, "save_path"), options.extras or {}
  local state_name = files.checked(options.latest_filename or "checkpoint", "latest_filename")
  local suffix = files.checked(options.meta_graph_suffix or "meta", "meta_graph_suffix")
  if global_step ~= nil then
    prefix = (self._pads_step and "%s-%08d" or "%s-%d"):format(prefix, step_number(sess, global_step))
  end
  files.check_names(prefix, state_name, suffix)
  if not items[1] and not next(extras) then return nil end
  if not world.is_chief() then return prefix end
  transfer.save(sess, items, prefix, extras)
  if options.write_meta_graph ~= false then
    meta_graph.write(prefix .. "." .. suffix, self._graph, self:_exported_def())
  end
  if options.write_state == false then return prefix end
  local folder = files.split(prefix)
  local kept, dropped = self._retention:plan(prefix)
  local prefixes = Retention.prefixes_of(kept)
  local listed =
    { model_checkpoint_path = prefix, all_model_checkpoint_paths = prefixes[1] and prefixes or { prefix } }
  state._write(folder .. state_name, listed, self._writes_absolute_paths)
  self.last_checkpoints = prefixes
  self._retention:apply(kept, dropped, folder, suffix)
  return prefix
end

---Writes a checkpoint, and returns its prefix. Whenever this is cut short, the latest checkpoint stays whole.
---Of several ranks, only rank 0 writes.
---@param sess cg.Session
---@param save_path string The prefix of the files' names. Missing folders are made.
---@param global_step? cg.TensorLike A number, Variable or Tensor, whose value joins the prefix: "model-100".
---@param latest_filename? string The name of the state file; "checkpoint" if left out.
---@param meta_graph_suffix? string "meta" if left out.
---@param write_meta_graph? boolean Whether to write the graph too; true if left out.
---@param write_state? boolean If false, it neither becomes the latest nor counts towards `max_to_keep`.
---@param strip_default_attrs? boolean Only false.
---@param save_debug_info? boolean Only false.
---@return string? prefix Nil from an empty Saver.
function Saver:save(
  sess,
  save_path,
  global_step,
  latest_filename,
  meta_graph_suffix,
  write_meta_graph,
  write_state,
  strip_default_attrs,
  save_debug_info
)
  api.unsupported("strip_default_attrs", strip_default_attrs or nil)
  api.unsupported("save_debug_info", save_debug_info or nil)
  return self:_save(sess, save_path, global_step, {
    latest_filename = latest_filename,
    meta_graph_suffix = meta_graph_suffix,
    write_meta_graph = write_meta_graph,
    write_state = write_state,
  })
end

---Gives the variables their values from a checkpoint; they need not be initialized. If it fails, none has changed.
---@param sess cg.Session
---@param save_path? string The prefix, any of the checkpoint's files, or a folder for its latest. Nil is an error.
function Saver:restore(sess, save_path)
  local items = self:_get_items()
  if not items[1] then return end
  if not save_path then
    errors.raise(
      "ValueError",
      "Can't load save_path when it is nil; latest_checkpoint gives nil for a folder without one"
    )
  end
  transfer.restore(sess, items, CheckpointReader(state._find(assert(save_path), "ValueError")))
end

---@param prefixes string[]
---@param parameter string
---@param time_of fun(prefix: string): number? Nil to leave one out.
function Saver:_take_over(prefixes, parameter, time_of)
  local kept = {}
  for _, prefix in ipairs(prefixes) do
    local time = time_of(files.checked(prefix, parameter))
    kept[#kept + 1] = time and { prefix = prefix, time = time }
  end
  self._retention.kept, self.last_checkpoints = kept, Retention.prefixes_of(kept)
end

---Makes those of an earlier run count towards `max_to_keep`, if they still exist.
---@param checkpoint_paths string[] Their prefixes, the oldest first, as `get_checkpoint_state` lists them.
function Saver:recover_last_checkpoints(checkpoint_paths)
  self:_take_over(checkpoint_paths, "checkpoint_paths", files.time_of)
end

---Replaces the list of the checkpoints that count towards `max_to_keep`. As in TensorFlow, these leave the list
---in their turn but are never deleted, unlike those of `recover_last_checkpoints`.
---@param last_checkpoints string[] Their prefixes, the oldest first.
function Saver:set_last_checkpoints(last_checkpoints)
  self:_take_over(last_checkpoints, "last_checkpoints", function() return math.huge end)
end

---The names of its nodes, and its settings. `Saver({ saver_def = ... })` takes it.
---@return cg.SaverDef
function Saver:as_saver_def() return saver_defs.new(self.saver_def) end

---@return cg.SaverDef? saver_def Nil without nodes.
function Saver:_exported_def() return self.saver_def.restore_op_name ~= "" and self.saver_def or nil end

---The graph with its collections and this Saver, which `import_meta_graph` reads.
---@param filename? string Where to write it.
---@param collection_list? string[] The collections to include; all if left out.
---@param as_text? boolean
---@param export_scope? string Only the nodes in this scope, which is cut from their names.
---@param clear_devices? boolean
---@param clear_extraneous_savers? boolean Only false.
---@param strip_default_attrs? boolean Only false.
---@param save_debug_info? boolean Only false.
---@return table meta_graph_def
function Saver:export_meta_graph(
  filename,
  collection_list,
  as_text,
  export_scope,
  clear_devices,
  clear_extraneous_savers,
  strip_default_attrs,
  save_debug_info
)
  return meta_graph.export(filename, self._graph, {
    saver_def = self:_exported_def(),
    collection_list = collection_list,
    as_text = as_text,
    export_scope = export_scope,
    clear_devices = clear_devices,
    clear_extraneous_savers = clear_extraneous_savers,
    strip_default_attrs = strip_default_attrs,
    save_debug_info = save_debug_info,
  })
end

---@return string
function Saver:__tostring() return "<cg.train.Saver>" end

return api.publish(Saver)
