"""Runs graph files. Usage: run_graph_file.py (GRAPH NPZ)...

GRAPH is a binary or text GraphDef. In NPZ, `expected` is the value of the tensor `result`, and all else are feeds.
For a text file, TensorFlow's own text of the same graph must be the file's.
"""

import sys

import numpy as np
from google.protobuf import text_format
from oracle import tf

for path, arrays in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    with open(path, "rb") as file:
        contents = file.read()
    if path.endswith("txt"):
        graph_def = text_format.Parse(contents, tf.GraphDef())
        assert text_format.MessageToString(graph_def, as_utf8=False).encode() == contents, path
    else:
        graph_def = tf.GraphDef.FromString(contents)
    feeds = dict(np.load(arrays))
    expected = feeds.pop("expected")
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.import_graph_def(graph_def, name="")
        np.testing.assert_allclose(sess.run("result:0", feeds), expected, rtol=1e-4, atol=1e-4, err_msg=path)
print(len(sys.argv) // 2, "graphs agree")
