"""Runs exported graphs in TensorFlow, and compares its results with ours. Usage: compare_ops.py FOLDER

In each graph, the constant `fed/NAME` is the value for the placeholder NAME, and `ours/K` is what cglua made of
`fetch/K`.
"""

import pathlib
import sys

import numpy as np
from oracle import tf

TOLERANCE = {"float32": 1e-3, "float64": 1e-6}
AS_WRITTEN = tf.ConfigProto()
AS_WRITTEN.graph_options.rewrite_options.disable_meta_optimizer = True


def compare(graph_def):
    constants = {n.name: tf.make_ndarray(n.attr["value"].tensor) for n in graph_def.node if n.op == "Const"}
    feeds = {name[4:] + ":0": value for name, value in constants.items() if name.startswith("fed/")}
    ours = {f"fetch/{name[5:]}:0": value for name, value in constants.items() if name.startswith("ours/")}
    tf.import_graph_def(graph_def, name="")
    with tf.Session(config=AS_WRITTEN) as sess:
        sess.run("initialize")
        theirs = sess.run({name: name for name in ours}, feeds)
    for name, got in ours.items():
        want = np.asarray(theirs[name], dtype=got.dtype if got.dtype == object else None)
        assert (got.shape, got.dtype) == (want.shape, want.dtype), f"{name}: {got.shape} {got.dtype}, not {want.shape}"
        if tolerance := TOLERANCE.get(got.dtype.name):
            np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance, err_msg=name)
        else:
            np.testing.assert_array_equal(got, want, err_msg=name)


paths, failures = sorted(pathlib.Path(sys.argv[1]).iterdir()), []
for path in paths:
    with tf.Graph().as_default():
        try:
            compare(tf.GraphDef.FromString(path.read_bytes()))
        except (AssertionError, ValueError, tf.errors.OpError) as error:
            failures.append(f"{path.name}: {' '.join(str(error).split('Original stack')[0].split())[-400:]}")
if failures:
    sys.exit("\n".join(failures))
print(len(paths), "graphs agree")
