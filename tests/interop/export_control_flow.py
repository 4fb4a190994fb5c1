"""Models with branches, loops, variables and input, in each of TensorFlow's forms.

Usage: export_control_flow.py FOLDER
"""

import sys

import numpy as np
from exporting import export_all, f, fed, random, with_gradients
from oracle import tf

cells = tf.nn.rnn_cell


def trained(loss, optimizer=None):
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        return [loss, (optimizer or tf.train.AdamOptimizer(0.05)).minimize(loss)]


def conds():
    x, w, results = f(3, 4), f(3, 4), []
    for pred in (fed(True), fed(False)):
        a, b = tf.cond(pred, lambda: (tf.tanh(x * w), x), lambda: (tf.exp(w), tf.ones([3, 4])))
        results += with_gradients(tf.cond(pred, lambda a=a, b=b: a * b, lambda a=a: a + 1), x, w)
    return results


def nested_conds():
    x, results = f(5), []
    for p, q in ((True, True), (True, False), (False, True)):
        p, q = fed(p), fed(q)
        y = tf.cond(p, lambda q=q: tf.cond(q, lambda: tf.sin(x * x), lambda: tf.exp(x)) * x, lambda: -x)
        results += with_gradients(y, x)
    return results


def second_gradient_of_cond():
    x, results = f(4), []
    for pred in (fed(True), fed(False)):
        results += with_gradients(tf.gradients(tf.cond(pred, lambda: x * x * x, lambda: tf.sin(x)), x)[0], x)
    return results


def flag_in_a_variable():
    x, training = f(4, 3), tf.Variable(True, trainable=False)
    return with_gradients(tf.layers.dropout(tf.sin(x), 0.5, training=training), x)


def rows_in_cond():
    table = tf.get_variable("table", [7, 3])
    rows = tf.cond(fed(True), lambda: tf.gather(table, [1, 2]), lambda: tf.gather(table, [0, 2]))
    return trained(tf.reduce_sum(tf.square(rows)))


def case():
    x, k = f(4), fed(2)
    return tf.case([(tf.equal(k, n), lambda n=n: x * n) for n in range(4)], lambda: x, exclusive=True)


def cond_that_assigns():
    count, x = tf.Variable(0.0), f(3)

    def counted():
        with tf.control_dependencies([count.assign_add(1.0)]):
            return tf.identity(x)

    with tf.control_dependencies([tf.cond(fed(True), counted, lambda: x), tf.cond(fed(False), counted, lambda: x)]):
        return count.read_value() + 0


def assertion():
    x = f(3)
    with tf.control_dependencies([tf.Assert(tf.reduce_all(x < 2), [x])]):
        return x * 2


def loop():
    x, w, n = f(2, 3), fed(random.rand(3, 3)), fed(4)
    return with_gradients(tf.while_loop(lambda k, h: k < n, lambda k, h: (k + 1, tf.tanh(h @ w)), [0, x])[1], x, w)


def loop_that_grows():
    x = f(1, 2)
    shapes = [tf.TensorShape([]), tf.TensorShape([None, 2])]
    return tf.while_loop(lambda k, h: k < 3, lambda k, h: (k + 1, tf.concat([h, h * 2], 0)), [0, x], shapes)


def loop_in_cond_in_loop():
    x = f(3)

    def power(k, h):
        return tf.while_loop(lambda j, p: j < k, lambda j, p: (j + 1, tf.sin(p * x)), [0, h])[1]

    def step(k, h):
        return k + 1, tf.cond(tf.equal(k, 1), lambda: h * x, lambda: power(k, h))

    return with_gradients(tf.while_loop(lambda k, h: k < 4, step, [0, x * 2])[1], x)


def map_and_scan():
    x = f(4, 3)
    return with_gradients(tf.map_fn(lambda row: tf.scan(lambda a, b: tf.sin(a) * b, row), x), x)


def growing_array():
    x, array = f(3), tf.TensorArray(tf.float32, 0, dynamic_size=True)
    array = tf.while_loop(lambda k, a: k < 3, lambda k, a: (k + 1, a.write(k, x * x)), [0, array])[1]
    return [array.size(), with_gradients(array.stack(), x)]


def lstm():
    cell = cells.MultiRNNCell([cells.DropoutWrapper(cells.LSTMCell(5), 0.8), cells.GRUCell(4)])
    outputs, _ = tf.nn.dynamic_rnn(cell, f(3, 6, 2), fed([6, 2, 4]), dtype=tf.float32, parallel_iterations=1)
    return trained(tf.reduce_mean(tf.square(outputs - 0.5)))


def bidirectional():
    pair = cells.BasicRNNCell(3), cells.BasicLSTMCell(3)
    outputs, _ = tf.nn.bidirectional_dynamic_rnn(*pair, f(2, 4, 2), fed([4, 3]), dtype=tf.float32)
    return trained(tf.reduce_mean(tf.square(tf.concat(outputs, 2) - 0.5)))


def batch_norm_with_a_flag():
    training = fed(True)
    h = tf.layers.batch_normalization(tf.layers.conv2d(f(4, 6, 6, 2), 3, 3, use_bias=False), training=training)
    h = tf.layers.dropout(tf.layers.flatten(tf.layers.max_pooling2d(tf.nn.relu(h), 2, 2)), 0.3, training=training)
    loss = tf.losses.sparse_softmax_cross_entropy(fed([0, 1, 2, 1]), tf.layers.dense(h, 3))
    return trained(loss, tf.train.MomentumOptimizer(0.1, 0.9))


def embedding():
    rows = tf.nn.embedding_lookup(tf.get_variable("table", [7, 3]), fed([1, 5, 1]))
    return trained(tf.reduce_sum(tf.square(rows)), tf.train.AdagradOptimizer(0.3))


def function_call():
    w = tf.Variable(random.rand(3, 3).astype(np.float32), use_resource=True)
    calls = tf.Variable(0, use_resource=True)

    @tf.function
    def layer(x):
        calls.assign_add(1)
        return tf.tanh(x @ w)

    with tf.control_dependencies([y := layer(layer(f(2, 3)))]):
        return [y, calls.read_value()]


def dataset():
    scale = tf.constant(3.0) * 2
    rows = tf.data.Dataset.from_tensor_slices(random.rand(9, 2).astype(np.float32))
    rows = rows.map(lambda row: row * scale).filter(lambda row: row[0] > 1).repeat().batch(2)
    iterator = tf.data.make_initializable_iterator(rows)
    tf.add_to_collection("start", iterator.initializer)
    return [iterator.get_next(), tf.data.make_one_shot_iterator(tf.data.Dataset.range(5).skip(2)).get_next()]


MODELS = [conds, nested_conds, case, cond_that_assigns, assertion, loop, loop_that_grows, loop_in_cond_in_loop]
MODELS += [map_and_scan, growing_array, lstm, bidirectional, batch_norm_with_a_flag, embedding]
export_all(sys.argv[1], [*MODELS, second_gradient_of_cond, flag_in_a_variable, rows_in_cond, function_call, dataset])
tf.enable_resource_variables()
export_all(sys.argv[1], [cond_that_assigns, lstm, batch_norm_with_a_flag, embedding], " with resource variables")
tf.enable_control_flow_v2()
export_all(sys.argv[1], MODELS, " with functions")
