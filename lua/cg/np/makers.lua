-- Functions that make new Arrays. Numbers are float32 unless a type is given.
local api = require("cg.core.api")
local array = require("cg.core.array")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")

local M = {}

---A new Array with a copy of the values. Numbers are float32 unless a type is given.
---
---    local a = cg.array({ { 1, 2 }, { 3, 4 } }, cg.int32)
---    print(a[2][1], #a, a.dtype) --> 3  2  int32
---@param object cg.ArrayLike A number, boolean, string or Array, or nested lists of them.
---@param dtype? cg.DType
---@return cg.Array
function M.array(object, dtype) return array.new(object, dtype) end

---The same as `array`: it copies too.
---@param a cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.asarray(a, dtype) return array.new(a, dtype) end

---An Array filled with a value, which may be a row to repeat.
---@param shape cg.ShapeLike
---@param fill_value cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.full(shape, fill_value, dtype)
  return kernels.apply(
    "BroadcastTo",
    { array.from(fill_value, dtype), kernels.integers(kernels.sizes(shape)) }
  )
end

---Elsewhere a number stands for a type, but in `zeros(2, 3)` it is a forgotten pair of braces.
---@param dtype? any
---@return cg.DType?
local function type_after_shape(dtype)
  if type(dtype) == "number" then
    errors.raise("TypeError", "the second argument is the type; put the sizes in one list, as in { 2, 3 }")
  end
  return dtype and dtypes.as_dtype(dtype)
end

---An Array of zeros.
---
---    print(cg.np.zeros({ 3 }, cg.int32)) --> [0 0 0]
---@param shape cg.ShapeLike
---@param dtype? cg.DType|string
---@return cg.Array
function M.zeros(shape, dtype)
  dtype = type_after_shape(dtype)
  return M.full(shape, dtype == dtypes.string and "" or 0, dtype)
end

---An Array of ones.
---@param shape cg.ShapeLike
---@param dtype? cg.DType|string
---@return cg.Array
function M.ones(shape, dtype) return M.full(shape, 1, type_after_shape(dtype)) end

---An Array to be filled. It holds zeros.
---@param shape cg.ShapeLike
---@param dtype? cg.DType|string
---@return cg.Array
function M.empty(shape, dtype) return M.zeros(shape, dtype) end

---An Array with the shape and type of `a`, filled with a value.
---@param a cg.ArrayLike
---@param fill_value cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.full_like(a, fill_value, dtype)
  a = array.from(a)
  return M.full(a.shape, fill_value, dtype or a.dtype)
end

---Zeros with the shape and type of `a`.
---@param a cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.zeros_like(a, dtype)
  a = array.from(a)
  return M.zeros(a.shape, dtype or a.dtype)
end

---Ones with the shape and type of `a`.
---@param a cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.ones_like(a, dtype) return M.full_like(a, 1, dtype) end

---An Array to be filled, with the shape and type of `prototype`. It holds zeros.
---@param prototype cg.ArrayLike
---@param dtype? cg.DType
---@return cg.Array
function M.empty_like(prototype, dtype) return M.zeros_like(prototype, dtype) end

---@param start number
---@param step number
---@param count integer
---@param dtype cg.DType
---@return cg.Array
local function progression(start, step, count, dtype)
  local steps = kernels.apply("Mul", { kernels.cast(kernels.range(count), dtype), array.new(step, dtype) })
  return kernels.apply("AddV2", { steps, array.new(start, dtype) })
end

---Evenly spaced numbers that stop short of `stop`; int64 if all three are whole. One number alone is the stop.
---
---    print(cg.np.arange(3), cg.np.arange(0, 1, 0.5)) --> [0 1 2]  [0.  0.5]
---@param start? number
---@param stop? number
---@param step? number 1 if left out.
---@param dtype? cg.DType
---@return cg.Array
function M.arange(start, stop, step, dtype)
  if not stop then
    start, stop = 0, start
  end
  if not stop then errors.raise("TypeError", "cg.np.arange needs 'stop'") end
  start, step = start or 0, step or 1
  local count = math.ceil((stop - start) / step)
  if count - count ~= 0 then
    errors.raise("ValueError", "steps of %s never get from %s to %s", step, start, stop)
  end
  local is_whole = start % 1 == 0 and stop % 1 == 0 and step % 1 == 0
  local values = progression(start, step, math.max(count, 0), is_whole and dtypes.int64 or dtypes.float64)
  return kernels.cast(values, dtype or is_whole and dtypes.int64 or dtypes.float32)
end

---So many evenly spaced numbers from `start` to `stop`.
---
---    print(cg.np.linspace(0, 1, 3)) --> [0.  0.5 1. ]
---@param start number
---@param stop number
---@param num? integer 50 if left out.
---@param endpoint? boolean Whether `stop` is the last; true if left out.
---@param retstep? boolean Gives the spacing as a second result.
---@param dtype? cg.DType
---@return cg.Array
---@return number? step
function M.linspace(start, stop, num, endpoint, retstep, dtype)
  num, endpoint = num or 50, endpoint ~= false
  if num < 0 then errors.raise("ValueError", "'num' must not be negative, but is %d", num) end
  local gaps = endpoint and num - 1 or num
  local step = gaps > 0 and (stop - start) / gaps or 0 / 0
  local values = progression(start, gaps > 0 and step or 0, num, dtypes.float64)
  if endpoint and num > 1 then values[num] = stop end
  if dtype and dtype.is_integer then values = kernels.apply("Floor", { values }) end
  values = kernels.cast(values, dtype or dtypes.float32)
  if retstep then return values, step end
  return values
end

---Powers of `base` whose exponents are evenly spaced.
---@param start number
---@param stop number
---@param num? integer 50 if left out.
---@param endpoint? boolean
---@param base? number 10 if left out.
---@param dtype? cg.DType
---@return cg.Array
function M.logspace(start, stop, num, endpoint, base, dtype)
  local exponents = M.linspace(start, stop, num, endpoint, false, dtypes.float64)
  return kernels.cast(
    kernels.apply("Pow", { kernels.operand(base or 10), exponents }),
    dtype or dtypes.float32
  )
end

---@param rows integer
---@param columns integer
---@param diagonal integer
---@return cg.Array mask
local function on_diagonal(rows, columns, diagonal)
  kernels.sizes({ rows, columns })
  local wanted = kernels.view(progression(diagonal, 1, rows, dtypes.int64), { rows, 1 })
  return kernels.apply("Equal", { wanted, kernels.range(columns) })
end

-- NumPy's name for the number of columns hides the module in this function.
-- luacheck: push ignore 431

---A matrix with ones on a diagonal.
---
---    print(cg.np.eye(3):take({ 2 }, 0)) --> [[0. 0. 1.]]
---@param N integer Rows.
---@param M? integer Columns; as many as rows if left out.
---@param k? integer How far above the main diagonal.
---@param dtype? cg.DType
---@return cg.Array
function M.eye(N, M, k, dtype) return kernels.cast(on_diagonal(N, M or N, k or 0), dtype or dtypes.float32) end

-- luacheck: pop

---The identity matrix.
---@param n integer
---@param dtype? cg.DType
---@return cg.Array
function M.identity(n, dtype) return M.eye(n, n, 0, dtype) end

---The coordinates of a grid's points: one result for each vector given.
---
---    local x, y = cg.np.meshgrid({ 1, 2, 3 }, { 7, 8 })
---    print(x[2], y[2]) --> [1. 2. 3.]  [8. 8. 8.]
---@param ... any The vectors, then perhaps `{ indexing = "ij" }`; the default, "xy", swaps the first two axes.
---@return cg.Array ...
function M.meshgrid(...)
  local vectors, shape, grids = { ... }, {}, {}
  local options = api.is_options(vectors[#vectors]) and table.remove(vectors) or {}
  for key in pairs(options) do
    api.one_of("an option of meshgrid", key, { "indexing" })
  end
  local swaps = api.one_of("indexing", options.indexing or "xy", { "xy", "ij" }) == "xy" and #vectors > 1
  local function axis_of(k) return swaps and k <= 2 and 3 - k or k end
  for k, vector in ipairs(vectors) do
    shape[axis_of(k)] = array.from(vector).size
  end
  for k, vector in ipairs(vectors) do
    local line = {}
    for axis = 1, #shape do
      line[axis] = axis == axis_of(k) and shape[axis] or 1
    end
    grids[k] = M.full(shape, kernels.view(array.from(vector), line))
  end
  return unpack(grids)
end

return M
