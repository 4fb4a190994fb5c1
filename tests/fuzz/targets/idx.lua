-- IDX files, plain and gzipped.
local harness = require("fuzz.harness")
local native = require("cg.native")

local M = {}

function M.seeds()
  local images, labels = "\0\0\8\3\0\0\0\2\0\0\0\2\0\0\0\3" .. ("\7"):rep(12), "\0\0\8\1\0\0\0\3\1\2\3"
  return { images, labels, harness.gzipped(images), harness.gzipped(labels), "\0\0\8\0\1", "<html></html>" }
end

function M.run(input) native.read_idx(harness.file("idx", input), true):copy() end

return M
