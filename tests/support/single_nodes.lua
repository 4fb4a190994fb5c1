-- Nodes that TensorFlow 2 no longer runs, or runs only on a GPU, each with what cglua's own functions make of it.
local build = require("cg.core.build")
local cg = require("cg")

local M = {}

local function numbers(...)
  local count = cg.TensorShape({ ... }):num_elements()
  return cg.reshape(cg.sin(cg.to_float(cg.range(count)) * 1.7 + count), { ... })
end

local function ints(values, dtype) return cg.constant(values, dtype or cg.int32) end

local function list(field, values) return ("list { %s: [%s] }"):format(field, table.concat(values, ", ")) end

local function first(x) return cg.transpose(x, x.shape.ndims == 4 and { 0, 3, 1, 2 } or { 0, 4, 1, 2, 3 }) end

-- Imports one node, whose attributes are in the text format, and returns its outputs.
function M.import(op, inputs, attributes, producer)
  local lines, node, input_map = {}, { ('node { name: "it" op: "%s"'):format(op) }, {}
  for k, input in ipairs(inputs) do
    local dtype = input.dtype.as_datatype_enum
    lines[k] = ('node { name: "in%d" op: "Placeholder" attr { key: "dtype" value { type: %d } } }'):format(
      k,
      dtype
    )
    node[k + 1], input_map["in" .. k] = ('input: "in%d"'):format(k), input
  end
  for name, value in pairs(attributes or {}) do
    table.insert(node, ('attr { key: "%s" value { %s } }'):format(name, value))
  end
  local text = ("%s %s } versions { producer: %d }"):format(
    table.concat(lines, "\n"),
    table.concat(node, " "),
    producer or 0
  )
  return cg.import_graph_def(text, input_map, { "it" })[1].outputs
end

local function node(...) return M.import(...)[1] end

local function with(attributes, more)
  for name, value in pairs(attributes) do
    more[name] = more[name] or value
  end
  return more
end

local function window(data_format, strides, ksize)
  return {
    data_format = ('s: "%s"'):format(data_format),
    padding = 's: "SAME"',
    strides = list("i", strides),
    ksize = ksize and list("i", ksize),
  }
end

local function gradient(y, x, grad) return cg.gradients(y, x, grad)[1] end

local function batches(shape) return { output_types = "list { type: DT_INT64 }", output_shapes = shape } end

local function first_element(dataset, dtype)
  local form = { output_types = { dtype or cg.int64 }, output_shapes = { cg.None } }
  local iterator = build.op("IteratorV2", {}, with(form, { shared_name = "", container = "" }))
  return cg.control_dependencies(
    { build.node("MakeIterator", { dataset, iterator }) },
    function() return build.op("IteratorGetNext", { iterator }, form) end
  )
end

local function int64(value) return cg.constant(value, cg.int64) end

local ANY = "list { shape { unknown_rank: true } }"

local function range()
  return node("RangeDataset", { int64(0), int64(9), int64(1) }, batches("list { shape {} }"))
end

-- Each returns pairs: the results of imported nodes, and what they must be.
M.cases = {}
local cases = M.cases

function cases.batch_norm_of_the_first_inception()
  local x, mean, beta, gamma, grad =
    numbers(2, 3, 2, 4), numbers(4), numbers(4) * 2, numbers(4) + 2, numbers(2, 3, 2, 4) + 1
  local variance, results = numbers(4) + 3, {}
  for _, is_scaled in ipairs({ true, false }) do
    local attributes =
      { variance_epsilon = "f: 0.25", scale_after_normalization = "b: " .. tostring(is_scaled) }
    local y = cg.nn.batch_normalization(x, mean, variance, beta, is_scaled and gamma or gamma * 0 + 1, 0.25)
    table.insert(
      results,
      { node("BatchNormWithGlobalNormalization", { x, mean, variance, beta, gamma }, attributes), y }
    )
    table.insert(results, {
      M.import("BatchNormWithGlobalNormalizationGrad", { x, mean, variance, gamma, grad }, attributes),
      cg.gradients(y, { x, mean, variance, beta, gamma }, grad),
    })
  end
  return results
end

