"""Compares what cglua board and TensorBoard serve from other programs' logs.

Usage: compare_boards.py LOG_DIR OUR_URL, after compare_boards.py LOG_DIR has added a run of TensorFlow 2's.
"""

import json
import sys
import urllib.parse

import numpy as np
from board import DIRECT, serving


def write_with_tensorflow(folder):
    import tensorflow as tf

    random = np.random.default_rng(1)
    for name, steps in ("a", range(8)), ("b", range(4, 6)):  # the second is a restart
        with tf.summary.create_file_writer(folder, filename_suffix=name).as_default():
            for step in steps:
                tf.summary.scalar("损失 1", [np.nan, random.normal()][step != 2], step, "What it is")
                tf.summary.histogram("spread", random.normal(step, size=500), step)
                tf.summary.histogram("constant", [3.0] * step, step)
                tf.summary.image("images", random.random((2, 4, 5, 3)), step)
                tf.summary.audio("sounds", random.random((2, 50, 1), np.float32), 8000, step)
                tf.summary.text("words", [["a", f"b{step}"]], step)


def fetch(path):
    with DIRECT.open(sys.argv[2] + path, timeout=60) as response:
        return response.read()


def ours(kind, run, tag):
    return json.loads(fetch(f"data/{kind}?{urllib.parse.urlencode({'run': run, 'tag': tag})}"))


def compare_scalars(board, run, tag, own):
    theirs = np.array(board.json("scalars/scalars", run=run, tag=tag), float)
    np.testing.assert_array_equal(np.array([own["wall_times"], own["steps"], own["values"]], float).T, theirs)


def compare_histograms(board, run, tag, own):
    theirs = board.json("distributions/distributions", run=run, tag=tag)
    assert own["steps"] == [step for _, step, _ in theirs]
    np.testing.assert_allclose(own["quantiles"], [[q for _, q in row] for _, _, row in theirs], rtol=1e-5, atol=1e-6)
    for _, step, buckets in board.json("histograms/histograms", run=run, tag=tag):
        total = sum(own["counts"][own["steps"].index(step)])
        np.testing.assert_allclose(total, sum(count for _, _, count in buckets), rtol=1e-5)


def compare_files(route, file_route):
    def compare(board, run, tag, own):
        for index in range(len(own["sources"][-1])):
            theirs = board.json(route, run=run, tag=tag, sample=index)
            assert own["steps"] == [entry["step"] for entry in theirs]
            assert fetch(own["sources"][-1][index]) == board.get(f"{file_route}?{theirs[-1]['query']}&")

    return compare


def compare_text(board, run, tag, own):
    theirs = board.json("text/text", run=run, tag=tag)
    assert own["steps"] == [entry["step"] for entry in theirs]
    assert all(f"<p>{value}</p>" in theirs[-1]["text"] for value in own["texts"][-1]["values"])


COMPARISONS = {
    "scalars": compare_scalars,
    "histograms": compare_histograms,
    "images": compare_files("images/images", "images/individualImage"),
    "audio": compare_files("audio/audio", "audio/individualAudio"),
    "text": compare_text,
}


def compare(log_dir):
    while (index := json.loads(fetch("data/index")))["loading"]:
        pass
    tags = [(tag["kind"], run["name"], tag["tag"]) for run in index["runs"] for tag in run["tags"]]
    with serving(log_dir, "true", "--samples_per_plugin", "histograms=1000,images=1000,audio=1000") as board:
        for kind, comparison in COMPARISONS.items():
            own = {(run, tag) for each, run, tag in tags if each == kind}
            board.wait_for(
                lambda kind=kind, own=own: (
                    {(run, tag) for run, names in board.json(f"{kind}/tags").items() for tag in names} == own
                )
            )
            for run, tag in sorted(own):
                comparison(board, run, tag, ours(kind, run, tag))
            print(kind, len(own))


if len(sys.argv) == 2:
    write_with_tensorflow(sys.argv[1] + "/tf2")
else:
    compare(sys.argv[1])
