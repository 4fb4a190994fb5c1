"""TensorFlow in graph mode, quietly."""

import os

os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF_USE_LEGACY_KERAS="1", TF_ENABLE_ONEDNN_OPTS="0")
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
tf.logging.set_verbosity(tf.logging.ERROR)


def events(folder):
    """The events of a folder's files. TensorFlow's reader checks every CRC."""
    for name in sorted(os.listdir(folder)):
        yield from tf.train.summary_iterator(os.path.join(folder, name))


def import_graph(folder):
    """Imports the first graph of a folder's events into the default graph."""
    graph_def = next(tf.GraphDef.FromString(event.graph_def) for event in events(folder) if event.graph_def)
    tf.import_graph_def(graph_def, name="")
    return tf.get_default_graph()
