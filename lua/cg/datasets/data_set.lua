-- One part of MNIST or of a data set like it, and its batches.
local access = require("cg.np.access")
local api = require("cg.core.api")
local array = require("cg.core.array")
local class = require("cg.core.class")
local dtypes = require("cg.core.dtypes")
local errors = require("cg.core.errors")
local kernels = require("cg.np.kernels")
local native = require("cg.native")
local places = require("cg.datasets.places")

---@class cg.ImageForm
---@field one_hot boolean
---@field dtype cg.DType
---@field reshape boolean

---Labelled images. They stay bytes until they are asked for, so batches cost a quarter of the memory.
---@class cg.DataSet
---@field images cg.Array Of shape [examples, 784], from 0 to 1.
---@field labels cg.Array int64 class numbers, or float32 one-hot rows.
---@field num_examples integer
---@field epochs_completed integer
---@field _pixels cg.Array uint8, [examples of the file, height, width].
---@field _classes cg.Array
---@field _first integer Where this set starts in those.
---@field _stride integer How far apart its examples are there.
---@field _content? string What places.enter knows it by.
---@field _form cg.ImageForm
---@field _order cg.Array The examples' positions in this epoch's order.
---@field _position integer
---@field _slot? cg.PlaceSlot
---@overload fun(pixels: cg.Array, classes: cg.Array, first: integer, count: integer, form: cg.ImageForm): cg.DataSet
local DataSet = class.new("DataSet")

local CLASSES = 10

---@param pixels cg.Array
---@param classes cg.Array
---@param first integer
---@param count integer
---@param form table<string, any>
function DataSet:init(pixels, classes, first, count, form)
  self._pixels, self._classes, self._first, self._form = pixels, classes, first, form
  self.num_examples, self.epochs_completed, self._stride = count, 0, 1
  self._order, self._position = kernels.range(count), 0
end

---@param positions cg.Array
---@return cg.Array rows Of the file.
function DataSet:_rows_at(positions)
  return (self._stride == 1 and positions or positions * self._stride) + self._first
end

---@param positions cg.Array
---@return cg.Array
function DataSet:_images_at(positions)
  local images, dtype = kernels.gather(self._pixels, self:_rows_at(positions), 0), self._form.dtype
  local count, height, width = unpack(images.shape)
  if dtype.is_floating then images = native.unit_pixels(images, dtype.as_datatype_enum) end
  return kernels.view(images, self._form.reshape and { count, height * width } or { count, height, width, 1 })
end

---@param positions cg.Array
---@return cg.Array
function DataSet:_labels_at(positions)
  local labels = kernels.cast(kernels.gather(self._classes, self:_rows_at(positions), 0), dtypes.int64)
  if not self._form.one_hot then return labels end
  return kernels.apply("OneHot", { labels, array.new(CLASSES, dtypes.int32), array.new(1), array.new(0) })
end

---@param count integer
---@param shuffle boolean
---@return cg.Array positions
function DataSet:_next_positions(count, shuffle)
  local parts, size = {}, self.num_examples
  places.note_use(self)
  repeat
    if self._position == size then
      self._position, self.epochs_completed = 0, self.epochs_completed + 1
    end
    if shuffle and self._position == 0 then
      self._order = kernels.gather(self._order, native.random_permutation(size), 0)
    end
    local taken = math.min(count, size - self._position)
    table.insert(parts, access.slice(self._order, { from = self._position, to = self._position + taken }))
    self._position, count = self._position + taken, count - taken
  until count == 0
  table.insert(parts, kernels.integers(0))
  return kernels.apply("ConcatV2", parts)
end

---The next images and their labels. Each epoch has a new random order, and the batch that ends an epoch is
---filled from the next.
---@param batch_size integer
---@param fake_data? boolean Gives white images of class 0 instead.
---@param shuffle? boolean True if left out.
---@return cg.Array images
---@return cg.Array labels
function DataSet:next_batch(batch_size, fake_data, shuffle)
  if batch_size < 1 or batch_size > 2 ^ 24 then
    errors.raise("ValueError", "batch_size must be from 1 to 2^24, not %s", batch_size)
  end
  if fake_data then return DataSet._fake(batch_size, self._form):next_batch(batch_size, false, false) end
  if self.num_examples == 0 then errors.raise("ValueError", "this set has no examples to make a batch of") end
  local positions = self:_next_positions(batch_size, shuffle ~= false)
  local images, labels = rawget(self, "images"), rawget(self, "labels") -- the script may have changed these
  return images and kernels.gather(images, positions, 0) or self:_images_at(positions),
    labels and kernels.gather(labels, positions, 0) or self:_labels_at(positions)
end

---A set of every `num_shards`-th example, from the one at `index` on, with epochs of its own.
---
---    local all = cg.datasets.mnist.read_data_sets({ fake_data = true }).train
---    print(all.num_examples, all:shard(4, 3).num_examples) --> 10000	2500
---@param num_shards integer
---@param index integer Counts from 0.
---@return cg.DataSet
function DataSet:shard(num_shards, index)
  if num_shards < 1 or num_shards > 2 ^ 31 then
    errors.raise("ValueError", "num_shards must be from 1 to 2^31, not %s", num_shards)
  end
  if index < 0 or index >= num_shards then
    errors.raise("ValueError", "index must be from 0 to %d, not %s", num_shards - 1, index)
  end
  local count = math.max(math.ceil((self.num_examples - index) / num_shards), 0)
  local part = DataSet(self._pixels, self._classes, self._first + index * self._stride, count, self._form)
  part._stride = count > 1 and self._stride * num_shards or 1
  for _, key in ipairs({ "images", "labels" }) do
    local own = rawget(self, key) -- the script may have changed it
    part[key] = own and kernels.gather(own, kernels.range(count) * num_shards + index, 0)
  end
  if self._content then places.enter(part, ("%s_shard_%d_of_%d"):format(self._content, index, num_shards)) end
  return part
end

---@param key any
---@return any
function DataSet:__index(key)
  if key ~= "images" and key ~= "labels" then return DataSet[key] end
  local all = kernels.range(self.num_examples)
  self[key] = key == "images" and self:_images_at(all) or self:_labels_at(all)
  return self[key]
end

---White images, all of class 0.
---@param count integer
---@param form cg.ImageForm
---@return cg.DataSet
function DataSet._fake(count, form)
  local function filled(shape, value)
    return kernels.apply("Fill", { kernels.integers(shape), array.new(value, dtypes.uint8) })
  end
  return DataSet(filled({ count, 28, 28 }, 255), filled({ count }, 0), 0, count, form)
end

return api.publish(DataSet)