function cases.ops_that_were_replaced()
  local x, grad, tag = numbers(2, 5), numbers(4, 15), cg.constant("tag")
  return {
    { M.import("TopK", { x }, { k = "i: 2" }), { cg.nn.top_k(x, 2) } },
    { node("TileGrad", { grad, ints({ 2, 3 }) }), gradient(cg.tile(x, { 2, 3 }), x, grad) },
    { node("BatchMatrixDiag", { x }), cg.matrix_diag(x) },
    {
      node("AudioSummary", { tag, x }, { sample_rate = "f: 8000" }),
      node("AudioSummaryV2", { tag, x, cg.constant(8000) }),
    },
  }
end

function cases.attributes_that_came_later()
  local x, filter = numbers(1, 4, 4, 2), numbers(2, 2, 2, 3)
  return {
    { node("Conv2D", { x, filter }, window("NHWC", { 1, 1, 1, 1 })), cg.nn.conv2d(x, filter, 1, "SAME") },
    { node("ArgMax", { x, ints(1) }), cg.argmax(x, 1) },
    { node("Pack", { x, x }), cg.stack({ x, x }) },
    { node("Shape", { x }), cg.shape(x) },
    { node("Sum", { x, ints({ 1 }) }), cg.reduce_sum(x, 1) },
    { node("StridedSlice", { x, ints({ 0, 1 }), ints({ 1, 3 }), ints({ 1, 1 }) }), x:slice("0:1", "1:3") },
  }
end

function cases.vectors_for_scalars_and_scalars_for_shapes()
  local x = numbers(2, 3)
  return {
    { node("Fill", { ints(3), cg.constant({ 2.5 }) }), cg.fill({ 3 }, 2.5) },
    { node("Reshape", { x, ints(-1) }), cg.reshape(x, { -1 }) },
    { node("Range", { ints({ 1 }), ints({ 4 }), ints(1) }), cg.range(1, 4) },
    { node("Concat", { ints({ 1 }), x, x }), cg.concat({ x, x }, 1) },
  }
end

function cases.the_first_tensor_arrays()
  local x, floats = numbers(3, 2), { dtype = "type: DT_FLOAT" }
  local handle = node("TensorArray", { ints(3) }, floats)
  return {
    {
      node("TensorArrayPack", { handle, node("TensorArrayUnpack", { handle, x, cg.constant(0) }) }, floats),
      x,
    },
  }
end

function cases.the_first_stacks()
  local x, floats = numbers(3, 2), { elem_type = "type: DT_FLOAT" }
  local handle = node("Stack", {}, floats)
  local pushed = node("StackPush", { handle, x })
  return {
    { cg.control_dependencies({ pushed }, function() return node("StackPop", { handle }, floats) end), x },
  }
end

function cases.convolutions_with_channels_first()
  local x, results = numbers(2, 5, 6, 3), {}
  for op, filter in pairs({ Conv2D = numbers(3, 2, 3, 6), DepthwiseConv2dNative = numbers(3, 2, 3, 2) }) do
    local y, grad = node(op, { x, filter }, window("NHWC", { 1, 2, 2, 1 })), numbers(2, 3, 3, 6)
    local attributes = window("NCHW", { 1, 1, 2, 2 })
    table.insert(results, {
      {
        node(op, { first(x), filter }, attributes),
        node(op .. "BackpropInput", { cg.shape(first(x)), filter, first(grad) }, attributes),
        node(op .. "BackpropFilter", { first(x), cg.shape(filter), first(grad) }, attributes),
      },
      { first(y), first(gradient(y, x, grad)), gradient(y, filter, grad) },
    })
  end
  local filter, volume, cube = numbers(2, 2, 3, 1), numbers(1, 3, 4, 5, 2), numbers(2, 2, 2, 2, 3)
  local explicit = { padding = 's: "EXPLICIT"', explicit_paddings = list("i", { 0, 0, 0, 0, 1, 2, 0, 3 }) }
  return {
    {
      node("Conv2D", { first(x), filter }, with(window("NCHW", { 1, 1, 1, 2 }), explicit)),
      first(cg.nn.conv2d(x, filter, { 1, 2 }, { { 0, 0 }, { 1, 2 }, { 0, 3 }, { 0, 0 } })),
    },
    {
      node("Conv3D", { first(volume), cube }, window("NCDHW", { 1, 1, 2, 1, 3 })),
      first(node("Conv3D", { volume, cube }, window("NDHWC", { 1, 2, 1, 3, 1 }))),
    },
    unpack(results),
  }
end

