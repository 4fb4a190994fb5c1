-- Right arguments for the functions whose parameters' names and types do not lead to any. Each line is
-- "NAME... = ARGUMENT ; ARGUMENT...", with the last word of a function's name, or with as many as tell it from others.
local notation = require("support.misuse.notation")

local LINES = [[
Assert = true ; { f(D) }
CheckpointSaverHook = "folder" ; nil ; 1
EstimatorSpec = "infer" ; f(D)
LoggingTensorHook = { f(D) } ; 1
NewCheckpointReader = checkpoint()
Saver = { weights() }
StopAtStepHook = 2
SummarySaverHook = 1 ; nil ; "logs" ; nil ; nil ; cg.summary.scalar("x", 1)
TensorArray = cg.float32 ; 3
arange = 0 ; 5 ; 2
as_dtype = "float32"
assert_less = f(D) ; 2
assert_non_positive assert_negative = -f(D)
assert_proper_iterable = { f(D) }
assert_rank_in = f(3) ; { 1, 2 }
assert_shapes = { { f(3,2), { "N", 2 } } }
atrous_conv2d = f(1,5,5,3) ; f(2,2,3,2) ; 2 ; "SAME"
atrous_conv2d_transpose = f(1,5,5,2) ; f(2,2,3,2) ; { 1, 5, 5, 3 } ; 2 ; "SAME"
avg_pool avg_pool2d max_pool max_pool2d = f(2,4,4,3) ; { 1, 2, 2, 1 } ; { 1, 2, 2, 1 } ; "SAME"
batch_to_space_nd = f(4,2,2,1) ; { 2, 2 } ; { { 0, 0 }, { 1, 0 } }
space_to_batch_nd = f(1,3,4,1) ; { 2, 2 } ; { { 1, 0 }, { 0, 0 } }
bias_add = f(2,3) ; f(3)
bidirectional_dynamic_rnn = cg.nn.rnn_cell.GRUCell(2) ; cg.nn.rnn_cell.GRUCell(2) ; f(2,3,2) ; { 1, 3 } ; nil ; nil ; cg.float32
static_bidirectional_rnn = cg.nn.rnn_cell.GRUCell(2) ; cg.nn.rnn_cell.GRUCell(2) ; { f(2,2) } ; nil ; nil ; cg.float32
dynamic_rnn = cg.nn.rnn_cell.BasicRNNCell(2) ; f(2,3,2) ; { 1, 3 } ; nil ; cg.float32
static_rnn = cg.nn.rnn_cell.BasicRNNCell(2) ; { f(2,2), f(2,2) } ; nil ; cg.float32 ; { 1, 2 }
np.bincount = { 0, 1, 1 }
np.compress = { true, false } ; a(2,3) ; 0
in_top_k = f(2,3) ; i(2) ; 2
sparse_softmax_cross_entropy_with_logits = i(2) ; f(2,3)
weighted_cross_entropy_with_logits = f(D) ; f(D) ; 2
cosine_distance = f(D) ; f(D) ; 0
cg.range = 0 ; 5 ; 2
range_input_producer = 3 ; 1
FastGFile = file("text")
remove_training_nodes = loss().graph:as_graph_def()
set_size_inches = 2 ; 2
TFRecordWriter:write = example()
FromString ParseFromString = example()
assign assign_add assign_sub = v(D) ; f(D)
Variable:assign Variable:assign_add Variable:assign_sub = f(D)
case = { { late(1):less(2), function() return f(D) end } } ; function() return f(D) end
cond = late(1):less(2) ; function() return f(D) end ; function() return f(D) end
switch_case = late(1) ; { [0] = function() return f(D) end, function() return f(D) end }
while_loop = function(k) return k:less(3) end ; function(k, x) return k + 1, x * 2 end ; { 0, f(D) }
foldl foldr scan = function(sum, x) return sum + x end ; f(D)
compute_accidental_hits = cg.cast(i(2,1), cg.int64) ; cg.cast(i(3), cg.int64) ; 1
log_uniform_candidate_sampler uniform_candidate_sampler = cg.cast(i(2,1), cg.int64) ; 1 ; 2 ; true ; 5
nce_loss sampled_softmax_loss = f(5,3) ; f(5) ; i(2,1) ; f(2,3) ; 2 ; 5
nn.conv1d = f(2,5,3) ; f(2,3,2) ; 2 ; "SAME"
nn.conv2d = f(2,5,5,3) ; f(2,2,3,2) ; { 1, 2, 2, 1 } ; "SAME" ; nil ; "NHWC" ; { 1, 1, 1, 1 }
nn.separable_conv2d = f(2,5,5,3) ; f(2,2,3,2) ; f(1,1,6,2) ; { 1, 1, 1, 1 } ; "SAME"
nn.conv2d_transpose = f(1,2,2,2) ; f(2,2,3,2) ; { 1, 4, 4, 3 } ; { 1, 2, 2, 1 }
conv2d_backprop_filter = f(1,4,4,3) ; { 2, 2, 3, 2 } ; f(1,2,2,2) ; { 1, 2, 2, 1 } ; "SAME"
conv2d_backprop_input = { 1, 4, 4, 3 } ; f(2,2,3,2) ; f(1,2,2,2) ; { 1, 2, 2, 1 } ; "SAME"
fused_batch_norm = f(2,2,2,3) ; f(3) ; f(3)
xw_plus_b = f(2,3) ; f(3,2) ; f(2)
count_up_to = cg.Variable(0, { dtype = cg.int32 }) ; 2
crop_and_resize = f(2,4,4,3) ; f(2,4) ; { 0, 1 } ; { 2, 2 }
non_max_suppression = f(3,4) ; f(3) ; 2
grayscale_to_rgb = f(2,2,1)
pad_to_bounding_box = f(2,2,3) ; 1 ; 1 ; 4 ; 4
resize_bilinear resize_nearest_neighbor resize_bicubic resize_area = f(2,4,4,3) ; { 2, 3 }
depth_to_space = f(1,2,2,4) ; 2
dynamic_stitch = { { 0, 2 }, { 1 } } ; { f(2,3), f(1,3) }
einsum = "ij,jk->ik" ; f(2,3) ; f(3,2)
set_diag matrix_set_diag = f(3,3) ; f(3)
reverse reverse_v2 = f(D) ; { 0 }
reverse_sequence = f(2,3) ; { 1, 3 } ; 1 ; 0
scatter_nd = { { 0 }, { 2 } } ; f(2,3) ; { 4, 3 }
strided_slice = f(3,3) ; { 0, 2 } ; { 3, 0 } ; { 2, -1 }
Array:slice Tensor:slice Variable:slice IndexedSlices:slice = { from = 0, to = 3, step = 2 }
np.slice = a(3,3) ; { from = 0, to = 3, step = 2 }
np.where = { true, false } ; a(2) ; a(2)
sequence_loss = f(2,3,4) ; i(2,3) ; f(2,3)
piecewise_constant piecewise_constant_decay = 2 ; { 1, 3 } ; { 0.5, 0.25, 0.125 }
decode_raw = "12345678" ; cg.int32
parse_example = { example() } ; { x = cg.FixedLenFeature({ 2 }, cg.float32) } ; "parse"
parse_single_example = example() ; { x = cg.FixedLenFeature({ 2 }, cg.float32) } ; "parse"
input_layer = { x = f(2,3) } ; { cg.feature_column.numeric_column("x", { 3 }) }
numpy_input_fn = { x = a(4,3) } ; a(4) ; 2 ; 1 ; true
from_config = network()
get_variable = "x" ; { D }
variable_scope = "scope" ; function() return cg.get_variable("x", { 2 }) end
with = session() ; echo
app.run = function() end ; { "script", "word" }
disable enable = "misspelt_name"
audio = "sound" ; f(2,8) ; 8000
merge = { cg.summary.scalar("x", 1), cg.summary.histogram("y", f(D)) }
Merge Parse = 'node { name: "x" }' ; cg.GraphDef()
load_variable = checkpoint() ; "w"
get_tensor has_tensor = "w"
restore = session() ; checkpoint()
write_metadata = "labels.tsv" ; { "a", "b" }
annotate = "word" ; { 1, 2 } ; { 2, 3 } ; nil ; { arrowstyle = "->" } ; 10
plot.axis Axes:axis = { 0, 1, 0, 1 }
plot.text Axes:text = 1 ; 2 ; "word"
xscale yscale set_xscale set_yscale = "log"
colorbar = cg.plot.imshow(a(3,3))
zip = { cg.data.Dataset.range(3), cg.data.Dataset.range(4) }
filter = function() return cg.constant(true) end
flat_map = cg.data.Dataset.from_tensors
Dataset:shard = 2 ; 1
from_generator = function() return ipairs({ 1, 2 }) end ; cg.float32
get_operation_by_name = "loss"
get_tensor_by_name = "loss:0"
get_attr = "keep_dims"
command = "pt loss:0"
order_by = "bytes"
luassert.close = a(D) ; a(D) ; 2
luassert.shape = { D } ; f(D)
luassert.dtype = cg.float32 ; f(D)
luassert.raises = "TypeError" ; cg.zeros ; "shape"
gradient_matches = loss() ; { weights() }
loss_falls = loss() ; cg.train.GradientDescentOptimizer(0.25):minimize(loss())
changes_variables = weights():assign_add(f(3)) ; { weights() }
keeps_variables = loss() ; { weights() }
parameter_count = 3 ; { weights() }
uses_op = "Sum" ; loss()
avoids_op = "MatMul" ; loss()
]]

local by_ending = notation.lists(LINES, " ; ")

local M = {}

function M.of(target)
  local name = target.name
  while name and not by_ending[name] do
    name = name:match("[.:](.+)")
  end
  return by_ending[name]
end

return M
