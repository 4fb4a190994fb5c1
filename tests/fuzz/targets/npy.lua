-- NumPy's .npy and .npz files. An input that starts with "{" is a header and its elements; it gets the right length.
local cg = require("cg")
local harness = require("fuzz.harness")
local support = require("support")

local M = {}

local TYPES = { "<f2", ">f4", "<f8", "|i1", ">i2", "<u2", "<u4", ">u8", "|b1", "|S2", "<U1", ">U2", "|S0" }

function M.seeds()
  local seeds = harness.contents_of("tests/np/files/*.np?")
  for k, code in ipairs(TYPES) do
    local header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%d, 2), }\n"
    local size = tonumber(code:sub(3)) * (code:find("U") and 4 or 1)
    for _, rows in ipairs({ 0, 3 }) do
      table.insert(
        seeds,
        header:format(code, k % 2 == 0 and "True" or "False", rows) .. ("\0"):rep(2 * rows * size)
      )
    end
  end
  cg.np.savez_compressed(harness.folder .. "/seed.npz", { a = cg.np.arange(9), b = cg.array({ "é" }) })
  table.insert(seeds, support.read(harness.folder .. "/seed.npz"))
  return seeds
end

function M.words()
  return { "True", "False", "99999999999", "4294967296", "0,", "1,1,1,", "3L", unpack(TYPES) }
end

function M.run(input)
  local length = input:find("^{") and input:find("\n")
  if length then input = "\147NUMPY\1\0" .. string.char(length % 256, math.floor(length / 256)) .. input end
  local loaded = cg.np.load(harness.file("array", input))
  for _, array in pairs(type(loaded) == "table" and loaded or { loaded }) do
    array:copy()
  end
end

return M
