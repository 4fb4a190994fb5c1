-- cg.summary.FileWriter: the events of one log folder.
local EventFile = require("cg.summary.event_file")
local api = require("cg.core.api")
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local log = require("cg.core.log")
local native = require("cg.native")
local source_lines = require("cg.summary.source_lines")
local text = require("cg.core.text")
local world = require("cg.core.world")

api.know_class("GraphDef")
api.know_class("MetaGraphDef")
api.know_class("SessionLog")

---Writes summaries to a new event file in a folder, for TensorBoard. Each is in the file when its call returns,
---so nothing is lost if the script ends without `close`. Of several ranks, only rank 0 writes.
---@class cg.FileWriter
---@field _logdir string
---@field _file? cg.EventFile Only on rank 0.
---@field _closed boolean
---@field _run_tags table<string, boolean>
local FileWriter = class.new("FileWriter")

---@param graph any
---@return string
local function graph_bytes(graph)
  if class.is(graph, "GraphDef") then return graph:SerializeToString() end
  if not class.is(graph, "Graph") then
    errors.raise("TypeError", "'graph' must be a Graph or a GraphDef, not %s", text.describe(graph))
  end
  -- Two serialized messages, one after the other, are read as one.
  return graph:_serialize(true) .. native.encode("GraphDef", { debug_info = source_lines.of(graph) })
end

---@param logdir string Made if it does not exist.
---@param graph? cg.Graph|cg.GraphDef Written for TensorBoard's Graphs tab.
---@param max_queue? integer The most events that may wait to be written. None ever waits.
---@param flush_secs? number The longest that an event may wait. None ever waits.
---@param graph_def? cg.Graph|cg.GraphDef The older name of `graph`.
---@param filename_suffix? string Added to the file's name.
function FileWriter:init(logdir, graph, max_queue, flush_secs, graph_def, filename_suffix)
  if logdir == "" then
    errors.raise("ValueError", "the log folder's name is empty; use '.' for the current folder")
  end
  if (filename_suffix or ""):find("/") then
    errors.raise("ValueError", "filename_suffix must not contain a slash")
  end
  graph = api.either("graph", graph, "graph_def", graph_def)
  self._logdir, self._file = logdir, world.is_chief() and EventFile(logdir, filename_suffix or "") or nil
  self._closed, self._run_tags = false, {}
  if graph then self:add_graph(graph) end
end

---@param event table
---@param step any
function FileWriter:_append(event, step)
  if build.is_tensor(step) then
    errors.raise("TypeError", "global_step must be a number, not %s; run it first", step)
  end
  step = array.is(step) and step:item() or step
  if step and (type(step) ~= "number" or step % 1 ~= 0) then
    errors.raise("TypeError", "global_step must be a whole number, not %s", text.describe(step))
  end
  if self._closed then
    log.warn("the FileWriter for '%s' is used after close(); reopening it", self._logdir)
    self:reopen()
  end
  event.step = step
  if self._file then self._file:append(event) end
end

---@param summary any What running a summary op gave, or a cg.Summary.
---@param global_step? any The position on TensorBoard's horizontal axis; 0 if left out.
function FileWriter:add_summary(summary, global_step)
  if class.is(summary, "Summary") then summary = summary:SerializeToString() end
  if type(summary) ~= "string" then
    local advice = build.is_tensor(summary) and "; run it first, and pass what sess:run returns" or ""
    errors.raise(
      "TypeError",
      "add_summary needs the result of a summary op, not %s%s",
      text.describe(summary),
      advice
    )
  end
  native.check_summary(summary)
  self:_append({ summary = summary }, global_step)
end

---Writes the graph as it is now, with the shapes of its tensors and the line that made each node.
---@param graph? cg.Graph|cg.GraphDef
---@param global_step? any
---@param graph_def? cg.Graph|cg.GraphDef The older name of `graph`.
function FileWriter:add_graph(graph, global_step, graph_def)
  self:_append({ graph_def = graph_bytes(api.either("graph", graph, "graph_def", graph_def)) }, global_step)
end

---Writes a graph with its collections. TensorBoard draws only what `add_graph` writes.
---@param meta_graph_def cg.MetaGraphDef
---@param global_step? any
function FileWriter:add_meta_graph(meta_graph_def, global_step)
  self:_append({ meta_graph_def = meta_graph_def:SerializeToString() }, global_step)
end

---Notes an event of training. After a START at some step, TensorBoard forgets what it had for that step and later ones.
---@param session_log cg.SessionLog
---@param global_step? any
function FileWriter:add_session_log(session_log, global_step)
  local fields =
    { status = session_log.status, checkpoint_path = session_log.checkpoint_path, msg = session_log.msg }
  self:_append({ session_log = fields }, global_step)
end

---Writes the trace of a run, with which the Graphs tab colours nodes by time or memory.
---@param run_metadata cg.RunMetadata
---@param tag string Different for each call.
---@param global_step? any
function FileWriter:add_run_metadata(run_metadata, tag, global_step)
  if self._run_tags[tag] then
    errors.raise("ValueError", "The provided tag was already used for this event type: '%s'", tag)
  end
  self:_append(
    { tagged_run_metadata = { tag = tag, run_metadata = run_metadata:SerializeToString() } },
    global_step
  )
  self._run_tags[tag] = true
end

---@return string
function FileWriter:get_logdir() return self._logdir end

---Everything is written already; this only starts a new file if the old one was deleted.
function FileWriter:flush()
  if self._file and not self._closed then self._file:replace_if_gone() end
end

function FileWriter:close()
  if self._file then self._file:release() end
  self._closed = true
end

---After `close`, goes on in a new file.
function FileWriter:reopen()
  if self._file and self._closed then self._file = EventFile(self._file.folder, self._file.suffix) end
  self._closed = false
end

return api.publish(FileWriter)
