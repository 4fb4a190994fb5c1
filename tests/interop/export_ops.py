"""Models with the ops that cglua translates as it imports them. Usage: export_ops.py FOLDER [NAME...]"""

import io
import sys
import wave

import numpy as np
from exporting import export_all, f, fed, random, with_gradients
from oracle import tf

raw = tf.raw_ops


def hidden(*shape):
    """An input of which the graph knows nothing."""
    return tf.placeholder_with_default(f(*shape), None)


def constant(*shape):
    return tf.constant(random.uniform(-1, 1, shape), tf.float32)


def elementwise():
    x, y, sparse = f(3, 4), fed(random.uniform(0.5, 2, (3, 4))), fed([[0.0, 1, 0, -2]])
    return [
        with_gradients(tf.nn.leaky_relu(x, 0.1), x),
        with_gradients(raw.Inv(x=y), y),
        raw.InvGrad(y=x, dy=y),
        raw.ClipByValue(t=x, clip_value_min=-0.5, clip_value_max=0.2),
        [op(x=sparse, y=y * abs(sparse)) for op in (raw.Xlogy, raw.Xdivy, raw.Xlog1py)],
        raw.MulNoNan(x=1 / sparse, y=sparse),
        raw.Rint(x=fed([0.5, 1.5, -2.5, 0.7])),
        raw.Mod(x=fed([7, -7, 7]), y=[3, 3, -3]),
        raw.Mod(x=x * 9, y=y),
        raw.ApproximateEqual(x=x, y=x * 0.9, tolerance=0.05),
        raw.LinSpace(start=fed(1.0), stop=3.0, num=5),
        raw.Bucketize(input=fed([[-1.0, 0, 0.5, 7]]), boundaries=[0.0, 1.0]),
        raw.BiasAddV1(value=x, bias=f(4)),
        raw.AccumulateNV2(inputs=[x, y, x], shape=[3, 4]),
    ]


def passing_on():
    x = f(3, 4)
    return [
        raw.Snapshot(input=x),
        raw.DeepCopy(x=x),
        raw.PreventGradient(input=x, message="no"),
        raw.Print(input=x, data=[x], first_n=0),
        tf.check_numerics(x, "x"),
        raw.CheckNumericsV2(tensor=x, message="x"),
        tf.ensure_shape(hidden(3, 4), [None, 4]),
        raw.Empty(shape=[2, 3], dtype=tf.int32, init=True),
        tf.shape_n([x, f(2)]),
        with_gradients(tf.concat([x, f(2, 4)], 0), x),
        tf.broadcast_dynamic_shape(fed([3, 1]), fed([2, 1, 5])),
        [with_gradients(tf.pad(x, [[1, 2], [0, 2]], mode), x) for mode in ("REFLECT", "SYMMETRIC")],
    ]


def products():
    a, b, c = f(2, 3, 4), f(4, 5), f(2, 4, 3)
    equations = {"bij,jk->bik": [a, b], "bij,bji->b": [a, c], "...j,jk": [a, b], "bij->jb": [a], "bij,kl->l": [a, b]}
    square = f(2, 3, 3)
    diagonal = {"diagonal": b, "k": 0, "num_rows": -1, "num_cols": -1, "padding_value": 2.0}
    return [
        [with_gradients(tf.einsum(equation, *operands), a) for equation, operands in equations.items()],
        raw.BatchMatMulV3(x=a, y=c, Tout=tf.float32, adj_x=True, adj_y=True),
        raw.SparseMatMul(a=b, b=b, transpose_a=True, a_is_sparse=True),
        [raw.MatrixDiagV2(**diagonal), raw.MatrixDiagV3(**diagonal)],
        [op(input=a, k=0, padding_value=0.0) for op in (raw.MatrixDiagPartV2, raw.MatrixDiagPartV3)],
        [op(input=square, diagonal=f(2, 3), k=0) for op in (raw.MatrixSetDiagV2, raw.MatrixSetDiagV3)],
    ]


