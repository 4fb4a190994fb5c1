-- What the Histograms and Distributions tabs draw, worked out as TensorBoard does.
local dtypes = require("cg.core.dtypes")
local native = require("cg.native")

local M = {}

local BINS = 30
local BASIS_POINTS = { 0, 668, 1587, 3085, 5000, 6915, 8413, 9332, 10000 } -- the median, and steps of half a deviation

---Left edge, right edge and count, for one bucket after another. All are finite.
---@alias cg.board.Buckets number[]

---@param buckets cg.board.Buckets
---@param left number
---@param right number
---@param count number
local function add(buckets, left, right, count)
  if not (left - left == 0 and right - right == 0 and count - count == 0 and count >= 0) then return end
  local size = #buckets
  buckets[size + 1], buckets[size + 2], buckets[size + 3] = left, right, count
end

---The outermost limits may be DBL_MAX, so the least and the greatest value stand in for them.
---@param histo table
---@return cg.board.Buckets
local function from_limits(histo)
  local limits, counts, buckets = histo.bucket_limit, histo.bucket, {}
  local first, last = 1, math.min(#counts, #limits + 1)
  while first <= last and counts[first] <= 0 do
    first = first + 1
  end
  while last > first and counts[last] <= 0 do
    last = last - 1
  end
  for k = first, last do
    add(buckets, k == first and histo.min or limits[k - 1], k == last and histo.max or limits[k], counts[k])
  end
  return buckets
end

---@param tensor table A TensorProto with a row for each bucket.
---@return cg.board.Buckets
local function from_rows(tensor)
  local numbers, buckets = tensor.float_val[1] and tensor.float_val or tensor.double_val, {}
  local dtype = tensor.dtype == dtypes.float32.as_datatype_enum and dtypes.float32 or dtypes.float64
  if tensor.tensor_content ~= "" then
    local count = math.floor(#tensor.tensor_content / dtype.size)
    numbers =
      native.array_to_table(native.array_from_bytes(tensor.tensor_content, 0, dtype.as_datatype_enum, count))
  end
  for k = 3, #numbers, 3 do
    add(buckets, numbers[k - 2], numbers[k - 1], numbers[k])
  end
  return buckets
end

---@param value table A value of a Summary.
---@return cg.board.Buckets
function M.buckets(value)
  return value.histo and from_limits(value.histo) or value.tensor and from_rows(value.tensor) or {}
end

---@param buckets cg.board.Buckets
---@return number
local function total_of(buckets)
  local total = 0
  for k = 3, #buckets, 3 do
    total = total + buckets[k]
  end
  return total
end

---@param buckets cg.board.Buckets
---@return number[]
function M.quantiles(buckets)
  local total, quantiles, at, below = total_of(buckets), {}, 1, 0
  local least, greatest = buckets[1] or 0, buckets[#buckets - 1] or 0
  for k, point in ipairs(BASIS_POINTS) do
    local wanted = total * point / 10000
    while buckets[at] and below + buckets[at + 2] <= wanted do
      at, below = at + 3, below + buckets[at + 2]
    end
    quantiles[k] = greatest
    if buckets[at] then
      local left, right =
        below == 0 and least or math.max(buckets[at - 2], least), math.min(buckets[at + 1], greatest)
      local share = (wanted - below) / buckets[at + 2]
      quantiles[k] = left * (1 - share) + right * share
    end
  end
  return quantiles
end

---The range of all histograms that count something. A single value is widened, to lie in the middle of a bin.
---@param histograms cg.board.Buckets[]
---@return number min
---@return number max
function M.range(histograms)
  local min, max = math.huge, -math.huge
  for _, buckets in ipairs(histograms) do
    if total_of(buckets) > 0 then
      min, max = math.min(min, buckets[1]), math.max(max, buckets[#buckets - 1])
    end
  end
  if min < max then return min, max end
  local middle = min < math.huge and min or 0
  local width = (math.abs(middle) / 10 + 1) / (BINS / 2)
  return middle - (BINS + 1) / 2 * width, middle + (BINS - 1) / 2 * width
end

---The counts in equal bins. Each bucket is shared among those that it overlaps.
---@param buckets cg.board.Buckets
---@param min number
---@param max number
---@return number[]
function M.rebinned(buckets, min, max)
  local counts, width = {}, max / BINS - min / BINS
  for bin = 1, BINS do
    counts[bin] = 0
  end
  for k = 1, width > 0 and #buckets or 0, 3 do
    local left = math.max(0, math.min(BINS, buckets[k] / width - min / width))
    local right = math.max(left, math.min(BINS, buckets[k + 1] / width - min / width))
    local first = math.min(BINS, math.floor(left) + 1)
    for bin = first, math.max(first, math.ceil(right)) do
      local share = right > left and (math.min(right, bin) - math.max(left, bin - 1)) / (right - left) or 1
      counts[bin] = counts[bin] + share * buckets[k + 2]
    end
  end
  return counts
end

return M
