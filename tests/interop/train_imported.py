"""Trains the graph that examples/mnist.lua logged. Usage: train_imported.py LOG_DIR MNIST_DIR

It takes the batches that cglua took with --seed 1, so TensorFlow must retrace the logged curves.
"""

import gzip
import sys

import numpy as np
from oracle import events, import_graph, tf

log_dir, mnist_dir = sys.argv[1:]
STEPS = 201


def read(part):
    with gzip.open(f"{mnist_dir}/{part}-images-idx3-ubyte.gz") as file:
        images = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784)
    with gzip.open(f"{mnist_dir}/{part}-labels-idx1-ubyte.gz") as file:
        return images * np.float32(1 / 255), np.frombuffer(file.read(), np.uint8, offset=8)


def feeds(images, labels, keep):
    return {"input/x-input:0": images, "input/y-input:0": labels, "dropout/keep_prob:0": keep}


def scalars(summary):
    return {value.tag: value.simple_value for value in summary.value if value.HasField("simple_value")}


logged = {
    e.step: scalars(e.summary) for run in ("train", "test") for e in events(f"{log_dir}/{run}") if e.summary.value
}
import_graph(f"{log_dir}/train")
(images, labels), test = read("train"), read("t10k")
batches = iter(np.random.RandomState(1).permutation(55000).reshape(-1, 100) + 5000)
with tf.Session() as sess:
    sess.run("init")
    for step in range(STEPS):
        if step % 10 == 0:
            loss, accuracy = sess.run(["loss/value:0", "evaluation/Mean:0"], feeds(*test, 1))
            np.testing.assert_allclose(accuracy, logged[step]["accuracy"], atol=0.003)
        else:
            batch = next(batches)
            fetches = ["loss/value:0", "Merge/MergeSummary:0", "train/Adam"]
            loss, summary, _ = sess.run(fetches, feeds(images[batch], labels[batch], 0.9))
            assert scalars(tf.Summary.FromString(summary)).keys() == logged[step].keys()
        np.testing.assert_allclose(loss, logged[step]["cross_entropy"], rtol=1e-4 if step < 10 else 2e-2)
print(f"accuracy {accuracy:.4f}")
