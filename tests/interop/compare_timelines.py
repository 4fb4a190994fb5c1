"""Compares our Chrome trace with TensorFlow's of the same run. Usage: compare_timelines.py RUN_METADATA JSON"""

import json
import pathlib
import sys

from oracle import tf
from tensorflow.python.client import timeline


def events(text):
    found = json.loads(text)["traceEvents"]
    for event in found:
        if event["ph"] == "O":
            event["args"]["snapshot"]["tensor_description"] = ""  # text for people, which ours words differently
    return sorted(json.dumps(event, sort_keys=True) for event in found)


metadata = tf.RunMetadata.FromString(pathlib.Path(sys.argv[1]).read_bytes())
theirs = events(timeline.Timeline(metadata.step_stats).generate_chrome_trace_format(show_memory=True))
ours = events(pathlib.Path(sys.argv[2]).read_text(encoding="utf-8"))
assert ours == theirs, sorted(set(ours) ^ set(theirs))[:10]
print("".join(sorted({json.loads(event)["ph"] for event in ours})))
