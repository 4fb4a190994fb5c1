-- The data of one tag, as the page gets it. src/web/types.d.ts describes each kind.
local errors = require("cg.core.errors")
local histograms = require("cg.board.histograms")
local json = require("cg.core.json")
local media = require("cg.board.media")

local M = {}

---@class cg.board.SeriesOptions
---@field most table<string, integer> By kind: the most steps to give.
---@field all? boolean Scalars are not thinned.
---@field locate fun(points: cg.board.Points, k: integer, index: integer): string The URL of a picture or a sound.

---@alias cg.board.Describer fun(run: cg.board.Run, tag: cg.board.Tag, options: cg.board.SeriesOptions): table

---@type table<string, cg.board.Describer>
local KINDS = {}

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param options cg.board.SeriesOptions
---@return table
function KINDS.scalars(run, tag, options) return options.all and run:all_points(tag) or run:points(tag) end

---@param points cg.board.Points
---@param count integer
---@param position_of fun(k: integer): integer Where the k-th point to keep is now.
local function keep(points, count, position_of)
  for _, list in ipairs({
    "steps",
    "wall_times",
    "files",
    "offsets",
    "sizes",
    points.exact_steps and "exact_steps",
  }) do
    local chosen = {}
    for k = 1, count do
      chosen[k] = points[list][position_of(k)]
    end
    points[list] = chosen
  end
end

---Evenly spaced points, with the first and the last.
---@param run cg.board.Run
---@param tag cg.board.Tag
---@param options cg.board.SeriesOptions
---@return cg.board.Points
local function sampled(run, tag, options)
  local points = run:points(tag)
  local kept, most = #points.steps, options.most[tag.kind] or math.huge
  if kept > most then
    keep(points, most, function(k) return 1 + math.floor((k - 1) * (kept - 1) / (most - 1)) end)
  end
  return points
end

---@param points cg.board.Points
---@param data table
---@return table
local function with_steps(points, data)
  data.steps, data.wall_times, data.count = points.steps, points.wall_times, points.count
  return data
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param options cg.board.SeriesOptions
---@return table
function KINDS.histograms(run, tag, options)
  local DIGITS = 7
  local points, all, counts, quantiles = sampled(run, tag, options), {}, {}, {}
  for k in ipairs(points.steps) do
    all[k] = histograms.buckets(run:value(points, k))
  end
  local min, max = histograms.range(all)
  local shared_digits = math.floor(math.log10(math.max(-min, max) / 2 / (max / 2 - min / 2))) -- all values have these alike
  for k, buckets in ipairs(all) do
    counts[k] = json.rounded(histograms.rebinned(buckets, min, max), DIGITS)
    quantiles[k] =
      json.rounded(histograms.quantiles(buckets), math.min(17, DIGITS + math.max(0, shared_digits)))
  end
  return with_steps(points, { min = min, max = max, counts = counts, quantiles = quantiles })
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param options cg.board.SeriesOptions
---@return table
function KINDS.images(run, tag, options)
  local points, sources = sampled(run, tag, options), {}
  -- Only a tensor can hold several, so other values need not be read.
  local has_tensors = run:value(points, 1).tensor or run:value(points, #points.steps).tensor
  for k in ipairs(points.steps) do
    sources[k] = {}
    for index = 1, has_tensors and #media.files(tag.kind, run:value(points, k)) or 1 do
      sources[k][index] = options.locate(points, k, index)
    end
  end
  return with_steps(points, { sources = sources })
end
KINDS.audio = KINDS.images

---@param tensor? table
---@return { shape: integer[], values: string[] }
local function text_of(tensor)
  local values, shape, count = tensor and tensor.string_val or {}, {}, 1
  for k, axis in ipairs(tensor and tensor.tensor_shape and tensor.tensor_shape.dim or {}) do
    shape[k] = tonumber(axis.size)
    count = count * shape[k]
  end
  return { shape = count == #values and shape or { #values }, values = values }
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@param options cg.board.SeriesOptions
---@return table
function KINDS.text(run, tag, options)
  local MOST_BYTES = 2 ^ 24 -- beyond that, older steps are left out
  local points, texts = sampled(run, tag, options), {}
  local first, bytes = #points.steps, points.sizes[#points.steps]
  while first > 1 and bytes + points.sizes[first - 1] <= MOST_BYTES do
    first, bytes = first - 1, bytes + points.sizes[first - 1]
  end
  keep(points, #points.steps - first + 1, function(k) return first + k - 1 end)
  for k in ipairs(points.steps) do
    texts[k] = text_of(run:value(points, k).tensor)
  end
  return with_steps(points, { texts = texts })
end

---The last message of a tag. TensorFlow 2 wraps it in a string tensor.
---@param run cg.board.Run
---@param tag cg.board.Tag
---@return string
local function last_message(run, tag)
  local points = run:points(tag)
  if tag.plugin:find("^@") then return run:payload(points, #points.steps) end
  return text_of(run:value(points, #points.steps).tensor).values[1] or ""
end

local GRAPH_FORMATS = {
  ["@graph_def"] = "graph_def",
  ["@meta_graph_def"] = "meta_graph_def",
  graph_keras_model = "keras_model",
  graph_run_metadata_graph = "run_metadata",
}

---@param run cg.board.Run
---@param tag cg.board.Tag
---@return table
function KINDS.graph(run, tag)
  return require("cg.board.graphs").graph(GRAPH_FORMATS[tag.plugin], last_message(run, tag))
end

---@param run cg.board.Run
---@param tag cg.board.Tag
---@return table
function KINDS.trace(run, tag) return require("cg.board.graphs").trace(last_message(run, tag)) end

---@param kind string
---@return boolean
function M.has_tab(kind) return KINDS[kind] ~= nil end

---@param run cg.board.Run
---@param tag cg.board.Tag Of a kind that has a tab.
---@param options cg.board.SeriesOptions
---@return table data Or only `error`, if it cannot be read.
function M.describe(run, tag, options)
  local succeeded, data = pcall(KINDS[tag.kind], run, tag, options) ---@cast data any
  if not succeeded and errors.is_error(data) and data.code == "CancelledError" then error(data, 0) end
  return succeeded and data or { error = errors.message_of(data) }
end

return M
