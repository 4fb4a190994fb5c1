-- Sessions: they hold the variables' values, and run a graph.
local Watch = require("cg.core.watch")
local api = require("cg.core.api")
local build = require("cg.core.build")
local callbacks = require("cg.core.callbacks")
local class = require("cg.core.class")
local configs = require("cg.core.config")
local devices = require("cg.core.devices")
local default_session = require("cg.core.default_session")
local errors = require("cg.core.errors")
local feed_errors = require("cg.core.feed_errors")
local graphs = require("cg.core.graph")
local native = require("cg.native")
local nest = require("cg.core.nest")
local run_errors = require("cg.core.run_errors")
local settings = require("cg.core.settings")
local text = require("cg.core.text")

local M = {}

local WEAK_KEYS = { __mode = "k" }

---Runs the nodes of one graph. Each Session has its own values of the variables.
---@class cg.Session
---@field graph cg.Graph
---@field graph_def cg.GraphDef The nodes that its graph has now.
---@field _handle? userdata Nil once closed.
---@field _runs integer
---@field _config cg.ConfigProto A checked copy.
---@field _callbacks table<string, cg.Callback>
---@field _callback_failure? { raised: any, message: string }
---@field _dispatcher function
---@field _keys table<any, integer> For each fetch or feed that it has met, the key of its Tensor or Operation.
---@field _watch cg.Watch
---@field _placed integer How many of the graph's nodes have been found to ask for a device that exists.
---@overload fun(target?: string, graph?: cg.Graph, config?: cg.ConfigProto): cg.Session
local Session = class.new("Session")

---@param target? string Only "", the process itself.
---@param graph? cg.Graph The default graph if left out.
---@param config? cg.ConfigProto
function Session:init(target, graph, config)
  api.one_of("target", target or "", { "" })
  self.graph = (graph or graphs.get_default_graph())._root
  self._config = (config or configs.ConfigProto()):_checked_copy()
  local optimize, threads =
    settings.optimize and not settings.check_numerics, self._config.intra_op_parallelism_threads
  self._handle = native.new_session(self.graph._handle, optimize, threads, settings.check_numerics)
  self._runs, self._placed, self._keys = 0, 0, setmetatable({}, WEAK_KEYS)
  self._callbacks, self._dispatcher, self._watch = {}, callbacks.dispatcher(self), Watch(self.graph)
end

---The devices that nodes may ask for.
---@return cg.DeviceAttributes[]
function Session:list_devices() return devices.list(self._config.device_count.CPU) end

---As in TensorFlow, every node of the graph is placed, whether this run needs it or not.
function Session:_place_new_nodes()
  local config = self._config
  self.graph:_each_node(self._placed + 1, function(op)
    local device = devices.place(op, config.device_count.CPU, config.allow_soft_placement)
    if config.log_device_placement then
      io.stderr:write(("%s: (%s): %s\n"):format(op.name, op.type, device))
    end
  end)
  self._placed = #self.graph._operations
end

---@param value any
---@return cg.Tensor|cg.Operation
function Session:_element_of(value)
  local is_own = type(value) == "table" and rawget(value, "_key") and value.graph == self.graph
  local element = is_own and value or self.graph:as_graph_element(value)
  self._keys[value] = element._key
  return element
end

---@param fetches cg.Nest
---@return (cg.Tensor|cg.Operation)[]
function Session:_flatten_fetches(fetches)
  local elements = nest.flatten(fetches)
  for k, fetch in ipairs(elements) do
    elements[k] = self:_element_of(fetch)
  end
  return elements
end

