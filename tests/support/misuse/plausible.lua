-- Arguments that a function may well accept, as Lua source over the names of world.lua, so that a call with one bad
-- argument gets past the checks of the others. `D` stands for the sizes that the tensors of one call share.
local examples = require("support.misuse.examples")
local notation = require("support.misuse.notation")

local M = {}

-- Each line is "KEY... = CHOICE | CHOICE...".
local function read(lines) return notation.lists(lines, " | ") end

M.SIZES = { "3,3", "3", "3,4,4,3", "3,3,3" }

function M.with_sizes(source, sizes) return (source:gsub("%f[%w]D%f[%W]", sizes)) end

-- Objects of the classes that users do not make, or not from plausible arguments alone.
M.OBJECTS = read([[
Array = a(D)
Artist = cg.plot.scatter(a(3), a(3), { c = a(3) })
Axes = cg.plot.gca()
CheckpointReader = cg.train.NewCheckpointReader(checkpoint())
ConfigProto = cg.ConfigProto()
Coordinator = cg.train.Coordinator()
DataSet = cg.datasets.mnist.read_data_sets({ fake_data = true }).test
Dataset = cg.data.Dataset.from_tensor_slices(a(D)) | cg.data.Dataset.range(5):batch(2)
DebugDump = dump()
DType = cg.float32 | cg.float64 | cg.int32 | cg.int64 | cg.uint8 | cg.bool | cg.string
Error = select(2, pcall(cg.zeros))
Estimator = cg.estimator.Estimator(model_fn, "model")
EvalSpec = cg.estimator.EvalSpec(input_fn, 1)
Figure = drawn()
FileWriter = cg.summary.FileWriter("logs")
GFile = cg.gfile.GFile(file("text")) | cg.gfile.GFile("out", "w")
Graph = loss().graph
GraphDef = loss().graph:as_graph_def()
IndexedSlices = cg.IndexedSlices(f(2,3), { 0, 1 }, { 3, 3 })
Iterator = cg.data.Dataset.range(5):make_one_shot_iterator()
MetaGraphDef = loss() and cg.train.export_meta_graph()
MonitoredSession = loss() and cg.train.MonitoredSession()
Message = loss().graph:as_graph_def()
Network = cg.layers.from_config(network())
Operation = loss().op
Optimizer = cg.train.AdamOptimizer(0.1)
QueueBase = queue()
QueueRunner = runner()
QueueThread = runner():create_threads(session())[1]
ReaderBase = cg.TextLineReader()
RNNCell = cg.nn.rnn_cell.GRUCell(3) | cg.nn.rnn_cell.LSTMCell(3)
RunConfig = cg.estimator.RunConfig()
RunMetadata = trace()
RunOptions = cg.RunOptions({ trace_level = 3 })
Saver = loss() and cg.train.Saver()
Scaffold = cg.train.Scaffold()
SecondOrStepTimer = cg.train.SecondOrStepTimer({ every_steps = 2 })
Session = session()
SessionLog = cg.SessionLog({ status = 1 })
SessionRunContext = run_context()
Tensor = f(D)
TensorArray = cg.TensorArray(cg.float32, 3):unstack(f(3,3)) | cg.TensorArray(cg.float32, 3)
TensorShape = cg.TensorShape({ D })
TrainSpec = cg.estimator.TrainSpec(input_fn, 1)
Variable = v(D)
VariableScope = cg.variable_scope("scope", echo)
WatchedSession = cg.debug.WatchedSession(session())
]])

local BY_TYPE = read([[
TensorLike Components Nest any = f(D) | f(D) | i(D) | b(D) | 1 | s(D)
TensorLike[] Tensor[] any[] = { f(D), f(D) }
ArrayLike = a(D) | a(D) | { 0, 1, 2 } | 2
ArrayLike[] Array[] = { a(D), a(D) }
Variable[] = { weights() }
ShapeLike = { D }
Callable function fun = echo | function() return f(D) end
boolean = true | false
integer Size = 2 | 1 | 3 | 0
integer[] = { 1, 1 } | { 0 } | { 2, 2 }
number = 0.5 | 1 | 2
number[] = { 0.25, 0.5 }
string = "word"
string[] = { "word" }
table = {}
Color = "red" | "#102030" | { 0.1, 0.2, 0.3 }
]])

