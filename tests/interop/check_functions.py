"""Lists the ops whose functions TensorBoard serves with a graph. Usage: check_functions.py LOG_DIR LOAD_FAST"""

import sys

from board import serving
from google.protobuf import text_format
from tensorboard.compat.proto.graph_pb2 import GraphDef

with serving(*sys.argv[1:]) as board:
    board.wait_for(lambda: board.json("graphs/info")["run"]["run_graph"])
    graph = text_format.Parse(board.get("graphs/graph", run="run"), GraphDef())
bodies = {function.signature.name: function.node_def for function in graph.library.function}
holders = set()
for node in [*graph.node, *(inner for body in bodies.values() for inner in body)]:
    for value in node.attr.values():
        if value.HasField("func"):
            assert value.func.name in bodies, value.func.name
            holders.add(node.op)
print(*sorted(holders))
