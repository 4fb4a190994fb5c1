-- What the files that tests/np/record.py has NumPy write must give.
local assert = require("luassert")
local cg = require("cg")
local support = require("support")
local np, same = cg.np, support.same

local M = {}

local WIDENED = {
  f2 = "float32",
  f4 = "float32",
  f8 = "float64",
  i1 = "int16",
  i2 = "int16",
  i4 = "int32",
  i8 = "int64",
  u1 = "uint8",
  u2 = "int32",
  u4 = "int64",
  u8 = "int64",
}

function M.check_types(folder)
  local arrays, counts = np.load(folder .. "/types.npz"), np.arange(24):reshape(2, 3, 4)
  for code, name in pairs(WIDENED) do
    for _, a in ipairs({ arrays[code], arrays[code .. "_big"] }) do
      same({ name, counts }, { a.dtype.name, a })
    end
  end
  same({ counts, np.equal(counts % 2, 1) }, { arrays.fortran, arrays.bool })
  for bytes in ("124"):gmatch(".") do
    local span = 256 ^ bytes
    same(
      { { -span / 2, span / 2 - 1 }, { 0, span - 1 } },
      { arrays["i" .. bytes .. "_limits"], arrays["u" .. bytes .. "_limits"] }
    )
  end
  support.close({ -65504, 2 ^ -24, 0.333251953125, math.huge, 0 / 0 }, arrays.f2_limits, 0)
  same({ {}, 0.1, { 0, 3 } }, { arrays.scalar.shape, arrays.scalar:item(), arrays.empty.shape })
  same(
    { { { "", "café" }, { "猫😀", "a b" } }, { "é", "ab" }, { "\255\0a", "" } },
    { arrays.text, arrays.text_big, arrays.bytes }
  )
end

function M.check_containers(folder)
  for _, name in ipairs({ "matrix", "version2", "version3" }) do
    same({ { 1.5, -2.5, 0 }, { 4.25, 0.5, -3 } }, np.load(("%s/%s.npy"):format(folder, name)))
  end
  local arrays = np.load(folder .. "/plain.npz")
  same({ arr_0 = { 1, 2 }, ["dense/kernel:0"] = { { 0.5 } } }, arrays)
  assert.are.same({ "arr_0", "dense/kernel:0" }, arrays.files)
  support.raises("KeyError", function() return arrays.w end, "no array 'w'", "arr_0")
end

function M.check_refusals(folder)
  for name, reason in pairs({
    ["pickled.npy"] = "pickled Python objects",
    ["pickled.npz"] = "'objects.npy' in",
    ["complex.npy"] = "complex numbers",
    ["dates.npy"] = "dates;",
    ["records.npy"] = "named fields",
    ["huge_uint64.npy"] = "2^63",
    ["nine_axes.npy"] = "9 axes",
  }) do
    support.raises("ValueError", function() np.load(folder .. "/" .. name) end, name, reason)
  end
end

return M
