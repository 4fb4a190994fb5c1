-- The files that TensorBoard's Projector tab reads: its configuration, and vectors and labels as tab-separated text.
local GFile = require("cg.system.file")
local array = require("cg.core.array")
local build = require("cg.core.build")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local gfile = require("cg.system.gfile")
local log = require("cg.core.log")
local native = require("cg.native")
local text = require("cg.core.text")
local world = require("cg.core.world")

local M = {}

---Replaces a file in one step, so that a running TensorBoard never reads half of it. Makes its folder if need be.
---@param path string
---@param count integer
---@param line_at fun(k: integer): string
local function write_lines(path, count, line_at)
  local LINES_AT_ONCE = 512
  local folder, draft = path:match("^(.+)/"), ("%s.%d.tmp"):format(path, select(2, native.identity()))
  if folder then gfile.MakeDirs(folder) end
  local file = GFile(draft, "wb")
  errors.finally(function()
    os.remove(draft)
    file:close()
  end, function()
    for first = 1, count, LINES_AT_ONCE do
      local lines = {}
      for k = first, math.min(first + LINES_AT_ONCE - 1, count) do
        table.insert(lines, line_at(k) .. "\n")
      end
      file:write(table.concat(lines))
    end
    file:close()
    gfile.Rename(draft, path, true)
  end)
end

---Writes `projector_config.pbtxt` into a log folder, in place of any that is there.
---@param summary_writer any A FileWriter, or the name of the log folder.
---@param config cg.ProjectorConfig
function M.visualize_embeddings(summary_writer, config)
  local logdir = class.is(summary_writer, "FileWriter") and summary_writer:get_logdir() or summary_writer
  if type(logdir) ~= "string" or logdir == "" then
    errors.raise(
      "TypeError",
      "visualize_embeddings needs a FileWriter or a folder's name, not %s",
      text.describe(logdir)
    )
  end
  if not world.is_chief() then return end
  local contents = tostring(config):gsub("\n$", "")
  write_lines(logdir .. "/projector_config.pbtxt", 1, function() return contents end)
  for _, embedding in ipairs(config.embeddings) do
    for _, path in ipairs({ embedding.tensor_path, embedding.metadata_path, embedding.sprite.image_path }) do
      if path:find("^[^/]") and gfile.Exists(path) and not gfile.Exists(logdir .. "/" .. path) then
        log.warn("TensorBoard will not find '%s': the projector's paths are relative to '%s'", path, logdir)
      end
    end
  end
end

---Writes vectors to a file that an embedding's `tensor_path` can name, so that TensorBoard needs no checkpoint.
---@param path string
---@param vectors cg.ArrayLike Finite numbers of shape [points, dimensions], as `sess:run` gives for an embedding.
function M.write_vectors(path, vectors)
  vectors = array.from(vectors, dtypes.float32)
  if vectors.ndim ~= 2 or vectors.size == 0 then
    local message = "the vectors must have the shape [points, dimensions] and not be empty, but have %s"
    errors.raise("ValueError", message, text.tuple(vectors.shape))
  end
  write_lines(path, vectors.shape[1], function(k)
    local cells = native.array_to_table(vectors[k])
    for column, value in ipairs(cells) do
      if value - value ~= 0 then
        errors.raise("ValueError", "the projector cannot place vectors[%d], which holds %s", k, value)
      end
      cells[column] = ("%.9g"):format(value)
    end
    return table.concat(cells, "\t")
  end)
end

local ESCAPES = { ["\t"] = "\\t", ["\n"] = "\\n", ["\r"] = "\\r" }

-- What JavaScript's trim() removes, beyond ASCII.
local WIDE_SPACES = {
  "\194\160",
  "\225\154\128",
  "\226\128[\128-\138\168\169\175]",
  "\226\129\159",
  "\227\128\128",
  "\239\187\191",
}

---A label as one cell. TensorBoard skips a line that is blank, which would give later points the wrong labels, and
---refuses a file that is not UTF-8.
---@param label any
---@return string
local function cell(label)
  if type(label) ~= "string" and type(label) ~= "number" and type(label) ~= "boolean" then
    errors.raise("TypeError", "a label must be a string, number or boolean, not %s", text.describe(label))
  end
  local is_exact = type(label) == "number" and label % 1 == 0 and math.abs(label) <= 2 ^ 53
  label = is_exact and ("%.0f"):format(label) or tostring(label) -- which keeps only 14 digits
  local unsafe = native.is_utf8((label:gsub("%z", " "))) and "[%z\1-\31\127]" or "[%z\1-\31\127-\255]"
  label = label:gsub(unsafe, function(c) return ESCAPES[c] or ("\\x%02x"):format(c:byte()) end)
  local visible = label
  for _, space in ipairs(WIDE_SPACES) do
    visible = visible:gsub(space, "")
  end
  return visible:find("[^ ]") and label or '"' .. label .. '"'
end

---Writes a label for each point to a file that an embedding's `metadata_path` can name. Tabs, line breaks and bytes
---that are not text are written as escapes such as `\t`, and a blank label gets quotes.
---@param path string
---@param labels any A list or Array with a label for each point, or with a row of labels for each.
---@param header? string[] The names of the columns, which rows of two labels or more need.
function M.write_metadata(path, labels, header)
  labels = array.is(labels) and native.array_to_table(labels) or labels
  if not build.is_list(labels) or table.maxn(labels) == 0 then
    errors.raise(
      "TypeError",
      "write_metadata needs a list or Array of one label or more, not %s",
      text.describe(labels)
    )
  end
  if header and #header < 2 then
    errors.raise("ValueError", "TensorBoard takes a header only for two columns or more; leave it out")
  end
  local header_lines, columns = header and 1 or 0, header and #header or 1
  write_lines(path, header_lines + table.maxn(labels), function(line)
    local k = line - header_lines
    local row, cells = k == 0 and header or labels[k], {}
    row = build.is_list(row) and row or { row }
    if table.maxn(row) ~= columns then
      local expected = header and ("the header has %d"):format(columns) or "without a `header` each needs one"
      errors.raise("ValueError", "labels[%d] has %d values, but %s", k, table.maxn(row), expected)
    end
    for column = 1, columns do
      cells[column] = cell(row[column])
    end
    return table.concat(cells, "\t")
  end)
end

return M
