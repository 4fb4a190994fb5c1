-- Reading a whole file, and recognizing one of another kind than was asked for.
local errors = require("cg.core.errors")
local native = require("cg.native")

local M = {}

M.LONGEST_STRING = 2 ^ 31 - 512

local SIGNATURES = {
  { "^\147NUMPY", "a NumPy file, which cg.np.load reads" },
  { "^PK\3\4", "a ZIP archive, such as a workbook (save it as CSV) or an .npz file (use cg.np.load)" },
  { "^\208\207\17\224", "an Excel workbook; save it as CSV" },
  { "^\31\139", "gzipped; unpack it first" },
  { "^\128[\2-\5]", "a Python pickle, which only Python can read" },
  { "^\137HDF", "an HDF5 file" },
  { "^%%PDF%-", "a PDF document" },
  { "^{\\rtf", "rich text; save it as plain text" },
  { "^%s*<[!?hH][dDxXtT][oOmM]", "an HTML or XML page; a download may have fetched the page about the file" },
  { "^version https://git%-lfs", "a Git LFS pointer; run `git lfs pull`" },
}

---What a file is and what to do about it, if its start gives that away.
---@param contents string
---@return string?
function M.kind_of(contents)
  for _, signature in ipairs(SIGNATURES) do
    if contents:find(signature[1]) then return signature[2] end
  end
end

---@param path string
---@param count integer
---@return string
function M.read_start(path, count)
  local file = errors.check_io("read", path, io.open(path, "rb"))
  local start, message, number = file:read(count)
  file:close()
  return errors.check_io("read", path, start, message, number) or ""
end

---@param path string
---@return string
function M.read(path)
  local _, size = native.stat(path)
  local file = errors.check_io("read", path, io.open(path, "rb"))
  local pieces, total = {}, 0
  errors.finally(function() file:close() end, function()
    -- In pieces, since a pipe has no size and a device may have no end.
    repeat
      local piece = errors.check_io("read", path, file:read(2 ^ 20))
      pieces[#pieces + 1], total = piece, total + #(piece or "")
      if math.max(total, size or 0) > M.LONGEST_STRING then
        errors.raise("ResourceExhaustedError", "'%s' has 2 GB or more, which is too much to read", path)
      end
    until not piece
  end)
  return table.concat(pieces)
end

return M
