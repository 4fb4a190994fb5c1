"""Prints what TensorFlow finds in an Example of ours, and writes one of its own. Usage: echo_example.py OURS THEIRS"""

import pathlib
import sys

from oracle import tf

ours = tf.train.Example.FromString(pathlib.Path(sys.argv[1]).read_bytes())
for key, feature in sorted(ours.features.feature.items()):
    kind = feature.WhichOneof("kind")
    print(ascii(key), kind, kind and list(getattr(feature, kind).value))

theirs = tf.train.Example()
theirs.features.feature["whole"].int64_list.value.extend([-(2**63), 2**53 + 1, 0])
theirs.features.feature["real"].float_list.value.extend([0.5, float("-inf")])
theirs.features.feature["字节"].bytes_list.value.extend([b"\0\xff", b""])
theirs.features.feature["empty"].float_list.SetInParent()
pathlib.Path(sys.argv[2]).write_bytes(theirs.SerializeToString())
