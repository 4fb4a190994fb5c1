-- The two ways to use a layer: calling an object, and the function that makes one and calls it.
local None = require("cg.core.none")
local api = require("cg.core.api")
local errors = require("cg.core.errors")
local text = require("cg.core.text")
local variable_scopes = require("cg.variables.scope")

local M = {}

---The positions of the parameters of a user's `call`, after `self` and the inputs. Nil if it takes them as they come.
---@param call function
---@return table<string, integer>?
local function positions_in(call)
  local info, positions = debug.getinfo(call, "u"), {}
  if info.isvararg then return nil end
  for k = 3, info.nparams do
    positions[debug.getlocal(call, k) or k] = k - 2
  end
  return not positions.options and positions or nil
end

---The arguments for a layer's `call`, with options put in the places of their names.
---@param layer any
---@param ... any What followed the inputs.
---@return table arguments A list with a `count`.
---@return any scope
function M.arguments(layer, ...)
  local arguments = { count = select("#", ...), ... }
  if not api.is_options(arguments[arguments.count]) then return arguments end
  local options, positions = {}, positions_in(layer.call)
  for key, value in pairs(arguments[arguments.count]) do
    options[key] = value
  end
  local scope = options.scope
  options.scope, arguments[arguments.count] = nil, not positions and options or nil
  for _, key in ipairs(positions and text.sorted_keys(options) or {}) do
    local position = assert(positions)[key]
    if not position then
      errors.raise(
        "TypeError",
        "the layer %s has no option '%s'%s",
        layer.name,
        key,
        text.suggestion(key, text.sorted_keys(positions --[[@as table]]))
      )
    elseif arguments[position] ~= nil then
      errors.raise("TypeError", "the layer %s: '%s' is given twice, by position and by name", layer.name, key)
    end
    arguments[position], arguments.count = options[key], math.max(arguments.count, position)
  end
  return arguments, scope ~= None and scope or nil
end

---The class and the parameters of each function form.
---@type table<function, { class: table, annotation: string }>
M.forms = {}

local LAST = " name?:string|cg.VariableScope reuse?:boolean|string"

---The function that makes a layer and applies it. It takes the inputs, the arguments of the class up to `name`, and
---`reuse`. Its `name` is taken as it is, so a second use of one is an error unless `reuse` is on.
---@param label string
---@param layer_class any
---@param reorder? fun(annotation: string): string For a function whose parameters differ from that.
---@return function
function M.function_form(label, layer_class, reorder)
  local annotation = "inputs:cg.TensorLike "
    .. assert(api.annotation_of(api.originals[layer_class.init])):gsub(" ?name%?:.*", "")
    .. LAST
  if reorder then annotation = reorder(annotation) end
  local form = api.wrap_named("cg.layers." .. label, annotation, function(arguments)
    local inputs, name, reuse, training =
      arguments.inputs, arguments.name, arguments.reuse, arguments.training
    variable_scopes._check_reuse(reuse)
    arguments.inputs, arguments.reuse, arguments.training = nil, nil, nil
    arguments.name = type(name) == "string" and name or nil
    local layer = layer_class(arguments)
    layer._given_scope, layer._reuse = name, reuse
    return layer(inputs, training)
  end)
  M.forms[form] = { class = layer_class, annotation = annotation }
  return form
end

return M
