"""TensorFlow's half of training_spec.lua. Usage: exchange_training.py FOLDER

For each model it goes on from FOLDER/MODEL/ours, both in a graph of its own and in the one of the .meta. Then it trains
from the start, saves FOLDER/MODEL/theirs, and goes on. The losses after each checkpoint go to FOLDER/MODEL/losses.npz.
"""

import sys

import numpy as np
from oracle import tf

STEPS = 6


def mlp(images, training):
    return tf.layers.dense(tf.layers.dense(tf.layers.flatten(images), 32, tf.nn.relu), 16, tf.tanh)


def cnn(images, training):
    h = images[..., None]
    for filters in (4, 6):
        h = tf.layers.conv2d(h, filters, 3, padding="same", use_bias=False)
        h = tf.layers.max_pooling2d(tf.nn.relu(tf.layers.batch_normalization(h, training=training)), 2, 2)
    return tf.layers.flatten(h)


def lstm(images, training):
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(12), tf.nn.rnn_cell.BasicLSTMCell(8)])
    return tf.nn.dynamic_rnn(cell, images, dtype=tf.float32)[0][:, -1]


def build(model):
    images, labels = tf.placeholder(tf.float32, [None, 8, 8], "images"), tf.placeholder(tf.int32, [None], "labels")
    training = tf.placeholder_with_default(True, [], "training")
    logits = tf.layers.dense(model(images, training), 3)
    loss = tf.identity(tf.losses.sparse_softmax_cross_entropy(labels, logits), "loss")
    step = tf.train.AdamOptimizer(0.02).minimize(loss, tf.train.get_or_create_global_step())
    tf.group(step, tf.get_collection(tf.GraphKeys.UPDATE_OPS), name="train")
    return tf.train.Saver()


def train(sess, data, first):
    """The loss of each step, then that of inference, and the global step."""
    losses = []
    for step in range(first, first + STEPS):
        feeds = {"images:0": data["images"][step], "labels:0": data["labels"][step]}
        losses.append(sess.run(["loss:0", "train"], feeds)[0])
    return np.array(losses + sess.run(["loss:0", "global_step:0"], feeds | {"training:0": False}), np.float32)


data = np.load(f"{sys.argv[1]}/data.npz")
for model in (mlp, cnn, lstm):
    folder, losses = f"{sys.argv[1]}/{model.__name__}", {}
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.train.import_meta_graph(f"{folder}/ours.meta").restore(sess, f"{folder}/ours")
        losses["ours in our graph"] = train(sess, data, STEPS)
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.set_random_seed(2)
        saver = build(model)
        saver.restore(sess, f"{folder}/ours")
        losses["ours in their graph"] = train(sess, data, STEPS)
        sess.run(tf.global_variables_initializer())
        train(sess, data, 0)
        saver.save(sess, f"{folder}/theirs")
        losses["theirs"] = train(sess, data, STEPS)
    np.savez(f"{folder}/losses.npz", **losses)
