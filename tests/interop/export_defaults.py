"""Writes a GraphDef with a node for each of TensorFlow's ops: the attributes that have defaults, with those, and as
inputs the names of its outputs. Usage: export_defaults.py FILE
"""

import pathlib
import sys

from oracle import tf
from tensorflow.python.framework import op_def_registry

graph = tf.GraphDef()
for name in dir(tf.raw_ops):
    if definition := op_def_registry.get(name):
        defaults = {attr.name: attr.default_value for attr in definition.attr if attr.HasField("default_value")}
        graph.node.add(name=name, op=name, attr=defaults, input=[output.name for output in definition.output_arg])
pathlib.Path(sys.argv[1]).write_bytes(graph.SerializeToString())
