-- Variable scopes: the names and defaults under which get_variable makes and finds variables.
local None = require("cg.core.none")
local OpenedScopes = require("cg.variables.opened_scopes")
local api = require("cg.core.api")
local build = require("cg.core.build")
local class = require("cg.core.class")
local errors = require("cg.core.errors")
local scopes = require("cg.core.scopes")
local text = require("cg.core.text")

local M = {}

---As `reuse`: finds a variable if it exists, and otherwise makes it.
M.AUTO_REUSE = "AUTO_REUSE"

---A prefix for the names of variables, with the defaults that `get_variable` uses under it.
---@class cg.VariableScope
---@field name string
---@field reuse boolean|string
---@field original_name_scope string The name scope that was opened with it.
---@field initializer? any
---@field regularizer? cg.Callable
---@field constraint? cg.Callable
---@field custom_getter? function
---@field dtype? cg.DType
---@overload fun(): cg.VariableScope
local VariableScope = class.new("VariableScope")

function VariableScope:init()
  self.name, self.reuse, self.original_name_scope = "", false, ""
end

---From now on in this scope, `get_variable` finds variables instead of making them.
function VariableScope:reuse_variables() self.reuse = true end

---Sets the default initializer from now on.
---@param initializer? any
function VariableScope:set_initializer(initializer) self.initializer = initializer end

---Sets the default regularizer from now on.
---@param regularizer? cg.Callable
function VariableScope:set_regularizer(regularizer) self.regularizer = regularizer end

---Sets the default type from now on.
---@param dtype cg.DType
function VariableScope:set_dtype(dtype) self.dtype = dtype end

---The items of a collection whose names lie in this scope.
---@param name any
---@return any[]
function VariableScope:get_collection(name) return scopes.get_collection(name, self:_inner_name("")) end

---The trainable variables in this scope.
---@return cg.Variable[]
function VariableScope:trainable_variables() return self:get_collection(scopes.GraphKeys.TRAINABLE_VARIABLES) end

---The global variables in this scope.
---@return cg.Variable[]
function VariableScope:global_variables() return self:get_collection(scopes.GraphKeys.GLOBAL_VARIABLES) end

---The local variables in this scope.
---@return cg.Variable[]
function VariableScope:local_variables() return self:get_collection(scopes.GraphKeys.LOCAL_VARIABLES) end

---@param name string
---@return string
function VariableScope:_inner_name(name) return self.name ~= "" and self.name .. "/" .. name or name end

---@return string
function VariableScope:__tostring() return ("<cg.VariableScope '%s'>"):format(self.name) end

api.publish(VariableScope)

---What a graph keeps for get_variable.
---@class cg.VariableStore
---@field variables table<string, cg.Variable> By full name.
---@field current cg.VariableScope
---@field opened cg.OpenedScopes

---@return cg.VariableStore
function M._store()
  local graph = build.graph_of(nil)._root
  graph._variable_store = graph._variable_store
    or { variables = {}, current = VariableScope(), opened = OpenedScopes() }
  return graph._variable_store
end

---The current variable scope.
---@return cg.VariableScope
function M.get_variable_scope() return M._store().current end

---@param outer? function
---@param inner? function
---@return function?
local function chained(outer, inner)
  if not outer or not inner then return inner or outer end
  return function(getter, ...)
    return inner(function(...) return outer(getter, ...) end, ...)
  end
end

---Leaving a named scope frees the default names inside it, so that a second visit finds the same layers. Leaving one
---that was re-entered as an object restores them.
---@param store cg.VariableStore
---@param scope cg.VariableScope
---@param is_reentered boolean
---@param body function
---@return any ...
local function inside(store, scope, is_reentered, body)
  local outer, opened = store.current, store.opened
  if is_reentered then opened:mark() end
  store.current = scope
  opened:open(scope.name)
  return errors.finally(function()
    store.current = outer
    if is_reentered then return opened:restore() end
    opened:clear_inside(scope.name)
  end, body, scope)
end