local BY_NAME = read([[
axis dim dimension axis1 batch_dims index offset = 0 | -1 | 1
axes reduction_indices = { 0 } | { 1, 0 } | 1
perm = { 1, 0 }
shape input_shape element_shape noise_shape dense_shape dims = { D }
shapes output_shapes padded_shapes = { { 3 } }
dtypes output_types = { cg.float32 }
multiples reps begin = { 1, 1 }
paddings crops = { { 1, 0 }, { 0, 1 } }
size crop_size = { 2, 2 } | 2
indices ids segment_ids partitions seq_lengths lengths sequence_length = i(3) | { 0, 1, 2 }
labels predictions targets = f(D) | i(3) | b(D)
condition pred mask = b(D) | true
image images = f(4,4,3) | f(3,4,4,3) | cg.cast(f(4,4,3), cg.uint8)
filter depthwise_filter kernel = f(2,2,3,3) | f(2,3,3)
strides ksize dilations = 1 | { 1, 2, 2, 1 } | { 1, 1 }
padding = "SAME" | "valid" | "VALID"
data_format = "NHWC" | "channels_last" | "NCHW"
num_segments depth num_classes num_partitions num_units units filters k num_or_size_splits indices_or_sections num = 3 | 2
num_true num_rows num_samples steps max_steps num_epochs n count rank = 1 | 2
capacity batch_size buffer_size decay_steps first_decay_steps = 3 | 2
learning_rate rate keep_prob decay decay_rate momentum clip_norm delta max_delta central_fraction lower q = 0.5
global_step global_step_tensor = cg.train.get_or_create_global_step() | 1
ref var variable = v(D)
loss ys loss_tensor fetches = loss()
xs var_list = { weights() }
grads_and_vars = { { f(3), weights() } }
feed_dict = { [f(3)] = a(3) }
initializer kernel_initializer bias_initializer = cg.ones_initializer()
regularizer kernel_regularizer = cg.nn.l2_loss
activation activation_fn = cg.tanh
optimizer = cg.train.AdamOptimizer(0.1)
cell cell_fw cell_bw = cg.nn.rnn_cell.GRUCell(3) | cg.nn.rnn_cell.LSTMCell(3)
cells = { cg.nn.rnn_cell.GRUCell(3), cg.nn.rnn_cell.GRUCell(3) }
queue = queue() | cg.train.string_input_producer({ file("text") })
dataset dataset_or_iterator = cg.data.Dataset.from_tensor_slices(a(D))
sess session = session()
hooks = { cg.train.SessionRunHook() }
input_fn = input_fn
model_fn = model_fn
feature_columns = { cg.feature_column.numeric_column("x", { 3 }) }
hidden_units = { 2 }
key = "x"
filename filenames fname path oldname oldpath file_pattern pattern filepattern = file("text") | file("records") | "out"
file = file("npy") | "out.npy"
dirname logdir model_dir checkpoint_dir output_dir train_dir save_dir = "folder"
save_path ckpt_dir_or_file checkpoint_prefix checkpoint_path = checkpoint()
contents = cg.image.encode_png(cg.cast(f(4,4,3), cg.uint8)) | cg.image.encode_jpeg(cg.cast(f(4,4,3), cg.uint8)) | "word"
serialized = example() | { example() }
records = { "1,2", "3,4" }
record_defaults = { { 0 }, { 1 } }
compression_type = "GZIP" | "ZLIB"
graph_def input_graph_def = loss().graph:as_graph_def()
output_node_names dest_nodes = { "loss" }
run_meta = trace()
step_stats = trace().step_stats
summary = session():run(cg.summary.scalar("x", 1))
run_context = run_context()
target_height target_width max_output_size record_bytes num_shards num_records num_sampled block_size = 2 | 4
offset_height offset_width num_lower num_upper root_rank = 0 | 1
graph_or_graph_def = loss().graph
meta_graph_or_file = loss() and cg.train.export_meta_graph()
tensors = { f(D) } | f(D)
tensors_list = { { f(D) }, { f(D) } }
string_tensor = { file("text") }
sparse_delta = cg.IndexedSlices(f(2), { 0, 1 })
message = "word" | cg.GraphDef()
thresholds = { 0.25, 0.5 }
fmt = "%g" | "r--"
cmap = "viridis" | "gray"
figsize = { 2, 2 }
dpi fontsize = 20
ticks = { 0, 1, 2 }
equation = "ij,jk->ik"
device device_name_or_function = "/cpu:0"
]])

local function of_type(kind)
  local all = {}
  for alternative in kind:gsub("%b<>", ""):gsub("%b():?.*", ""):gmatch("[^|]+") do
    local name = alternative:gsub("^cg%.%l*%.?", "")
    for _, source in ipairs(M.OBJECTS[name] or BY_TYPE[name] or { name:match('^".*"$') }) do
      table.insert(all, source)
    end
  end
  return all[1] and all or BY_TYPE.any
end

local function fits(source, kind)
  if kind == "integer" or kind == "number" then return tonumber(source) end
  return not kind:find("^cg%.Array") or not source:find("^[fibv]%(")
end

local function choices_by_name_or_type(parameter)
  local all = {}
  for _, source in ipairs(BY_NAME[parameter.name] or {}) do
    all[#all + 1] = fits(source, parameter.type) and source or nil
  end
  return all[1] and parameter.type ~= "boolean" and all or of_type(parameter.type)
end

-- The choices for a parameter of a target, the likeliest first.
function M.choices(target, parameter)
  local choices, is_of_plots =
    {}, target.name:find("^cg%.plot%.") or target.name:find("^Axes:") or target.name:find("^Figure:")
  for k, source in ipairs(choices_by_name_or_type(parameter)) do
    choices[k] = is_of_plots and source:gsub("^f%(", "a(") or source
  end
  return choices
end

function M.operands(event)
  local count = (event == "__unm" or event == "__len") and 0 or event == "__newindex" and 2 or 1
  local operand =
    { name = "x", type = event:find("index") and "integer" or event == "__call" and "any" or "cg.ArrayLike" }
  return { count > 0 and operand or nil, count > 1 and operand or nil }
end

-- The source of a call of a class with its likeliest arguments.
function M.construction(target)
  local arguments = {}
  for _, parameter in ipairs(target.parameters) do
    arguments[#arguments + 1] = not parameter.optional and M.choices(target, parameter)[1] or nil
  end
  return ("%s(%s)"):format(target.call, table.concat(examples.of(target) or arguments, ", "))
end

return M
