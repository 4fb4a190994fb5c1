"""Runs a logged graph of queues with TensorFlow's threads. Usage: run_queues.py FOLDER ENQUEUE_OP CLOSE_OP ...

It prints the values of `result`, until the input ends.
"""

import contextlib
import sys
import threading

from oracle import import_graph, tf

import_graph(sys.argv[1])
sess = tf.Session()
sess.run("initialize")


def fill(enqueue_op, close_op):
    with contextlib.suppress(tf.errors.OutOfRangeError):
        while True:
            sess.run(enqueue_op)
    sess.run(close_op)


for ops in zip(sys.argv[2::2], sys.argv[3::2], strict=True):
    threading.Thread(target=fill, args=ops).start()
with contextlib.suppress(tf.errors.OutOfRangeError):
    while True:
        print(b" ".join(sess.run("result:0")).decode())
