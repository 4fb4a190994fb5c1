-- The ops that make summaries. Each gives a string scalar, to be run and passed to a FileWriter.
local build = require("cg.core.build")
local derivative = require("cg.ops.derivative")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local native = require("cg.native")
local scopes = require("cg.core.scopes")

local M = {}

---A summary's tag is its node's name, so it has the name scope in front and is unique in the graph.
---@param name string
---@param family? string
---@param value any
---@param collections? string[]
---@param make fun(tag: string, node_name: string): cg.Tensor
---@return cg.Tensor
function M._summarize(name, family, value, collections, make)
  local function cleaned(word) return (word:gsub("[^%w_./\128-\255-]", "_"):gsub("^/+", ""):gsub("/+$", "")) end
  local prefix = family and cleaned(family) .. "/" or ""
  name = prefix .. cleaned(name)
  return build.scope(name ~= "" and name or "Summary", value, function(scope)
    local summary = make(prefix .. scope:sub(1, -2), scope)
    scopes.add_to_collections(collections or { scopes.GraphKeys.SUMMARIES }, summary)
    return summary
  end)
end

---A summary of one number, which TensorBoard draws as a curve.
---@param name string
---@param tensor cg.TensorLike A scalar.
---@param collections? string[] The collections that it joins; GraphKeys.SUMMARIES if left out.
---@param family? string Goes in front of the tag, and so chooses the group in TensorBoard.
---@return cg.Tensor
function M.scalar(name, tensor, collections, family)
  return M._summarize(
    name,
    family,
    tensor,
    collections,
    function(tag, node_name) return build.op("ScalarSummary", { tag, tensor }, nil, node_name) end
  )
end

---A summary of how the values of a tensor are distributed. A NaN or an infinity among them fails the run.
---@param name string
---@param values cg.TensorLike
---@param collections? string[]
---@param family? string
---@return cg.Tensor
function M.histogram(name, values, collections, family)
  return M._summarize(
    name,
    family,
    values,
    collections,
    function(tag, node_name) return build.op("HistogramSummary", { tag, values }, nil, node_name) end
  )
end

---A summary of the first images of a batch. Floats are scaled, for each image, to fill the range of a byte.
---@param name string
---@param tensor cg.TensorLike Of shape [batch, height, width, channels], with 1, 3 or 4 channels.
---@param max_outputs? integer 3 if left out.
---@param collections? string[]
---@param family? string
---@return cg.Tensor
function M.image(name, tensor, max_outputs, collections, family)
  return M._summarize(
    name,
    family,
    tensor,
    collections,
    function(tag, node_name)
      return build.op("ImageSummary", { tag, tensor }, { max_images = max_outputs }, node_name)
    end
  )
end

---A summary of the first sounds of a batch, which TensorBoard plays. Samples are clipped to [-1, 1].
---@param name string
---@param tensor cg.TensorLike float32, of shape [batch, frames] or [batch, frames, channels].
---@param sample_rate cg.TensorLike Frames in a second.
---@param max_outputs? integer 3 if left out.
---@param collections? string[]
---@param family? string
---@return cg.Tensor
function M.audio(name, tensor, sample_rate, max_outputs, collections, family)
  return M._summarize(
    name,
    family,
    { tensor, sample_rate },
    collections,
    function(tag, node_name)
      return build.op(
        "AudioSummaryV2",
        { tag, tensor, sample_rate },
        { max_outputs = max_outputs },
        node_name
      )
    end
  )
end
derivative.none("its result is a string", "AudioSummaryV2")

---A summary of strings, which TensorBoard shows as Markdown. A vector or a matrix becomes a table.
---
---    local summary = cg.Session():run(cg.summary.text("notes", "**bold**"))
---    print(cg.Summary.FromString(summary).value[1].tensor.string_val[1]) --> **bold**
---@param name string
---@param tensor cg.TensorLike
---@param collections? string[]
---@return cg.Tensor
function M.text(name, tensor, collections)
  return M._summarize(name, nil, tensor, collections, function(tag, node_name)
    tensor = build.tensor(tensor, nil, "tensor")
    if tensor.dtype ~= dtypes.string then
      errors.raise(
        "ValueError",
        "Expected tensor %s to have dtype string, got %s",
        tensor.name,
        tensor.dtype.name
      )
    end
    local metadata = native.encode("SummaryMetadata", { plugin_data = { plugin_name = "text" } })
    return build.op("TensorSummaryV2", { tag, tensor, metadata }, nil, node_name)
  end)
end
derivative.none("its result is a string", "TensorSummaryV2")

---One summary with the values of several.
---@param inputs cg.TensorLike[]
---@param collections? string[] The collections that it joins; none if left out.
---@param name? string
---@return cg.Tensor
function M.merge(inputs, collections, name)
  return build.scope(name or "Merge", inputs, function()
    local merged = build.op("MergeSummary", { inputs })
    scopes.add_to_collections(collections or {}, merged)
    return merged
  end)
end

---One summary with the values of all that the default graph has; nil if it has none.
---@param key? string The collection to merge; GraphKeys.SUMMARIES if left out.
---@param scope? string Keeps only those whose name starts with this.
---@param name? string
---@return cg.Tensor?
function M.merge_all(key, scope, name)
  local summaries = scopes.get_collection(key or scopes.GraphKeys.SUMMARIES, scope)
  return #summaries > 0 and M.merge(summaries, nil, name) or nil
end

derivative.none("its result is a string", "ScalarSummary", "HistogramSummary", "ImageSummary", "MergeSummary")

return M
