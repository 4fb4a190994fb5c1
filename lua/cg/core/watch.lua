-- Looks for mistakes in how a Session is used. It sees only the runs that take the checked path: those with a fetch
-- or feed that is new, those after the graph has grown, and those that it asks for.
local Unrun = require("cg.core.unrun")
local array = require("cg.core.array")
local callbacks = require("cg.core.callbacks")
local class = require("cg.core.class")
local tensor_shape = require("cg.core.tensor_shape")
local warnings = require("cg.core.warnings")

---A line must add nodes this often. A turn of a loop may have a few runs, of which only one follows the growth.
local GROWTHS, RUNS_A_TURN = 100, 4

local LABELS_TOKEN = "labels of " -- see src/ops/fill.c

---@class cg.Growth What the Sessions of a graph have seen of it, since a loop may open a Session in each turn.
---@field newest integer The `_order` of the last node that one has seen.
---@field counts table<string, integer> By line: before how many runs it has added nodes.

---@class cg.FeedWatcher It is shown the shapes of each run that feeds a tensor which it has not seen fed.
---@field check fun(fed: table<cg.Tensor, integer[]>): boolean True if it has seen enough.
---@field seen table<cg.Tensor, boolean>

---@class cg.Watch
---@field _graph cg.Graph
---@field _seen integer How many of the graph's nodes it has looked at.
---@field _last_growth integer The number of the last run before which the graph grew.
---@field _has_news boolean There are Asserts or updates that the fast path knows nothing of.
---@field _unrun cg.Unrun
---@overload fun(graph: cg.Graph): cg.Watch
local Watch = class.new("Watch")

---@param graph cg.Graph
function Watch:init(graph)
  self._graph, self._seen, self._last_growth = graph, 0, 0
  self._unrun, self._has_news = Unrun(), false
end

---`one_hot` gives a row of zeros for a label that is too large, where a sparse loss fails.
---@param op cg.Operation
local function watch_labels(op)
  local function warn(_, classes)
    warnings._warn(
      "labels_from_one",
      { op.defined_at },
      ("one_hot gets the label %d, but its %d classes are 0 to %d, so that row is all zeros"):format(
        classes,
        classes,
        classes - 1
      ),
      "Class labels count from 0, although Lua's lists count from 1: subtract 1 from them."
    )
  end
  callbacks.register(op.graph, LABELS_TOKEN .. op.name, warn)
  ---@type any, any
  local labels, depth = op.inputs[1]:_value(), op.inputs[2]:_value() -- a run may fold these, and then calls nothing
  if labels and depth and labels.size > 0 and labels:min() >= 1 and labels:max() == depth:totable() then
    warn(nil, depth:totable())
  end
end

---@param run integer
function Watch:_note_new_nodes(run)
  local graph, unrun, counted, growing = self._graph, self._unrun, {}, nil
  local growth, expected = graph._growth, #unrun.asserts + #unrun.updates
  if run - self._last_growth > RUNS_A_TURN then growth.counts = {} end
  local counts = growth.counts
  graph:_each_node(self._seen + 1, function(op)
    local place = op.defined_at
    if not place then return end
    if op._is_users_assert and not op._is_imported then unrun:expect_assert(op) end
    if op._order <= growth.newest then return end
    if op.type == "OneHot" and not (op._gradient_of or op._is_imported) then watch_labels(op) end
    if counted[place] then return end
    counted[place], counts[place] = true, (counts[place] or 0) + 1
    growing = growing or counts[place] == GROWTHS and place
  end)
  unrun:expect_updates(graph._collections.update_ops or {}, self._seen)
  self._has_news = self._has_news or #unrun.asserts + #unrun.updates > expected
  self._seen, self._last_growth = #graph._operations, run
  growth.newest = graph._operations[self._seen]._order
  if not growing or counts.warned then return end
  counts.warned = 1
  warnings._warn(
    "graph_growth",
    { growing },
    ("the graph grows on every run: this line has added nodes %d times, and there are now %d"):format(
      GROWTHS,
      self._seen
    ),
    "Each call of an op makes a new node. Make it once, before the loop, and feed what changes. sess.graph:finalize() makes this an error."
  )
end

---@param fed cg.Tensor[]
---@param values any[]
---@return table<cg.Tensor, integer[]>
local function shapes_of(fed, values)
  local shapes = {}
  for k, tensor in ipairs(fed) do
    local converted, value = pcall(array.from, values[k], tensor.dtype) -- if not, the run says why
    shapes[tensor] = converted and tensor_shape.compatible(value.shape, tensor:_dims()) and value.shape or nil
  end
  return shapes
end

---@param run integer Its number.
---@param fed cg.Tensor[]
---@param values any[]
function Watch:before_run(run, fed, values)
  if self._seen < #self._graph._operations then self:_note_new_nodes(run) end
  local watchers = self._graph._feed_watchers
  for k = #watchers, 1, -1 do
    local watcher, has_news = watchers[k], false
    for _, tensor in ipairs(fed) do
      has_news, watcher.seen[tensor] = has_news or not watcher.seen[tensor], true
    end
    if has_news and watcher.check(shapes_of(fed, values)) then table.remove(watchers, k) end
  end
end

---@param fetches (cg.Tensor|cg.Operation)[] Of a run that succeeded.
---@return boolean wants_more Whether runs like the earlier ones must take the checked path once more.
function Watch:after_run(fetches)
  local has_news = self._has_news
  self._has_news = false
  return self._unrun:note_run(fetches) or has_news
end

---For when the Session closes.
function Watch:finish() self._unrun:finish() end

return Watch
