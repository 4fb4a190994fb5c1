"""Reads record files of cglua's, and writes the same records again. Usage: record_files.py FOLDER

The file `ours.TYPE` has the compression TYPE, and its copy is `theirs.TYPE`.
"""

import sys

from oracle import tf

for compression in ("", "GZIP", "ZLIB"):
    options = tf.io.TFRecordOptions(compression)
    records = list(tf.io.tf_record_iterator(f"{sys.argv[1]}/ours.{compression}", options))
    with tf.io.TFRecordWriter(f"{sys.argv[1]}/theirs.{compression}", options) as writer:
        for record in records:
            writer.write(record)
    print(len(records), "records")
