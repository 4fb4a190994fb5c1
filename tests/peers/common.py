"""What the three peer programs share: the data, the timer and the command line."""

import gzip
import json
import sys
import time

import numpy as np
import settings


def mnist(split, data):
    """Images as float32 [n, 784] in 0..1 unless they are dense, and int64 labels."""

    def read(name, header):
        with gzip.open(f"{settings.data_folder(data)}/{split}-{name}-ubyte.gz") as f:
            return np.frombuffer(f.read(), np.uint8, offset=header)

    images = read("images-idx3", 16).reshape(-1, 784).astype(np.float32) / 255
    if data == "dense":
        images = (images - 0.13) / 0.31
    return images, read("labels-idx1", 8).astype(np.int64)


def batches(size, data):
    """Endless shuffled batches of the 55,000 training examples."""
    images, labels = (a[5000:] for a in mnist("train", data))
    rng = np.random.default_rng(0)
    while True:
        order = rng.permutation(len(labels))
        for at in range(0, len(order) - size + 1, size):
            yield images[order[at : at + size]], labels[order[at : at + size]]


def ms_per_step(step, feeds):
    """The fastest of five passes over `feeds`, after one to warm up. Each step returns its loss."""
    passes = []
    for _ in range(6):
        start = time.perf_counter()
        for feed in feeds:
            step(*feed)
        passes.append((time.perf_counter() - start) / len(feeds) * 1e3)
    return {"ms_per_step": round(min(passes[1:]), 4)}


def first(count, size, data):
    source = batches(size, data)
    return [next(source) for _ in range(count)]


def xor(count, size):
    rows = np.arange(size) % 4
    return [(np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32)[rows], np.array([0, 1, 1, 0])[rows])] * count


def main(workloads):
    print(json.dumps(workloads[sys.argv[1]](**settings.parse(sys.argv[1], sys.argv[2:]))))