def blocks():
    x, line = f(2, 4, 6, 8), f(2, 9, 3)
    anywhere = fed(random.uniform(-1, 1, (2, 7, 5, 3)), [None, None, None, 3])
    return [
        with_gradients(tf.depth_to_space(x, 2), x),
        with_gradients(tf.space_to_depth(hidden(2, 4, 6, 3), 2) * x[0, 0, 0, 0], x),
        with_gradients(tf.nn.atrous_conv2d(anywhere, constant(3, 3, 3, 2), 2, "SAME"), anywhere),
        tf.nn.convolution(line, constant(2, 3, 4), "VALID", dilation_rate=[4]),
        tf.space_to_batch_nd(hidden(2, 4, 3, 2), [2], [[1, 1]]),
        tf.batch_to_space_nd(f(8, 2, 1, 2), fed([2, 2, 2], [3]), [[0, 1], [0, 0], [1, 0]]),
        raw.SpaceToBatch(input=x, paddings=[[1, 1], [0, 2]], block_size=2),
        raw.BatchToSpace(input=f(4, 2, 3, 1), crops=[[1, 0], [0, 2]], block_size=2),
    ]


def windows():
    x, results = f(2, 7, 6, 3), []
    for padding in ("SAME", "VALID"):
        window = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": padding}
        results += with_gradients(raw.MaxPoolV2(input=x, **window), x)
        for with_batch in (False, True):
            maxima, indices = raw.MaxPoolWithArgmax(input=x, include_batch_in_index=with_batch, **window)
            results += [indices, with_gradients(maxima, x)]
        results += [raw.MaxPoolWithArgmax(input=tf.nn.relu(hidden(1, 5, 4, 2)), **window)]
        results += [tf.extract_image_patches(x, [1, 2, 3, 1], [1, 2, 1, 1], [1, 3, 2, 1], padding)]
    grouped = tf.nn.conv2d(f(1, 4, 5, 6), constant(2, 2, 2, 9), [1, 2, 2, 1], "SAME")
    return [results, grouped, tf.nn.max_pool(grouped, [1, 1, 1, 3], [1, 1, 1, 3], "VALID")]


def volumes():
    x, w, results = f(2, 5, 4, 6, 2), f(3, 2, 3, 2, 3), []
    for padding in ("SAME", "VALID"):
        results += with_gradients(tf.nn.conv3d(x, w, [1, 2, 1, 2, 1], padding), x, w)
        for pool in (tf.nn.max_pool3d, tf.nn.avg_pool3d):
            results += with_gradients(pool(x, [1, 2, 3, 2, 1], [1, 2, 1, 2, 1], padding), x)
    return [results, tf.layers.conv3d_transpose(x, 2, 3, 2, "same")]


def batch_norms():
    x, volume, scale, results = f(2, 3, 4, 5), f(2, 2, 3, 2, 5), f(5), []
    moments = {"scale": scale, "offset": f(5), "mean": f(5), "variance": fed(random.uniform(1, 2, 5))}
    for op in (raw.FusedBatchNorm, raw.FusedBatchNormV2, raw.FusedBatchNormV3):
        for is_training in (True, False):
            y, mean, variance = op(x=x, is_training=is_training, exponential_avg_factor=0.25, **moments)[:3]
            results += with_gradients(y, x, scale) + ([mean, variance] if is_training else [])
    first = moments | {"x": tf.transpose(x, [0, 3, 1, 2]), "data_format": "NCHW"}
    results += with_gradients(raw.FusedBatchNormV3(**first)[0], x, scale)
    return results + with_gradients(raw.FusedBatchNormV3(x=volume, data_format="NDHWC", **moments)[0], volume)


def boxes():
    images, corners, scores = f(2, 5, 6, 2), fed(random.uniform(-0.1, 1.1, (12, 4))), f(12)
    indices, picking = fed(random.randint(0, 2, 12)), {"boxes": corners, "scores": scores, "max_output_size": 10}
    return [
        with_gradients(tf.image.crop_and_resize(images, corners, indices, [3, 2], "bilinear", 4), images, corners),
        tf.image.crop_and_resize(images, corners, indices, [1, 3], "nearest"),
        tf.image.crop_and_resize(images, [[0.0, 0, 1, 1]], [1], [7, 7]),
        raw.NonMaxSuppression(iou_threshold=0.1, **picking),
        raw.NonMaxSuppressionV2(iou_threshold=0.2, **picking),
        tf.image.non_max_suppression(corners, scores, 3),
        raw.NonMaxSuppressionV4(iou_threshold=0.1, score_threshold=0.0, pad_to_max_output_size=True, **picking),
    ]


