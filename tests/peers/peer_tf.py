"""The benchmark workloads in TensorFlow's graph mode. Usage: peer_tf.py WORKLOAD [KEY=VALUE...]"""

import os

os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_USE_LEGACY_KERAS="1")
import common
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
tf.logging.set_verbosity(tf.logging.ERROR)


def weights(*shape):
    return tf.Variable(tf.truncated_normal(shape, stddev=0.1))


def biases(size):
    return tf.Variable(tf.fill([size], 0.1))


def dense(x, units):
    return tf.matmul(x, weights(int(x.shape[1]), units)) + biases(units)


def time_training(model, width, optimizer, feeds):
    x, labels = tf.placeholder(tf.float32, [None, width]), tf.placeholder(tf.int64, [None])
    loss = tf.losses.sparse_softmax_cross_entropy(labels, model(x))
    train = optimizer.minimize(loss)
    sess = tf.Session()
    sess.run(tf.global_variables_initializer())
    return common.ms_per_step(lambda xs, ys: sess.run([loss, train], {x: xs, labels: ys}), feeds)


def start():
    return {"value": float(tf.Session().run(tf.constant(1.0) + 2))}


def xor(width, batch, steps):
    return time_training(
        lambda x: dense(tf.nn.relu6(dense(x, width)), 2),
        2,
        tf.train.GradientDescentOptimizer(0.1),
        common.xor(steps, batch),
    )


def mlp(width, batch, steps, data):
    return time_training(
        lambda x: dense(tf.nn.dropout(tf.nn.relu(dense(x, width)), 0.9), 10),
        784,
        tf.train.AdamOptimizer(),
        common.first(steps, batch, data),
    )


def cnn(width, batch, steps, data):
    def model(x):
        x = tf.reshape(x, [-1, 28, 28, 1])
        for inputs, filters in (1, width), (width, 2 * width):
            x = tf.nn.relu(tf.nn.conv2d(x, weights(5, 5, inputs, filters), [1] * 4, "SAME") + biases(filters))
            x = tf.nn.max_pool(x, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
        return dense(tf.nn.dropout(tf.nn.relu(dense(tf.reshape(x, [-1, 98 * width]), 32 * width)), 0.5), 10)

    return time_training(model, 784, tf.train.AdamOptimizer(1e-4), common.first(steps, batch, data))


def lstm(width, batch, steps, data, rnn):
    def model(x):
        rows, cell = tf.reshape(x, [-1, 28, 28]), tf.nn.rnn_cell.BasicLSTMCell(width)
        if rnn == "dynamic":
            _, state = tf.nn.dynamic_rnn(cell, rows, dtype=tf.float32)
        else:
            _, state = tf.nn.static_rnn(cell, tf.unstack(rows, axis=1), dtype=tf.float32)
        return dense(state.h, 10)

    return time_training(model, 784, tf.train.AdamOptimizer(), common.first(steps, batch, data))


def mnist(data, steps, log_dir):
    def layer(x, units, name, act):
        with tf.name_scope(name):
            w, b = weights(int(x.shape[1]), units), biases(units)
            for scope, v in ("weights", w), ("biases", b):
                with tf.name_scope(scope):
                    mean = tf.reduce_mean(v)
                    for tag, value in (
                        ("mean", mean),
                        ("stddev", tf.sqrt(tf.reduce_mean(tf.square(v - mean)))),
                        ("max", tf.reduce_max(v)),
                        ("min", tf.reduce_min(v)),
                    ):
                        tf.summary.scalar(tag, value)
                    tf.summary.histogram("histogram", v)
            pre = tf.matmul(x, w) + b
            out = act(pre)
            tf.summary.histogram("pre_activations", pre)
            tf.summary.histogram("activations", out)
            return out

    x, labels = tf.placeholder(tf.float32, [None, 784]), tf.placeholder(tf.int64, [None])
    keep = tf.placeholder(tf.float32)
    tf.summary.image("input", tf.reshape(x, [-1, 28, 28, 1]), 10)
    logits = layer(tf.nn.dropout(layer(x, 500, "layer1", tf.nn.relu), keep), 10, "layer2", tf.identity)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    train = tf.train.AdamOptimizer().minimize(loss)
    accuracy = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), labels), tf.float32))
    for tag, value in ("keep", keep), ("cross_entropy", loss), ("accuracy", accuracy):
        tf.summary.scalar(tag, value)
    merged, sess = tf.summary.merge_all(), tf.Session()
    logs = tf.summary.FileWriter(log_dir + "/train", sess.graph), tf.summary.FileWriter(log_dir + "/test")
    sess.run(tf.global_variables_initializer())
    source, test = common.batches(100, data), common.mnist("t10k", data)
    for i in range(steps):
        if i % 10 == 0:
            summary, acc = sess.run([merged, accuracy], {x: test[0], labels: test[1], keep: 1})
        else:
            xs, ys = next(source)
            trace = i % 100 == 99 and {
                "options": tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE),
                "run_metadata": tf.RunMetadata(),
            }
            summary, _ = sess.run([merged, train], {x: xs, labels: ys, keep: 0.9}, **(trace or {}))
            if trace:
                logs[0].add_run_metadata(trace["run_metadata"], f"step{i:03d}")
        logs[i % 10 == 0].add_summary(summary, i)
    for log in logs:
        log.close()
    return {"accuracy": float(acc)}


common.main(globals())