---@param feed_dict any
---@return cg.Tensor[] tensors
---@return any[] values
function Session:_flatten_feeds(feed_dict)
  local tensors, values = {}, {}
  if feed_dict == nil then return tensors, values end
  if not build.is_list(feed_dict) or feed_dict[1] ~= nil then
    local advice = (build.is_tensor(feed_dict) or class.is(feed_dict, "Operation"))
        and "To fetch several things, put them in braces: sess:run({ a, b })"
      or "Write them as { [x] = value }"
    errors.raise(
      "TypeError",
      "the feeds must map Tensors to values, not be %s. %s",
      text.describe(feed_dict),
      advice
    )
  end
  local function add(key, value)
    local tensor = self:_element_of(key)
    if not tensor.op then
      local advice = type(key) == "string"
          and ('Write { [%s] = value } with the Tensor itself, or { ["%s:0"] = value }'):format(
            key:find("^[%a_][%w_]*$") and key or "x",
            key
          )
        or nil
      errors.raise_advised(
        "TypeError",
        advice,
        "%s cannot be fed, only a Tensor such as '%s:0'",
        tostring(tensor),
        tensor.name
      )
    end
    tensors[#tensors + 1] = tensor
    values[#tensors] = value
  end
  for key, value in pairs(feed_dict) do
    if build.is_list(key) then
      nest.each_pair(key, value, add)
    else
      add(key, value)
    end
  end
  return tensors, values
end

---@param fetches (cg.Tensor|cg.Operation)[]
---@param fed cg.Tensor[]
---@param values any[]
---@param code string
---@param message string
---@param fault string
---@param names string[] Of the nodes at fault.
function Session:_raise_failure(fetches, fed, values, code, message, fault, names)
  callbacks.raise_if_the_cause(self, message)
  local culprits = {}
  for k, name in ipairs(names) do
    culprits[k] = self.graph._by_name[name]
  end
  local failed = {
    code = code,
    message = message,
    culprits = culprits,
    fetches = fetches,
    fed = fed,
    values = values,
    number = self._runs,
  }
  error(run_errors.of_run(fault, failed), 0)
end

---Computes the fetches, and returns their values in the same nesting. A scalar comes back as a Lua number,
---boolean or string, anything larger as an Array, and an Operation as `true`.
---
---    local x = cg.placeholder(cg.float32)
---    local out = cg.Session():run({ twice = x * 2, next = x + 1 }, { [x] = 3 })
---    print(out.twice, out.next) --> 6  4
---@param fetches cg.Nest Tensors, Variables, Operations or names.
---@param feed_dict? any Maps Tensors, or names such as "x:0", to Arrays, nested lists or scalars.
---@param options? cg.RunOptions
---@param run_metadata? cg.RunMetadata Receives the trace that `options` asks for.
---@return any
function Session:run(fetches, feed_dict, options, run_metadata)
  if not self._handle then errors.raise("RuntimeError", "Attempted to use a closed Session.") end
  local graph, elements = self.graph, self:_flatten_fetches(fetches)
  local fed, values = self:_flatten_feeds(feed_dict)
  local traced = run_metadata and options and options.trace_level > 0
  local timeout = options and options.timeout_in_ms ~= 0 and options.timeout_in_ms
    or self._config.operation_timeout_in_ms
  if self._placed < #graph._operations then self:_place_new_nodes() end
  self._runs = self._runs + 1
  self._watch:before_run(self._runs, fed, values)
  local results, trace, message, fault, culprits = native.run(
    self._handle,
    graph:_keys_of(elements),
    graph:_keys_of(fed),
    values,
    traced,
    timeout,
    self._dispatcher
  )
  if results then
    -- Forgetting what it has met sends the next such run this way again.
    if self._watch:after_run(elements) then self._keys = setmetatable({}, WEAK_KEYS) end
    if traced and run_metadata then run_metadata:_record(graph, trace) end
    return nest.pack(fetches, results)
  end
  local code = trace
  if fault == "feed" then error(feed_errors.new(fed[culprits], values[culprits], code, message), 0) end
  self:_raise_failure(elements, fed, values, code, message, fault, culprits)
end

---Calls `body(session)` with this as the default Session, for `eval`, and returns its results.
---@param body function
---@return any ...
function Session:as_default(body)
  default_session.push(self)
  return errors.finally(function() default_session.remove(self) end, body, self)
end

---What `cg.with` runs its body in.
---@param body function
---@return any ...
function Session:_enter(body)
  return self.graph:as_default(function() return self:as_default(body) end)
end

---Frees the variables' values. Closing twice does no harm.
function Session:close()
  if self._handle then native.close_session(self._handle) end
  self._handle = nil
  self._watch:finish()
end

---@return string
function Session:__tostring() return self._handle and "<cg.Session>" or "<cg.Session, closed>" end

---@param key any
---@return any
function Session:__index(key)
  if key == "graph_def" then return self.graph:as_graph_def() end
  return getmetatable(self)[key]
end

M.Session = api.publish(Session)

local checked_run = Session.run

---A run like an earlier one needs none of the checks and lists above, which would cost more than a small graph.
---@param self any
---@param fetches any
---@param feed_dict any
---@param ... any
---@return any
local function run(self, fetches, feed_dict, ...)
  local handle = type(self) == "table" and select("#", ...) == 0 and rawget(self, "_keys") and self._handle
  if not handle or self._placed < #self.graph._operations then
    return checked_run(self, fetches, feed_dict, ...)
  end
  local succeeded, results, message, fault, culprits = native.run_known(
    handle,
    self._keys,
    fetches,
    feed_dict,
    self._config.operation_timeout_in_ms,
    self._dispatcher
  )
  if not succeeded and not results then return checked_run(self, fetches, feed_dict) end
  self._runs = self._runs + 1
  if succeeded then return results end
  local fed, values = self:_flatten_feeds(feed_dict)
  self:_raise_failure(self:_flatten_fetches(fetches), fed, values, results, message, fault, culprits)
end
rawset(Session --[[@as table]], "run", run)
api.originals[run], api.labels[run] = checked_run, api.labels[checked_run]

---A Session that is the default one until it is closed, so that `x:eval()` and `op:run()` need no argument.
---@class cg.InteractiveSession: cg.Session
---@field _restore? function
---@overload fun(target?: string, graph?: cg.Graph, config?: cg.ConfigProto): cg.InteractiveSession
local InteractiveSession = class.new("InteractiveSession", Session)
InteractiveSession.__index = Session.__index

---@param target? string Only "", the process itself.
---@param graph? cg.Graph If given, it is the default graph until the Session is closed.
---@param config? cg.ConfigProto
function InteractiveSession:init(target, graph, config)
  Session.init(self, target, graph, config)
  default_session.push(self)
  local previous = graph and graphs._swap_global_default(graph)
  self._restore = function()
    default_session.remove(self)
    if graph then graphs._swap_global_default(previous) end
  end
end

---Frees the variables' values, and stops being the default.
function InteractiveSession:close()
  Session.close(self)
  if self._restore then self._restore() end
  self._restore = nil
end

M.InteractiveSession = api.publish(InteractiveSession)

---The devices of this process: one CPU.
---
---    print(cg.list_devices()[1].name) --> /job:localhost/replica:0/task:0/device:CPU:0
---@return cg.DeviceAttributes[]
function M.list_devices() return devices.list() end

---The Session that `eval` would use, or nil.
---@return cg.Session?
function M.get_default_session() return default_session.get() end

return M
