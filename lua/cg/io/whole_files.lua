-- Ops on whole files. They look at the file system anew in each run.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")

local M = {}

---The bytes of a file, as a scalar string. An error in decoding them names the file.
---@param filename cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.read_file(filename, name) return build.op("ReadFile", { filename }, nil, name) end

---An Operation that writes a scalar string to a file, and makes its folder. A failure leaves the old file as it was.
---@param filename cg.TensorLike
---@param contents cg.TensorLike
---@param name? string
---@return cg.Operation
function M.write_file(filename, contents, name)
  return build.node("WriteFile", { filename, contents }, nil, name)
end

---The sorted paths that match a pattern, or any of a list of patterns, as `cg.gfile.Glob` finds them.
---@param pattern cg.TensorLike
---@param name? string
---@return cg.Tensor
function M.matching_files(pattern, name) return build.op("MatchingFiles", { pattern }, nil, name) end

derivative.none("its inputs are strings", "ReadFile", "WriteFile", "MatchingFiles")

return M
