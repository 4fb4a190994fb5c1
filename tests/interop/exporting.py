"""Exports small TensorFlow models with what TensorFlow computes for them, as support/imported.lua replays them.

A model is a function that builds a graph and returns its fetches, which may include ops. Each gets a folder with a
checkpoint and its .meta, and `runs.npz`: the feeds, and the values of the fetches in two successive runs.
"""

import json
import pathlib

import numpy as np
from oracle import tf

random = np.random.RandomState(0)
feeds = {}


def fed(value, shape=None):
    """A placeholder that is fed this value. Its first size is unknown, unless `shape` is given."""
    value = np.asarray(value)
    value = value.astype({"f": np.float32, "i": np.int32}.get(value.dtype.kind, value.dtype))
    x = tf.placeholder(value.dtype, ([None] + list(value.shape[1:]) if value.ndim else []) if shape is None else shape)
    feeds[x] = value
    return x


def f(*shape):
    return fed(random.uniform(-1, 1, shape))


def with_gradients(y, *xs):
    return [y, tf.gradients(tf.reduce_sum(tf.sin(y)), list(xs))]


def export(folder, model):
    feeds.clear()
    folder = pathlib.Path(folder)
    folder.mkdir()
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.set_random_seed(1)
        fetches = [x if isinstance(x, tf.Operation) else tf.convert_to_tensor(x) for x in tf.nest.flatten(model())]
        tf.group(tf.local_variables_initializer(), tf.get_collection("start"), name="start_here")
        sess.run(tf.global_variables_initializer())
        sess.run("start_here")
        if tf.global_variables():
            tf.train.Saver().save(sess, str(folder / "model"))
        else:
            tf.train.export_meta_graph(str(folder / "model.meta"))
        arrays = {f"feed {k}": value for k, value in enumerate(feeds.values())}
        for run in (0, 1):
            arrays |= {f"run {run} {k}": v for k, v in enumerate(sess.run(fetches, feeds)) if v is not None}
    np.savez(folder / "runs.npz", **arrays)
    names = {"feeds": [x.name for x in feeds], "fetches": [x.name for x in fetches]}
    (folder / "names.json").write_text(json.dumps(names))


def export_all(folder, models, suffix=""):
    for model in models:
        export(f"{folder}/{model.__name__}{suffix}", model)
