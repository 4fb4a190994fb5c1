-- The state of input that lives outside a Session: the script's random generators, and the MNIST readers.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local ordering = require("cg.np.ordering")
local places = require("cg.datasets.places")
local text = require("cg.core.text")

local M = {}

local READERS, READER, IN_USE = "_CGLUA_READERS", "_CGLUA_READER/", "_CGLUA_GENERATORS_IN_USE"

---@class cg.resuming.Generator
---@field key string
---@field get fun(): cg.Array?
---@field set fun(state: cg.Array, only_check?: boolean): boolean
---@field idle_at? integer The fingerprint of the state that was last captured, if that training drew nothing from it.

---@type cg.resuming.Generator[]
local GENERATORS = {
  { key = "_CGLUA_NP_RANDOM", get = native.random_state, set = native.set_random_state },
  { key = "_CGLUA_MATH_RANDOM", get = native.lua_random_state, set = native.set_lua_random_state },
}

---For each generator of a Session's training: the fingerprint of its first state, or true once it has been used.
---@type table<cg.Session, (integer|true)[]>
local uses = setmetatable({}, { __mode = "k" })

---@param session cg.Session
---@param tensors table<string, cg.Array> Receives the state.
function M.capture(session, tensors)
  local readers = places.capture()
  local names = text.sorted_keys(readers)
  for _, name in ipairs(names) do
    local place = readers[name]
    local counts = kernels.integers({ place.epochs_completed, place.position })
    tensors[READER .. name] = kernels.apply("ConcatV2", { counts, place.order, kernels.integers(0) })
  end
  if names[1] then tensors[READERS] = array.new(names, dtypes.string) end

  local use, in_use = uses[session] or {}, {}
  if names[1] then use[1] = true end -- the readers draw from cg.np.random
  for k, generator in ipairs(GENERATORS) do
    local state = generator.get()
    local fingerprint = state and native.fingerprint(state) or 0
    generator.idle_at = use[k] == fingerprint and fingerprint or nil
    use[k] = (use[k] == nil or use[k] == fingerprint) and fingerprint or true
    tensors[generator.key], in_use[k] = state, use[k] == true
  end
  uses[session], tensors[IN_USE] = use, array.new(in_use, dtypes.bool)
end

---@param value any
---@param dtype cg.DType
---@return boolean
local function is_vector(value, dtype) return array.is(value) and value.dtype == dtype and value.ndim == 1 end

---@param saved any
---@return cg.Place? place Nil unless the order is a permutation, with the position in it.
local function place_from(saved)
  if not is_vector(saved, dtypes.int64) or saved.size < 3 then return nil end
  local count, epochs, position = saved.size - 2, saved[1], saved[2]
  local order = kernels.gather(saved, kernels.range(count) + 2, 0)
  local is_order = native.array_bytes(ordering.sort(order)) == native.array_bytes(kernels.range(count))
  if not is_order or epochs < 0 or position < 0 or position > count then return nil end
  return { order = order, position = position, epochs_completed = epochs }
end

---Checks the saved state, and changes nothing yet.
---@param get_tensor fun(key: string): any
---@return fun(session: cg.Session)? restore Nil if it is damaged.
function M.read(get_tensor)
  local names, in_use, readers, states = get_tensor(READERS), get_tensor(IN_USE), {}, {}
  if names ~= nil and not is_vector(names, dtypes.string) then return nil end
  if not is_vector(in_use, dtypes.bool) or in_use.size ~= #GENERATORS then return nil end
  for _, name in ipairs(names and native.array_to_table(names) or {}) do
    readers[name] = name:find("^[%w_]+$") and place_from(get_tensor(READER .. name))
    if not readers[name] then return nil end
  end
  for k, generator in ipairs(GENERATORS) do
    states[k] = get_tensor(generator.key)
    if states[k] ~= nil and not (array.is(states[k]) and generator.set(states[k], true)) then return nil end
  end
  return function(session)
    places.restore(session, readers)
    uses[session] = {}
    for k, generator in ipairs(GENERATORS) do
      -- A script that trains in stages would otherwise draw the same numbers again between them.
      local is_the_scripts_own = states[k] and generator.idle_at == native.fingerprint(states[k])
      if states[k] and not is_the_scripts_own then generator.set(states[k]) end
      local state = generator.get()
      uses[session][k] = in_use[k] or state and native.fingerprint(state) or 0
    end
  end
end

return M
