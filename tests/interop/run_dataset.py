"""Writes FOLDER/theirs.tfrecords, runs the graph FOLDER/graph to its end, and prints what `out` was each time."""

import pathlib
import sys

from oracle import tf

folder = pathlib.Path(sys.argv[1])
with tf.io.TFRecordWriter(str(folder / "theirs.tfrecords"), "GZIP") as writer:
    for number in range(100, 150):
        feature = {"n": tf.train.Feature(int64_list=tf.train.Int64List(value=[number]))}
        writer.write(tf.train.Example(features=tf.train.Features(feature=feature)).SerializeToString())

tf.import_graph_def(tf.GraphDef.FromString((folder / "graph").read_bytes()), name="")
with tf.Session() as sess:
    try:
        while True:
            print(*sess.run("out:0"))
    except tf.errors.OutOfRangeError:
        pass
