-- The types that files store weights in and that we lack. A wider type carries their values exactly, through the
-- ops that only move elements, to a Cast or a Dequantize. Arithmetic in them stays unsupported.
local array = require("cg.core.array")
local attributes = require("cg.exchange.attributes")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local tools = require("cg.exchange.translations.tools")

local M = {}

---@param fraction_bits integer Of a float with 16 bits.
---@return fun(bits: integer): number
local function float_decoder(fraction_bits)
  local one, top = 2 ^ fraction_bits, 2 ^ (15 - fraction_bits) - 1
  return function(bits)
    local sign, exponent, fraction = bits < 2 ^ 15 and 1 or -1, math.floor(bits % 2 ^ 15 / one), bits % one
    if exponent == top then return fraction == 0 and sign * math.huge or 0 / 0 end
    return sign * (fraction / one + math.min(exponent, 1)) * 2 ^ (math.max(exponent, 1) - (top - 1) / 2)
  end
end

---@class cg.NarrowType
---@field carrier cg.DType
---@field bits integer
---@field lowest? integer Of an integer type.
---@field decode? fun(bits: integer): number Unless the carrier has the same bits.
---@field values? cg.Array What `decode` gives for each pattern of bits.

---@param bits integer
---@return integer
local function signed_byte(bits) return (bits + 128) % 256 - 128 end

---By TensorFlow's numbers.
---@type table<integer, cg.NarrowType>
M.TYPES = {
  [6] = { carrier = dtypes.int16, bits = 8, lowest = -128, decode = signed_byte }, -- int8
  [11] = { carrier = dtypes.int16, bits = 8, lowest = -128, decode = signed_byte }, -- qint8
  [12] = { carrier = dtypes.uint8, bits = 8, lowest = 0 }, -- quint8
  [13] = { carrier = dtypes.int32, bits = 32, lowest = -2 ^ 31 }, -- qint32
  [14] = { carrier = dtypes.float32, bits = 16, decode = float_decoder(7) }, -- bfloat16
  [15] = { carrier = dtypes.int16, bits = 16, lowest = -2 ^ 15 }, -- qint16
  [16] = { carrier = dtypes.int32, bits = 16, lowest = 0, decode = math.floor }, -- quint16
  [17] = { carrier = dtypes.int32, bits = 16, lowest = 0, decode = math.floor }, -- uint16
  [19] = { carrier = dtypes.float32, bits = 16, decode = float_decoder(10) }, -- half
}

---The attribute that may name such a type, for each op that can carry it.
local CARRYING =
  { Const = "dtype", Placeholder = "dtype", Cast = "SrcT", Gather = "Tparams", GatherV2 = "Tparams" }
for op in
  ("Identity Reshape ExpandDims Squeeze Transpose Slice StridedSlice ConcatV2 Pack Shape"):gmatch("%S+")
do
  CARRYING[op] = "T"
end

---@param proto table A TensorProto with `tensor_content`.
---@param narrow cg.NarrowType
---@return cg.Array
local function decoded_content(proto, narrow)
  local count = 2 ^ narrow.bits
  if not narrow.values then
    local values = {}
    for bits = 0, count - 1 do
      values[bits + 1] = narrow.decode(bits)
    end
    narrow.values = native.array(values, narrow.carrier.as_datatype_enum)
  end
  local stored = native.array_from_proto({
    dtype = (narrow.bits == 8 and dtypes.uint8 or dtypes.int16).as_datatype_enum,
    tensor_shape = proto.tensor_shape,
    tensor_content = proto.tensor_content,
  })
  local bits =
    kernels.apply("FloorMod", { kernels.cast(stored, dtypes.int32), array.new(count, dtypes.int32) })
  return kernels.gather(narrow.values, bits, 0)
end

---@param value table The AttrValue of a Const.
---@param narrow cg.NarrowType
---@return table proto With the carrier's type.
local function widened(value, narrow)
  local proto = value.tensor or attributes.convert("value", value, "tensor")
  if M.TYPES[proto.dtype] ~= narrow then errors.raise("ValueError", "its value is not of its type") end
  if narrow.decode and proto.tensor_content ~= "" then
    return native.decode("TensorProto", native.serialize_array(decoded_content(proto, narrow)))
  end
  local wide = {}
  for field, content in pairs(proto) do
    wide[field] = content
  end
  wide.dtype, wide.half_val, wide.float_val = narrow.carrier.as_datatype_enum, {}, {}
  for k, bits in ipairs(narrow.carrier.is_floating and proto.half_val or {}) do
    wide.float_val[k] = narrow.decode(bits % 2 ^ 16)
  end
  return wide
end

---@param op string
---@param translation cg.Translation
---@return cg.Translation
function M.around(op, translation)
  local name = CARRYING[op]
  if not name then return translation end
  return function(draft, node, scope)
    local narrow = M.TYPES[(draft.def.attr[name] or {}).type]
    if narrow and not (op == "Placeholder" and narrow.carrier.is_floating) then -- a feed would not be rounded
      local changes = { [name] = { type = narrow.carrier.as_datatype_enum } }
      if op == "Const" then changes.value = { tensor = widened(draft.def.attr.value or {}, narrow) } end
      tools.revise(draft, changes)
    end
    return translation(draft, node, scope)
  end
end

return M
