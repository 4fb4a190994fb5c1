"""Runs the node `last` of a graph, and gives what its Print nodes write. Usage: run_prints.py GRAPH"""

import os
import pathlib
import sys

from oracle import tf

tf.import_graph_def(tf.GraphDef.FromString(pathlib.Path(sys.argv[1]).read_bytes()), name="")
with tf.Session() as sess:
    sess.run(tf.no_op())  # TensorFlow's own notes come before the first run ends
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    sess.run("last")
