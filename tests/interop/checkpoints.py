"""TensorFlow's side of checkpoint_spec.lua. Usage: checkpoints.py FOLDER

It reads the checkpoints in FOLDER/ours, and writes others to FOLDER/theirs.
"""

import pathlib
import sys

import numpy as np
from oracle import tf

ours, theirs = pathlib.Path(sys.argv[1], "ours"), pathlib.Path(sys.argv[1], "theirs")


def assert_same_bytes(name):
    for suffix in (".index", ".data-00000-of-00001"):
        assert (ours / (name + suffix)).read_bytes() == (theirs / (name + suffix)).read_bytes(), name + suffix


def write_again(name):
    reader = tf.train.load_checkpoint(str(ours / name))
    types = reader.get_variable_to_dtype_map()
    keys = sorted(types, key=str.encode)
    tensors = [tf.constant(reader.get_tensor(key), types[key]) for key in keys]
    tf.Session().run(
        tf.raw_ops.SaveV2(
            prefix=str(theirs / name), tensor_names=keys, shape_and_slices=[""] * len(keys), tensors=tensors
        )
    )
    assert_same_bytes(name)


def write_slices():
    whole = np.arange(40000, dtype=np.int32).reshape(20000, 2)
    np.testing.assert_array_equal(tf.train.load_variable(str(ours / "slices"), "p"), whole)
    slices = ["20000 2 0,70:-", "20000 2 70,9000:0,2", "20000 2 9070,10930:-"]
    parts = [whole[:70], whole[70:9070], whole[9070:]]
    tf.Session().run(
        tf.raw_ops.SaveV2(prefix=str(theirs / "slices"), tensor_names=["p"] * 3, shape_and_slices=slices, tensors=parts)
    )
    assert_same_bytes("slices")


def go_on_with_our_saver():
    latest = tf.train.latest_checkpoint(str(ours / '模型 "a"'))
    saver, sess = tf.train.import_meta_graph(latest + ".meta"), tf.Session()
    saver.restore(sess, latest)
    sess.run("double")
    saver.save(sess, str(theirs / "模型" / '"doubled"'), 4)


def read_what_a_crash_left():
    print(tf.train.load_variable(str(ours / "interrupted"), "step"))


def write_shards():
    with tf.device("/cpu:0"):
        tf.Variable([["a", ""], ["\0b", "c" * 200]], name="words")
        tf.Variable(np.zeros((0, 3)), name="empty")
    with tf.device("/cpu:1"):
        values = tf.constant_initializer(np.arange(30))
        tf.get_variable("rows", (10, 3), initializer=values, partitioner=tf.fixed_size_partitioner(1))
        columns = tf.get_variable("columns", (2, 5), partitioner=tf.fixed_size_partitioner(3, axis=1))
        tf.Variable([True, False], name="flags")
    sess = tf.Session(config=tf.ConfigProto(device_count={"CPU": 2}))
    sess.run(tf.global_variables_initializer())
    sess.run(columns.assign(np.arange(10, dtype=np.float32).reshape(2, 5)))
    tf.train.Saver(sharded=True).save(sess, str(theirs / "shards"))


def write_other_types():
    tensors = {
        "float16": tf.constant([1.5, -65504, 2.0**-24, np.inf, 0], tf.float16),
        "bfloat16": tf.constant([1.5, -(2.0**100)], tf.bfloat16),
        "int8": tf.constant([-128, 127], tf.int8),
        "uint16": tf.constant([0, 65535], tf.uint16),
        "uint32": tf.constant([0, 2**32 - 1], tf.uint32),
        "complex64": tf.constant([1j], tf.complex64),
        "nine": tf.zeros([1] * 9),
    }
    tf.Session().run(
        tf.raw_ops.SaveV2(
            prefix=str(theirs / "other-types"),
            tensor_names=list(tensors),
            shape_and_slices=[""] * len(tensors),
            tensors=list(tensors.values()),
        )
    )


def write_version_1():
    variable, sess = tf.Variable(1.0), tf.Session()
    sess.run(variable.initializer)
    for name, sharded in (("v1", False), ("v1-sharded", True)):
        (theirs / name).mkdir()
        tf.train.Saver(write_version=tf.train.SaverDef.V1, sharded=sharded).save(sess, str(theirs / name / "old"))


theirs.mkdir()
for job in (
    lambda: write_again("types"),
    lambda: write_again("many"),
    write_slices,
    go_on_with_our_saver,
    read_what_a_crash_left,
    write_shards,
    write_other_types,
    write_version_1,
):
    with tf.Graph().as_default():
        job()
