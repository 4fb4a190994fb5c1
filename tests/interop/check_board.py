"""Checks what TensorBoard serves from the logs of examples/mnist.lua. Usage: check_board.py LOG_DIR LOAD_FAST"""

import io
import sys

import numpy as np
from board import serving
from google.protobuf import text_format
from PIL import Image
from tensorboard.compat.proto.config_pb2 import RunMetadata
from tensorboard.compat.proto.graph_pb2 import GraphDef

HISTOGRAM = "layer1/weights/summaries/histogram"


def last_step(board, run):
    return board.json("scalars/scalars", run=run, tag="accuracy")[-1][1]


with serving(*sys.argv[1:]) as board:
    board.wait_for(lambda: (last_step(board, "train"), last_step(board, "test")) == (999, 990))
    for run in "train", "test":
        counts = [
            len(board.json(f"{plugin}/tags")[run]) for plugin in ("scalars", "images", "histograms", "distributions")
        ]
        assert counts == [19, 10, 8, 8], counts

    accuracy = board.json("scalars/scalars", run="test", tag="accuracy")
    assert len(accuracy) == 100 and accuracy[-1][2] > 0.96, accuracy

    image = board.json("images/images", run="test", tag="input_reshape/input/image/0")[-1]
    digit = np.asarray(Image.open(io.BytesIO(board.get(f"images/individualImage?{image['query']}&"))))
    assert digit.shape == (28, 28) and digit.max() == 255 and digit[0, 0] == 0

    _, _, buckets = board.json("histograms/histograms", run="test", tag=HISTOGRAM)[0]
    assert sum(count for _, _, count in buckets) == 784 * 500
    _, _, quantiles = board.json("distributions/distributions", run="test", tag=HISTOGRAM)[0]
    np.testing.assert_allclose([quantiles[k][1] for k in (0, 4, 8)], [-0.2, 0, 0.2], atol=0.002)

    graph = text_format.Parse(board.get("graphs/graph", run="train"), GraphDef())
    nodes = {node.name: node for node in graph.node}
    shape = nodes["layer1/Wx_plus_b/MatMul"].attr["_output_shapes"].list.shape[0]
    assert [dim.size for dim in shape.dim] == [-1, 500]

    tags = sorted(tag for tag, info in board.json("graphs/info")["train"]["tags"].items() if info["profile"])
    assert tags == [f"step{step:03d}" for step in range(99, 1000, 100)], tags
    trace = text_format.Parse(board.get("graphs/run_metadata", run="train", tag="step099"), RunMetadata())
    stats = {node.node_name: node for node in trace.step_stats.dev_stats[0].node_stats}
    assert stats.keys() <= nodes.keys() and all(node.all_end_rel_micros > 0 for node in stats.values())
    assert stats["layer1/Wx_plus_b/MatMul"].memory[0].total_bytes == 100 * 500 * 4
print("all five tabs have their data")
