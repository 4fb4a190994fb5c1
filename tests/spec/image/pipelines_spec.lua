local cg = require("cg")
local record_file = require("support.record_file")
local support = require("support")

-- A file of two records, whose second holds a PNG with a wrong checksum. Returns the offset of that chunk too.
local function records_with_damaged_image()
  local png = support.evaluate(cg.image.encode_png({ { { 1 } } }))
  local damaged = png:sub(1, 30) .. "!" .. png:sub(32)
  local function example(bytes)
    local feature = { image = { bytes_list = { value = { bytes } } } }
    return cg.train.Example({ features = { feature = feature } }):SerializeToString()
  end
  local path = record_file({ example(png), example(damaged) })
  return path, support.read(path):find(damaged, 1, true) - 1 + 8
end

local function image_of(record)
  return cg.image.decode_png(
    cg.parse_single_example(record, { image = cg.FixedLenFeature({}, cg.string) }).image
  )
end

local function read_with(reader, path)
  local queue = cg.FIFOQueue(1, cg.string)
  local sess = cg.Session()
  sess:run(queue:enqueue(path))
  return sess, select(2, reader:read(queue))
end

local function refused(sess, fetch, place, offset, path)
  support.raises(
    "InvalidArgumentError",
    function() sess:run(fetch) end,
    ("%s at offset %d of '%s'"):format(place, offset, path)
  )
end

describe("damage is traced to its file and offset", function()
  it("through a WholeFileReader", function()
    local path = support.write(support.folder() .. "/a.jpg", "\255\216\255\224\0")
    local sess, contents = read_with(cg.WholeFileReader(), path)
    refused(sess, cg.image.decode_jpeg(contents), "cut short", 5, path)
  end)

  it("through a TFRecordReader and an Example", function()
    local path, offset = records_with_damaged_image()
    local sess, record = read_with(cg.TFRecordReader(), path)
    local image = image_of(record)
    support.same({ { { 1 } } }, sess:run(image))
    refused(sess, image, "chunk", offset, path)
  end)

  it("through read_file in a dataset's map", function()
    local path = support.write(support.folder() .. "/a.png", "<html>")
    local images = cg.data.Dataset
      .from_tensor_slices({ path })
      :map(function(name) return cg.image.decode_png(cg.read_file(name)) end)
    refused(cg.Session(), images:make_one_shot_iterator():get_next(), "no PNG or JPEG image", 0, path)
  end)

  it("through a shuffled batch of a TFRecordDataset", function()
    local path, offset = records_with_damaged_image()
    local batch = cg.data.TFRecordDataset(path):shuffle(2):batch(2):make_one_shot_iterator():get_next()
    local files = cg.parse_example(batch, { image = cg.FixedLenFeature({}, cg.string) }).image
    refused(cg.Session(), cg.map_fn(cg.image.decode_png, files, cg.uint8), "chunk", offset, path)
  end)

  it("for a record that is no Example", function()
    local path = record_file({ "plain text" })
    local sess, record = read_with(cg.TFRecordReader(), path)
    refused(sess, image_of(record), "the record", 12, path)
  end)
end)
