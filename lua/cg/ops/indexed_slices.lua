-- The sparse gradient of a look-up.
local api = require("cg.core.api")
local arithmetic = require("cg.ops.arithmetic")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local operators = require("cg.ops.operators")
local unary = require("cg.ops.unary")

local M = {}

---A tensor that is zero but for some rows: row `indices[k]` has `values[k]` added to it. It is the gradient of
---`gather` and `embedding_lookup`. Optimizers and clipping keep it sparse; any other op, and a run, makes it dense.
---@class cg.IndexedSlices: cg.Tensor
---@field values cg.Tensor
---@field indices cg.Tensor
---@field dense_shape? cg.Tensor
---@field _dense? cg.Tensor Made at once, so that fetching it adds no node. It runs only if it is used.
---@overload fun(values: any, indices: any, dense_shape?: any): cg.IndexedSlices
local IndexedSlices = class.new("IndexedSlices")

---@param values cg.TensorLike
---@param indices cg.TensorLike A vector with one entry for each row of `values`.
---@param dense_shape? cg.TensorLike Needed to make it dense.
function IndexedSlices:init(values, indices, dense_shape)
  build.scope("IndexedSlices", { values, indices }, function()
    self.values, self.indices = build.tensor(values, nil, "values"), build.indices(indices, "indices")
    self.dense_shape = dense_shape and build.indices(dense_shape, "dense_shape")
    self._dense = dense_shape
      and build.op("UnsortedSegmentSum", { self.values, self.indices, self.dense_shape[1] }, nil, "dense")
    self.graph = build.graph_of(nil)
  end)
  local rows = self.values
  self.name, self.dtype, self.op, self.device = rows.name, rows.dtype, rows.op, rows.device
  self.shape = self._dense and self._dense.shape
end

---@return cg.Tensor
function IndexedSlices:_as_tensor()
  if not self._dense then
    errors.raise("ValueError", "%s cannot be made dense without a dense_shape", self)
  end
  return self._dense
end
IndexedSlices._as_element = IndexedSlices._as_tensor

---@return integer[]?
function IndexedSlices:_dims() return self._dense and self._dense:_dims() end

---The same rows, with other values.
---@param values cg.Tensor
---@return cg.IndexedSlices
function IndexedSlices:_with(values) return IndexedSlices(values, self.indices, self.dense_shape) end

---The same tensor, with each row listed once.
---@return cg.IndexedSlices
function IndexedSlices:_summed()
  local rows, positions = unpack(build.node("Unique", { self.indices }).outputs)
  return IndexedSlices(
    build.op("UnsortedSegmentSum", { self.values, positions, build.op("Size", { rows }) }),
    rows,
    self.dense_shape
  )
end

---@return string
function IndexedSlices:__tostring()
  return ("IndexedSlices(indices=%s, values=%s, dense_shape=%s)"):format(
    self.indices,
    self.values,
    self.dense_shape or "None"
  )
end

M.IndexedSlices = api.publish(IndexedSlices)
operators.install(IndexedSlices)

---The sum of gradients, which is sparse if they all are.
---@param parts any[]
---@return any
function M._sum(parts)
  local values, indices = {}, {}
  for k, part in ipairs(parts) do
    if not class.is(part, "IndexedSlices") then return arithmetic.add_n(parts) end
    values[k], indices[k] = part.values, part.indices
  end
  for k = 1, #indices do
    indices[k] = unary.cast(indices[k], dtypes.int64)
  end
  return IndexedSlices(
    build.op("ConcatV2", { values, 0 }),
    build.op("ConcatV2", { indices, 0 }),
    parts[1].dense_shape
  )
end

return M
