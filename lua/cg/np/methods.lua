-- Gives Arrays their operators, and their methods: the functions of cg.np whose first argument is an Array.
local api = require("cg.core.api")
local array = require("cg.core.array")
local build = require("cg.core.build")
local errors = require("cg.core.errors")
local native = require("cg.native")
local slice_spec = require("cg.core.slice_spec")

local MODULES = { "access", "arithmetic", "statistics", "shapes", "logic", "unary", "products", "ordering" }

---@param fn function
---@param a cg.Array
---@param ... any
---@return any
local function with_spread_list(fn, a, ...)
  if type((...)) == "number" and not api.is_options((select(-1, ...))) then return fn(a, { ... }) end
  return fn(a, ...)
end

---Where NumPy's method differs from its function. Each gets the function, then the method's arguments.
---@type table<string, function>
local ADAPTERS = {
  reshape = with_spread_list,
  transpose = with_spread_list,
  compress = function(fn, a, condition, ...) return fn(condition, a, ...) end,
  sort = function(fn, a, ...)
    require("cg.np.kernels").overwrite(a, fn(a, ...))
    return a
  end,
}

---@type table<string, function>
local methods = {}

---@param name string
---@return function?
local function find_method(name)
  for _, module in ipairs(name:find("^_") and {} or MODULES) do
    local fn = require("cg.np." .. module)[name]
    if type(fn) == "function" then
      local wrapped = api.wrap("Array:" .. name, fn)
      return function(self, ...)
        if not array.is(self) then
          errors.raise(
            "TypeError",
            "%s is a method of Array: call it with a colon, as in a:%s(...)",
            name,
            name
          )
        end
        if ADAPTERS[name] then return ADAPTERS[name](wrapped, self, ...) end
        return wrapped(self, ...)
      end
    end
  end
end

---@param a cg.Array
---@param name string
---@return any
native.shared.array_member = function(a, name)
  if name == "T" then return require("cg.np.shapes").transpose(a) end
  methods[name] = methods[name] or find_method(name)
  return methods[name] or slice_spec.refuse_in_brackets(name)
end

local metatable = native.array_metatable
for event, name in pairs({
  add = "add",
  sub = "subtract",
  mul = "multiply",
  div = "divide",
  mod = "mod",
  pow = "power",
}) do
  event = "__" .. event
  metatable[event] = function(x, y)
    if build.is_tensor(y) then return getmetatable(y)[event](x, y) end
    return require("cg.np.arithmetic")[name](x, y)
  end
end
metatable.__unm = function(x) return require("cg.np.unary").negative(x) end
metatable.__tostring = function(a) return require("cg.np.format").tostring(a) end
metatable.__concat = function(a, b) return tostring(a) .. tostring(b) end

metatable.__lt = function()
  errors.raise("TypeError", "Lua's < and > give one boolean; compare Arrays with a:less(b) or a:greater(b)")
end
metatable.__le = metatable.__lt