function cases.pooling_and_biases_with_channels_first()
  local x, grad, bias, format =
    numbers(2, 5, 6, 3), numbers(2, 3, 6, 3), numbers(3), { data_format = 's: "NCHW"' }
  local attributes = window("NCHW", { 1, 1, 2, 1 }, { 1, 1, 3, 2 })
  local maxima, means =
    cg.nn.max_pool(x, { 3, 2 }, { 2, 1 }, "SAME"), cg.nn.avg_pool(x, { 3, 2 }, { 2, 1 }, "SAME")
  local sizes = { first(x), ints({ 1, 1, 3, 2 }), ints({ 1, 1, 2, 1 }) }
  return {
    { node("MaxPool", { first(x) }, attributes), first(maxima) },
    { node("MaxPoolV2", sizes, with(format, { padding = 's: "SAME"' })), first(maxima) },
    { node("AvgPool", { first(x) }, attributes), first(means) },
    {
      node("MaxPoolGrad", { first(x), first(maxima), first(grad) }, attributes),
      first(gradient(maxima, x, grad)),
    },
    { node("AvgPoolGrad", { cg.shape(first(x)), first(grad) }, attributes), first(gradient(means, x, grad)) },
    { node("BiasAdd", { first(x), bias }, format), first(x + bias) },
    { node("BiasAddGrad", { first(x) }, format), cg.reduce_sum(x, { 0, 1, 2 }) },
  }
end

function cases.what_grappler_fuses()
  local x, filter, bias, variance = numbers(1, 4, 5, 3), numbers(2, 2, 3, 3), numbers(3), numbers(3) + 2
  local function fused(...) return with(window("NHWC", { 1, 1, 1, 1 }), { fused_ops = list("s", { ... }) }) end
  local y, single = cg.nn.conv2d(x, filter, 1, "SAME"), numbers(2, 2, 3, 1)
  local product = { fused_ops = list("s", { '"BiasAdd"', '"Relu"' }), transpose_b = "b: true" }
  return {
    {
      node("_FusedConv2D", { x, filter, bias }, fused('"BiasAdd"', '"LeakyRelu"')),
      cg.nn.leaky_relu(y + bias),
    },
    {
      node("_FusedConv2D", { x, filter, bias * 2, bias, bias + 1, variance }, fused('"FusedBatchNorm"')),
      cg.nn.batch_normalization(y, bias + 1, variance, bias, bias * 2, 1e-4),
    },
    {
      node("_FusedDepthwiseConv2dNative", { x, single, bias }, fused('"BiasAdd"')),
      cg.nn.depthwise_conv2d(x, single, { 1, 1, 1, 1 }, "SAME") + bias,
    },
    {
      node("_FusedMatMul", { numbers(2, 4), numbers(3, 4), bias }, product),
      cg.nn.relu(cg.matmul(numbers(2, 4), numbers(3, 4), false, true) + bias),
    },
  }
end

function cases.datasets()
  local results, no = {}, cg.constant({}, cg.string)
  for op, more in pairs({
    ExperimentalMaxIntraOpParallelismDataset = { int64(1) },
    ExperimentalPrivateThreadPoolDataset = { int64(1) },
    FinalizeDataset = {},
    OptimizeDatasetV2 = { no, no, no },
  }) do
    table.insert(results, { first_element(node(op, { range(), unpack(more) }, batches(ANY))), int64(0) })
  end
  local padding = { N = "i: 1", Toutput_types = "list { type: DT_INT64 }", output_shapes = ANY }
  local padded = node("PaddedBatchDataset", { range(), int64(2), int64({}), int64(0) }, padding)
  local seeded = { range(), int64(9), int64(1), int64(2) }
  local shuffled = first_element(node("ShuffleDataset", seeded, batches(ANY)))
  table.insert(seeded, cg.constant(0))
  table.insert(results, { first_element(node("ShuffleDatasetV3", seeded, batches(ANY))), shuffled })
  -- Records of one byte after a header of three: the first is the "N" that opens this file.
  local this_file = { cg.constant("tests/support/single_nodes.lua"), int64(3), int64(1), int64(0), int64(64) }
  return {
    { first_element(padded), int64({ 0, 1 }) },
    { first_element(node("BatchDataset", { range(), int64(3) }, batches(ANY))), int64({ 0, 1, 2 }) },
    { first_element(node("FixedLengthRecordDataset", this_file), cg.string), cg.constant("N") },
    unpack(results),
  }
end

return M
