-- The reader of MNIST and of data sets in its format.
local DataSet = require("cg.datasets.data_set")
local api = require("cg.core.api")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local files = require("cg.datasets.files")
local native = require("cg.native")
local places = require("cg.datasets.places")
local statistics = require("cg.np.statistics")
local text = require("cg.core.text")

local M = {}

local FAKE_EXAMPLES = 10000

---@param path string
---@param rank integer
---@param what string
---@return cg.Array
local function read_idx(path, rank, what)
  local values = native.read_idx(path)
  if values.ndim ~= rank then
    errors.raise(
      "DataLossError",
      "'%s' does not hold %s: its shape is %s",
      path,
      what,
      text.tuple(values.shape)
    )
  end
  return values
end

---@param paths table<string, string>
---@param part "train"|"t10k"
---@return cg.Array pixels
---@return cg.Array classes
local function read_part(paths, part)
  local images_path, labels_path = paths[part .. "-images-idx3-ubyte"], paths[part .. "-labels-idx1-ubyte"]
  local pixels, classes = read_idx(images_path, 3, "images"), read_idx(labels_path, 1, "labels")
  if #pixels ~= #classes then
    errors.raise(
      "DataLossError",
      "'%s' has %d images, but '%s' has %d labels",
      images_path,
      #pixels,
      labels_path,
      #classes
    )
  elseif #classes > 0 and statistics.max(classes) > 9 then
    errors.raise(
      "DataLossError",
      "'%s' has the label %d, but the classes are 0 to 9",
      labels_path,
      statistics.max(classes)
    )
  end
  return pixels, classes
end

---Sets that take up a restored place go on with the restored generator, so the seed is only for new ones.
---@param sets { train: cg.DataSet, validation: cg.DataSet, test: cg.DataSet }
---@param seed? integer
---@return { train: cg.DataSet, validation: cg.DataSet, test: cg.DataSet }
local function started(sets, seed)
  local is_resumed = false
  for _, part in ipairs(text.sorted_keys(sets)) do
    local set = sets[part]
    local content = ("%s_%d_%08x"):format(part, set.num_examples, native.fingerprint(set._classes))
    is_resumed = places.enter(set, content) or is_resumed
  end
  if seed and not is_resumed then native.seed_random(seed) end
  return sets
end

---Reads the data set, as the three parts `train` (55,000 examples), `validation` (5,000) and `test` (10,000).
---Files that are absent are downloaded, unless CGLUA_OFFLINE is 1.
---@param source cg.DataSource
---@param train_dir? string The folder with the four files; the data set's own in CGLUA_DATA if left out.
---@param fake_data? boolean Reads nothing, and gives white images of class 0.
---@param one_hot? boolean Gives each label as a row of ten.
---@param dtype? cg.DType float32 (the default) or float64 for pixels from 0 to 1; uint8 for 0 to 255.
---@param reshape? boolean If false, images have the shape [28, 28, 1] instead of [784].
---@param validation_size? integer How many of the first training examples are set aside; 5000 if left out.
---@param seed? integer Seeds the generator that orders the batches.
---@param source_url? string A server to download from, instead of the usual mirrors.
---@return { train: cg.DataSet, validation: cg.DataSet, test: cg.DataSet }
function M.read_data_sets(
  source,
  train_dir,
  fake_data,
  one_hot,
  dtype,
  reshape,
  validation_size,
  seed,
  source_url
)
  dtype = api.one_of("dtype", dtype or dtypes.float32, { dtypes.float32, dtypes.float64, dtypes.uint8 })
  local form = { one_hot = one_hot == true, dtype = dtype, reshape = reshape ~= false }
  if fake_data then
    local function fake() return DataSet._fake(FAKE_EXAMPLES, form) end
    return started({ train = fake(), validation = fake(), test = fake() }, seed)
  end
  local paths = files.locate(source, train_dir, source_url)
  local pixels, classes = read_part(paths, "train")
  local test_pixels, test_classes = read_part(paths, "t10k")
  validation_size = validation_size or 5000
  if validation_size < 0 or validation_size > #pixels then
    errors.raise(
      "ValueError",
      "validation_size must be from 0 to %d, the number of training images, not %d",
      #pixels,
      validation_size
    )
  end
  return started({
    train = DataSet(pixels, classes, validation_size, #pixels - validation_size, form),
    validation = DataSet(pixels, classes, 0, validation_size, form),
    test = DataSet(test_pixels, test_classes, 0, #test_pixels, form),
  }, seed)
end

return M