def indices():
    x, ids, picks = f(5, 3), fed([0, 0, 2, 3, 3]), fed([4, 0, 1, 1, 2])
    places, values = fed([[0, 1], [2, 0], [4, 2]]), f(3)
    sparse = tf.SparseTensor(tf.to_int64(places), values, [5, 3])
    results = [op(x, ids) for op in (tf.segment_prod, tf.segment_mean, tf.segment_max, tf.segment_min)]
    for op in (tf.sparse_segment_sum, tf.sparse_segment_mean, tf.sparse_segment_sqrt_n):
        results += [with_gradients(op(x, picks, ids), x), op(x, picks, ids, num_segments=6)]
    return results + [
        raw.SparseSegmentSumGrad(grad=f(4, 3), indices=picks, segment_ids=ids, output_dim0=6),
        with_gradients(tf.segment_sum(x, ids), x),
        with_gradients(tf.dynamic_partition(x, ids, 4)[3], x),
        tf.dynamic_partition(hidden(2, 2, 3), [[0, 1], [1, 1]], 3),
        raw.ParallelDynamicStitch(indices=[[1, 0], [2]], data=[f(2), f(1)]),
        tf.setdiff1d(picks, [1, 7, 7], tf.int64),
        with_gradients(tf.reduce_prod(x, 1), x),
        tf.unique_with_counts(picks),
        [raw.Bincount(arr=picks, size=4, weights=weights) for weights in (f(5), tf.zeros([0]))],
        tf.roll(x, [2, fed(-1)], [0, -1]),
        tf.sparse_to_dense(places, [5, 3], values, -1.0),
        tf.sparse_to_dense(fed([1, 3]), [4], True, False),
        tf.sparse_to_dense(2, [4], 5),
        tf.sparse_tensor_dense_matmul(sparse, f(3, 2)),
        tf.sparse_tensor_dense_matmul(sparse, f(2, 5), adjoint_a=True, adjoint_b=True),
        [op(x, places, values) for op in (tf.tensor_scatter_add, tf.tensor_scatter_sub, tf.tensor_scatter_update)],
        tf.tensor_scatter_update(x, [[3], [1]], f(2, 3)),
        [tf.gather(f(2, 3, 4, 2), random.randint(0, 2, (2, 3, 2)), axis=axis, batch_dims=1) for axis in (1, 2, -1)],
    ]


def older_forms():
    x = f(3, 4)
    return [
        raw.Concat(concat_dim=1, values=[x, x]),
        raw.Gather(params=x, indices=[2, 0]),
        raw.Reverse(tensor=x, dims=[False, True]),
        raw.InTopK(predictions=x, targets=tf.constant([0, 1, 3], tf.int64), k=2),
    ]