---@class cg.ScopeSettings
---@field default_name? string
---@field reuse? boolean|string
---@field keeps_name_scope? boolean
---@field custom_getter? function
---@field defaults? table<string, any> Fields of the scope.

---@param name_or_scope? string|cg.VariableScope
---@param settings cg.ScopeSettings
---@param body fun(scope: cg.VariableScope): ...
---@return any ...
function M._enter(name_or_scope, settings, body)
  local store, graph, scope = M._store(), build.graph_of(nil), VariableScope()
  local is_reentered = class.is(name_or_scope, "VariableScope")
  for key, value in
    pairs(is_reentered and name_or_scope or store.current --[[@as table]])
  do
    scope[key] = value
  end
  for key, value in pairs(settings.defaults or {}) do
    scope[key] = value
  end
  scope.reuse, scope.custom_getter =
    settings.reuse or scope.reuse, chained(scope.custom_getter, settings.custom_getter)
  local ops_name = is_reentered and scope.name:match("[^/]*$") or name_or_scope or settings.default_name
  ---@cast ops_name string
  if not is_reentered then
    local name = store.current:_inner_name(ops_name)
    scope.name = name_or_scope and name or store.opened:unused(name)
  end
  local function enter()
    if not is_reentered then scope.original_name_scope = graph._names.scope end
    return inside(store, scope, is_reentered, body)
  end
  if settings.keeps_name_scope or ops_name == "" then return enter() end
  return graph:name_scope(ops_name, enter)
end

---Calls `body(scope)` and returns its results. In it, `get_variable` and layers put the scope before their names, and
---take its defaults, which inner scopes inherit. It also opens a name scope.
---
---    local a = cg.variable_scope("model", function() return cg.get_variable("w", { 2 }) end)
---    local b = cg.variable_scope("model", { reuse = true }, function() return cg.get_variable("w") end)
---    print(a.name, a == b) --> model/w:0  true
---@param name_or_scope? string|cg.VariableScope A scope object is re-entered, wherever the call is.
---@param default_name? string Used, with a number if it is taken, when there is no name.
---@param values? any[] Tensors whose graph becomes the default.
---@param initializer? any
---@param regularizer? cg.Callable
---@param caching_device? string Has no effect, since there is one device.
---@param partitioner? any Not supported.
---@param custom_getter? function Called as `custom_getter(getter, name, options)` in place of `getter(name, options)`.
---@param reuse? boolean|string True finds variables instead of making them; cg.AUTO_REUSE does either. False inherits.
---@param dtype? cg.DType
---@param use_resource? boolean Has no effect: the order of reads and writes is always defined.
---@param constraint? cg.Callable
---@param auxiliary_name_scope? boolean If false, no name scope is opened.
---@param body function
---@return any ...
function M.variable_scope(
  name_or_scope,
  default_name,
  values,
  initializer,
  regularizer,
  caching_device,
  partitioner,
  custom_getter,
  reuse,
  dtype,
  use_resource,
  constraint,
  auxiliary_name_scope,
  body
)
  api.unsupported("partitioner", partitioner)
  M._check_reuse(reuse)
  if not name_or_scope and not default_name then
    errors.raise("TypeError", "variable_scope needs a name, a scope or a default_name")
  end
  if not name_or_scope and reuse then
    errors.raise("ValueError", "`reuse` needs a name or a scope: a default_name is always a new one")
  end
  local settings = {
    default_name = default_name,
    reuse = reuse,
    keeps_name_scope = auxiliary_name_scope == false,
    custom_getter = custom_getter,
    defaults = {
      initializer = initializer,
      regularizer = regularizer,
      dtype = dtype,
      constraint = constraint,
    },
  }
  return build.graph_of(values):as_default(function() return M._enter(name_or_scope, settings, body) end)
end

---@param reuse any
function M._check_reuse(reuse)
  if reuse and reuse ~= true and reuse ~= M.AUTO_REUSE and reuse ~= None then
    errors.raise("ValueError", "`reuse` must be true, false or cg.AUTO_REUSE, not %s", text.describe(reuse))
  end
end

return M
