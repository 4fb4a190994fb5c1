-- NumPy's types of numbers, as the Arrays that hold their values.
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local logic = require("cg.np.logic")
local statistics = require("cg.np.statistics")

---@param halves cg.Array The bits of float16 numbers, as integers that are not negative.
---@return cg.Array
local function from_halves(halves)
  local values = {}
  for bits = 0, 0x7FFF do
    local exponent, fraction = math.floor(bits / 1024), bits % 1024
    local size = exponent == 0 and fraction * 2 ^ -24
      or exponent < 31 and (1024 + fraction) * 2 ^ (exponent - 25)
      or (fraction == 0 and math.huge or 0 / 0)
    values[bits + 1], values[bits + 0x8001] = size, -size
  end
  return kernels.gather(array.new(values, dtypes.float32), halves, 0)
end

---@param signed cg.Array Unsigned numbers that were read as signed ones.
---@param dtype cg.DType A wider type.
---@return cg.Array
local function unsigned(signed, dtype) return kernels.cast(signed, dtype) % 2 ^ (8 * signed.dtype.size) end

---For each of NumPy's types, the type that its bytes are read as, and what then gives its values.
---@type table<string, { [1]: cg.DType, [2]?: fun(raw: cg.Array, label: string): cg.Array }>
local NUMBER_TYPES = {
  f4 = { dtypes.float32 },
  f8 = { dtypes.float64 },
  i2 = { dtypes.int16 },
  i4 = { dtypes.int32 },
  i8 = { dtypes.int64 },
  u1 = { dtypes.uint8 },
  b1 = { dtypes.uint8, kernels.booleans },
  i1 = { dtypes.uint8, function(raw) return (kernels.cast(raw, dtypes.int16) + 128) % 256 - 128 end },
  u2 = { dtypes.int16, function(raw) return unsigned(raw, dtypes.int32) end },
  u4 = { dtypes.int32, function(raw) return unsigned(raw, dtypes.int64) end },
  f2 = { dtypes.int16, function(raw) return from_halves(unsigned(raw, dtypes.int32)) end },
  u8 = {
    dtypes.int64,
    function(raw, label)
      if statistics.any(logic.less(raw, 0)) then
        errors.raise("ValueError", "%s holds a uint64 of 2^63 or more, which no type here can hold", label)
      end
      return raw
    end,
  },
}

return NUMBER_TYPES