def quantized():
    x, results = fed(random.uniform(-3, 3, (4, 3))), []
    for dtype, low, high in ((tf.quint8, 0, 256), (tf.qint8, -128, 128), (tf.quint16, 0, 65536), (tf.qint16, -9, 9)):
        levels = tf.constant(random.randint(low, high, (2, 3)), dtype)
        results += [tf.dequantize(levels, -1.3, 2.1, mode) for mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED")]
    levels = tf.constant(random.randint(-127, 128, (2, 3)), tf.qint8)
    results += [tf.dequantize(levels, [-1.0, -4], [2.0, 3], "SCALED", axis=0, narrow_range=True)]
    results += with_gradients(tf.fake_quant_with_min_max_args(x, -1.1, 2, 4, True), x)
    for low, high in ((fed(-1.3), fed(1.9)), (fed(0.5), fed(2.0)), (fed(0.0), fed(0.0))):
        results += with_gradients(tf.fake_quant_with_min_max_vars(x, low, high, 5), x, low, high)
    low, high = fed([-1.0, -2, 0]), fed([1.3, 0.5, 2])
    return results + with_gradients(tf.fake_quant_with_min_max_vars_per_channel(x, low, high), x, low, high)


def narrow_types():
    floats, results = [[1.5, -1e-6, 65000], [np.inf, 0.1, -0.0]], []
    for dtype, values in ((tf.half, floats), (tf.bfloat16, floats), (tf.int8, [[-128, 5]]), (tf.uint16, [[65535, 3]])):
        weights = tf.identity(tf.constant(values, dtype))
        results += [tf.to_float(x) for x in (tf.transpose(weights), tf.constant(values[0][0], dtype, [2, 2]))]
    return results


def fused():
    """With one image: for later ones, TensorFlow 2.19 disagrees with its own unfused ops."""
    x, w, paddings = f(1, 5, 6, 3), f(3, 2, 3, 4), [[0, 0], [1, 2], [2, 1], [0, 0]]
    padded = {"input": x, "filter": w, "paddings": paddings, "strides": [1, 1, 2, 1], "padding": "SAME"}
    return [
        raw.FusedPadConv2D(mode="REFLECT", **padded),
        raw.FusedResizeAndPadConv2D(size=[7, 9], resize_align_corners=True, mode="SYMMETRIC", **padded),
    ]


def colors():
    images = tf.concat([fed(random.uniform(0, 1, (2, 4, 5, 3))), tf.ones([1, 4, 5, 3]), tf.zeros([1, 4, 5, 3])], 0)
    return [
        tf.image.rgb_to_hsv(images),
        tf.image.hsv_to_rgb(images),
        tf.image.adjust_hue(images - 0.5, -0.3),
        tf.image.adjust_saturation(images, 1.4),
        tf.image.adjust_contrast(images, 2.0),
    ]


def weighted_loss():
    a, b = fed(random.randint(0, 6, (2, 2, 5))), fed(random.randint(0, 6, (2, 2, 3)))
    logits = tf.layers.dense(f(4, 3), 3)
    loss = tf.losses.sparse_softmax_cross_entropy(fed([0, 1, 2, 1]), logits, fed([1.0, 2, 0, 1]))
    kinds = ("a-b", "b-a", "intersection", "union")
    sets = [raw.DenseToDenseSetOperation(set1=a, set2=b, set_operation=kind) for kind in kinds]
    return [sets, loss, tf.train.FtrlOptimizer(0.1).minimize(loss)]


def block_cells():
    x, cs, h, results = f(2, 3), f(2, 4), f(2, 4), []
    lstm = {"cs_prev": cs, "h_prev": h, "w": f(7, 16), "wci": f(4), "wcf": f(4), "wco": f(4), "b": f(16)}
    for peeps in (False, True):
        outputs = raw.LSTMBlockCell(x=x, use_peephole=peeps, cell_clip=0.5, **lstm)
        saved = dict(zip(["i", "cs", "f", "o", "ci", "co"], outputs, strict=False))
        grads = {"cs_grad": f(2, 4), "h_grad": f(2, 4)}
        results += [outputs, raw.LSTMBlockCellGrad(x=x, use_peephole=peeps, **lstm, **saved, **grads)]
    steps = f(5, 2, 3)
    results += [raw.BlockLSTM(seq_len_max=3, x=steps, use_peephole=True, **lstm)[k] for k in (1, 6)]
    results += raw.BlockLSTMV2(seq_len_max=5, x=steps, **lstm)
    gru = {"x": x, "h_prev": h, "w_ru": f(7, 8), "w_c": f(7, 4), "b_ru": f(8), "b_c": f(4)}
    r, u, c, next_h = raw.GRUBlockCell(**gru)
    return [results, next_h, raw.GRUBlockCellGrad(r=r, u=u, c=c, d_h=f(2, 4), **gru)]


def in_functions():
    x = f(1, 4, 4, 2)

    @tf.function(autograph=False)
    def later_outputs_first(x):
        indices = raw.MaxPoolWithArgmax(input=x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME").argmax
        return tf.unique_with_counts(tf.reshape(indices % 3, [-1])).count

    plain = [lambda k=k: tf.sin(x * k) for k in range(3)]
    return [
        later_outputs_first(x),
        [with_gradients(tf.switch_case(fed(index), plain), x) for index in (-1, 0, 1, 5)],
    ]


def example(k):
    values = {"x": tf.train.Feature(float_list=tf.train.FloatList(value=[k, 2]))}
    return tf.train.Example(features=tf.train.Features(feature=values)).SerializeToString()


def parsers():
    defaults = [tf.zeros([0]), tf.constant([7], tf.int64)]
    dense = {"dense_defaults": defaults, "dense_keys": ["x", "y"], "dense_shapes": [[2], [1]]}
    none = {"sparse_keys": [], "sparse_types": []}
    return [
        raw.ParseExample(serialized=[example(1), example(2)], names=[], **none, **dense).dense_values,
        raw.ParseSingleExample(serialized=example(3), num_sparse=0, **none, **dense).dense_values,
    ]


def pipelines():
    form = {"output_types": [tf.int64], "output_shapes": [[]]}

    def first_of(dataset):
        iterator = raw.Iterator(shared_name="", container="", **form)
        tf.add_to_collection("start", raw.MakeIterator(dataset=dataset, iterator=iterator))
        handle = raw.IteratorToStringHandle(resource_handle=iterator)
        return raw.IteratorGetNextSync(iterator=raw.IteratorFromStringHandle(string_handle=handle), **form)

    numbers, offset = tf.data.Dataset.range(9), tf.constant(5, tf.int64)
    plain = numbers._variant_tensor
    tuned = raw.OptimizeDataset(input_dataset=plain, optimizations=["noop_elimination"], **form)
    tuned = raw.MaxIntraOpParallelismDataset(input_dataset=tuned, max_intra_op_parallelism=1, **form)
    tuned = raw.PrivateThreadPoolDataset(
        input_dataset=raw.ModelDataset(input_dataset=tuned, **form), num_threads=1, **form
    )
    datasets = [
        numbers.map(lambda k: k + offset, num_parallel_calls=2, deterministic=True).with_options(tf.data.Options()),
        numbers.apply(tf.data.experimental.map_and_batch(lambda k: k * offset, 2)),
        numbers.take(2).apply(tf.data.experimental.shuffle_and_repeat(2, 9)).batch(4).map(tf.reduce_sum),
        numbers.shuffle(4).batch(9).repeat().map(tf.sort),
    ]
    iterators = [tf.data.make_initializable_iterator(dataset) for dataset in datasets]
    tf.add_to_collection("start", tf.group([iterator.initializer for iterator in iterators]))
    return [
        first_of(tuned),
        [iterator.get_next() for iterator in iterators],
    ]


def queues():
    results = []
    for op in (raw.FIFOQueue, raw.PaddingFIFOQueue, raw.RandomShuffleQueue):
        queue = op(component_types=[tf.int32], shapes=[[]], capacity=9)
        tf.add_to_collection("start", raw.QueueEnqueueMany(handle=queue, components=[tf.fill([6], 4)]))
        taken = raw.QueueDequeueMany(handle=queue, n=2, component_types=[tf.int32])
        with tf.control_dependencies(taken):
            results += [taken, raw.QueueSize(handle=queue)]
    return results


def keras_images():
    layers = tf.keras.layers
    x = layers.ZeroPadding2D()(f(2, 6, 6, 3))
    x = layers.LeakyReLU()(layers.BatchNormalization()(layers.SeparableConv2D(4, 3, dilation_rate=2)(x), training=True))
    x = layers.PReLU()(layers.Conv2DTranspose(4, 3, 2, "same")(layers.MaxPool2D()(x)))
    loss = tf.reduce_mean(tf.sin(layers.UpSampling2D()(tf.depth_to_space(x, 2))))
    return [loss, tf.train.AdamOptimizer(0.05).minimize(loss)]


def speech():
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(random.randint(-9000, 9000, 1500).astype("<i2").tobytes())
    audio, rate = tf.audio.decode_wav(file.getvalue(), 1, 2600)
    powers = raw.AudioSpectrogram(input=audio, window_size=640, stride=320, magnitude_squared=True)
    return raw.Mfcc(spectrogram=powers, sample_rate=rate, dct_coefficient_count=10)


MODELS = [
    elementwise,
    passing_on,
    products,
    blocks,
    windows,
    volumes,
    batch_norms,
    boxes,
    indices,
    older_forms,
    quantized,
    narrow_types,
    fused,
    colors,
    weighted_loss,
    block_cells,
    in_functions,
    parsers,
    pipelines,
    queues,
    keras_images,
    speech,
]

export_all(sys.argv[1], [model for model in MODELS if model.__name__ in sys.argv[2:] or not sys.argv[2:]])
