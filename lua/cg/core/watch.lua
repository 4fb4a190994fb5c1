-- Looks for mistakes in how a Session is used. It sees only the runs that take the checked path: those with a fetch
-- or feed that is new, those after the graph has grown, and those that it asks for.
local Unrun = require("cg.core.unrun")
local array = require("cg.core.array")
local class = require("cg.core.class")
local lineage = require("cg.core.lineage")
local warnings = require("cg.core.warnings")

---A line must add nodes this often. A turn of a loop may have a few runs, of which only one follows the growth.
local GROWTHS, RUNS_A_TURN = 100, 4

---@class cg.Watch
---@field _graph cg.Graph
---@field _seen integer How many of the graph's nodes it has looked at.
---@field _growths table<string, integer> By line: before how many runs it has added nodes.
---@field _last_growth integer The number of that run.
---@field _has_news boolean There are Asserts or updates that the fast path knows nothing of.
---@field _unrun cg.Unrun
---@overload fun(graph: cg.Graph): cg.Watch
local Watch = class.new("Watch")

---@param graph cg.Graph
function Watch:init(graph)
  self._graph, self._seen, self._growths, self._last_growth = graph, 0, {}, 0
  self._unrun, self._has_news = Unrun(), false
end

---`one_hot` gives a row of zeros for a label that is too large, where a sparse loss fails.
---@param op cg.Operation
local function watch_labels(op)
  local labels, depth = lineage.source_of(op.inputs[1]), op.inputs[2]:_value()
  if not depth or not (labels.dtype.is_integer or labels.dtype.is_floating) then return end
  local classes, earlier = depth:totable(), labels._check_feed
  local function check(value)
    if earlier then earlier(value) end
    if value.size == 0 or value:max() ~= classes or value:min() < 1 then return end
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
  if labels.op.type == "Const" then check(labels.op:get_attr("value")) end
  if labels.op.type == "Placeholder" then labels._check_feed = check end
end

---@param run integer
function Watch:_note_new_nodes(run)
  local graph, unrun, counted, growing = self._graph, self._unrun, {}, nil
  if run - self._last_growth > RUNS_A_TURN then self._growths = {} end
  local growths, expected = self._growths, #unrun.asserts + #unrun.updates
  graph:_each_node(self._seen + 1, function(op)
    local place = op.defined_at
    if not place then return end
    if op._is_users_assert and not op._is_imported then unrun:expect_assert(op) end
    if op.type == "OneHot" and not (op._gradient_of or op._is_imported) then watch_labels(op) end
    if counted[place] then return end
    counted[place], growths[place] = true, (growths[place] or 0) + 1
    growing = growing or growths[place] == GROWTHS and place
  end)
  unrun:expect_updates(graph._collections.update_ops or {}, self._seen)
  self._has_news = self._has_news or #unrun.asserts + #unrun.updates > expected
  self._seen, self._last_growth = #graph._operations, run
  if not growing or growths.warned then return end
  growths.warned = 1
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

---@param run integer Its number.
---@param fed cg.Tensor[]
---@param values any[]
function Watch:before_run(run, fed, values)
  if self._seen < #self._graph._operations then self:_note_new_nodes(run) end
  for k, tensor in ipairs(fed) do
    local check = rawget(tensor, "_check_feed")
    if check then
      local converted, value = pcall(array.from, values[k], tensor.dtype) -- if not, the run says why
      tensor._check_feed = nil
      if converted then check(value) end
    end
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
