"""Imports the graph of a folder's events, and prints where its nodes were made and the value of `out`."""

import sys

from oracle import events, import_graph, tf

import_graph(sys.argv[1])
info = next(tf.GraphDef.FromString(event.graph_def) for event in events(sys.argv[1]) if event.graph_def).debug_info
for name in sorted(info.traces):
    (frame,) = info.traces[name].file_line_cols
    print(name, f"{info.files[frame.file_index]}:{frame.line}")
print("value", tf.Session().run("out:0"))
