-- The Scaffold: the ops that start a model, and its Saver.
local Saver = require("cg.saving.saver")
local api = require("cg.core.api")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local graphs = require("cg.core.graph")
local scopes = require("cg.core.scopes")
local summaries = require("cg.summary.ops")
local variables = require("cg.variables")

local GraphKeys = scopes.GraphKeys

local M = {}

---What a monitored session needs besides the model. Whatever is left out is taken from the collection of its name, or
---else made when the session is.
---@class cg.Scaffold
---@field init_op any
---@field init_feed_dict? table
---@field init_fn? fun(session: cg.Session)
---@field ready_op any
---@field ready_for_local_init_op any
---@field local_init_op any
---@field summary_op any
---@field saver? cg.Saver
---@field _given_init_fn? cg.Callable
---@overload fun(...: any): cg.Scaffold
local Scaffold = class.new("Scaffold")

---@param init_op? any Initializes the global variables, when there is no checkpoint.
---@param init_feed_dict? table The feeds of `init_op`.
---@param init_fn? cg.Callable Called as `init_fn(scaffold, session)` after `init_op`.
---@param ready_op? any Gives the names of the variables that lack a value. If there are any, the session is not made.
---@param ready_for_local_init_op? any The same, before `local_init_op`.
---@param local_init_op? any Initializes the local variables, with a checkpoint or without.
---@param summary_op? any All summaries if left out.
---@param saver? cg.Saver
---@param copy_from_scaffold? cg.Scaffold Supplies what is left out.
function Scaffold:init(
  init_op,
  init_feed_dict,
  init_fn,
  ready_op,
  ready_for_local_init_op,
  local_init_op,
  summary_op,
  saver,
  copy_from_scaffold
)
  local other = copy_from_scaffold or {}
  self.init_op, self.init_feed_dict = init_op or other.init_op, init_feed_dict or other.init_feed_dict
  self.ready_op, self.local_init_op = ready_op or other.ready_op, local_init_op or other.local_init_op
  self.ready_for_local_init_op = ready_for_local_init_op or other.ready_for_local_init_op
  self.summary_op, self.saver = summary_op or other.summary_op, saver or other.saver
  local given = init_fn or other._given_init_fn
  self._given_init_fn, self.init_fn = given, given and function(session) given(self, session) end
end

---The one item of a collection, which `make` supplies if it is empty.
---@param name string
---@param key string
---@param make fun(): any
---@return any
local function found_or_made(name, key, make)
  local items = scopes.get_collection(key)
  if #items > 1 then
    local message = "the collection '%s' has %d items; choose one, as in cg.train.Scaffold({ %s = ... })"
    errors.raise("RuntimeError", message, key, #items, name)
  end
  local item = items[1] or make()
  if item and not scopes.get_collection(key)[1] then scopes.add_to_collection(key, item) end
  return item
end

---@type any[][]
local DEFAULTS = {
  { "init_op", GraphKeys.INIT_OP, variables.global_variables_initializer },
  { "ready_op", GraphKeys.READY_OP, variables.report_uninitialized_variables },
  {
    "ready_for_local_init_op",
    GraphKeys.READY_FOR_LOCAL_INIT_OP,
    function() return variables.report_uninitialized_variables(variables.global_variables()) end,
  },
  { "local_init_op", GraphKeys.LOCAL_INIT_OP, variables.local_variables_initializer },
  { "summary_op", GraphKeys.SUMMARY_OP, summaries.merge_all },
  { "saver", GraphKeys.SAVERS, function() return Saver({ allow_empty = true }) end },
}

---Makes what is missing, and finalizes the default graph.
---@return cg.Scaffold
function Scaffold:finalize()
  for _, default in ipairs(DEFAULTS) do
    self[default[1]] = self[default[1]] or found_or_made(unpack(default))
  end
  self.saver:build()
  graphs.get_default_graph():finalize()
  return self
end

M.Scaffold = api.publish(Scaffold)

return M
