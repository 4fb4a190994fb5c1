-- Writes MNIST as TFRecord files, and trains a classifier from them through an input pipeline.
--
--   cglua examples/records.lua
local cg = require("cg")

local FLAGS = cg.flags.FLAGS
cg.flags.DEFINE_integer("epochs", 3, "Number of passes over the training records.")
cg.flags.DEFINE_integer("batch_size", 100, "Number of records in a batch.")
cg.flags.DEFINE_float("learning_rate", 0.002, "Learning rate of Adam.")
cg.flags.DEFINE_string(
  "data_dir",
  nil,
  "Folder with the MNIST files (default: mnist in cglua's data folder)."
)
cg.flags.DEFINE_string("records_dir", "records", "Folder for the record files.")

local PIXELS, CLASSES = 784, 10

---@param name string
---@param part cg.DataSet
---@return string path
local function write_records(name, part)
  local path = ("%s/%s.tfrecords"):format(FLAGS.records_dir, name)
  cg.with(cg.io.TFRecordWriter(path), function(writer)
    for k = 1, part.num_examples do
      local pixels = (part.images[k] * 255 + 0.5):astype(cg.uint8)
      local feature = {
        image_raw = cg.train.Feature({ bytes_list = cg.train.BytesList({ pixels:tobytes() }) }),
        label = cg.train.Feature({ int64_list = cg.train.Int64List({ part.labels[k] }) }),
      }
      local example = cg.train.Example({ features = cg.train.Features({ feature = feature }) })
      writer:write(example:SerializeToString())
    end
  end)
  print(("Wrote %d records to %s"):format(part.num_examples, path))
  return path
end

---Called only while the graph is built, to make the ops that decode each record.
---@param record cg.Tensor
---@return cg.Tensor pixels
---@return cg.Tensor label
local function decode(record)
  local features = cg.parse_single_example(record, {
    image_raw = cg.FixedLenFeature({}, cg.string),
    label = cg.FixedLenFeature({}, cg.int64),
  })
  local pixels = cg.reshape(cg.decode_raw(features.image_raw, cg.uint8), { PIXELS })
  return cg.cast(pixels, cg.float32) / 255, features.label
end

---A pass ends when its iterator raises OutOfRangeError.
---@param sess cg.Session
---@param initializer cg.Operation|cg.Operation[]
---@param fetch cg.Operation|cg.Tensor
local function run_pass(sess, initializer, fetch)
  sess:run(initializer)
  local succeeded, err
  repeat
    succeeded, err = pcall(sess.run, sess, fetch)
  until not succeeded
  if err.code ~= cg.errors.OutOfRangeError then error(err) end
end

local function main()
  local mnist = cg.datasets.mnist.read_data_sets(FLAGS.data_dir)
  cg.gfile.MakeDirs(FLAGS.records_dir)
  local train_path, test_path = write_records("train", mnist.train), write_records("test", mnist.test)

  local train_set = cg.data.TFRecordDataset(train_path):shuffle(10000):map(decode):batch(FLAGS.batch_size)
  local test_set = cg.data.TFRecordDataset(test_path):map(decode):batch(FLAGS.batch_size)
  local iterator = cg.data.Iterator.from_structure(train_set.output_types, train_set.output_shapes)
  local start_training, start_testing =
    iterator:make_initializer(train_set), iterator:make_initializer(test_set)
  local images, labels = unpack(iterator:get_next())

  local logits = cg.layers.dense(cg.layers.dense(images, 256, { activation = cg.nn.relu }), CLASSES)
  local loss = cg.losses.sparse_softmax_cross_entropy(labels, logits)
  local train_step = cg.train.AdamOptimizer(FLAGS.learning_rate):minimize(loss)
  local accuracy, count_batch = cg.metrics.accuracy(labels, cg.argmax(logits, 1))
  local restart_count = cg.local_variables_initializer()

  cg.with(cg.Session(), function(sess)
    sess:run(cg.global_variables_initializer())
    for epoch = 1, FLAGS.epochs do
      run_pass(sess, start_training, train_step)
      run_pass(sess, { start_testing, restart_count }, count_batch)
      print(("Test accuracy after epoch %d: %.4f"):format(epoch, sess:run(accuracy)))
    end
  end)
end

cg.app.run(main)
