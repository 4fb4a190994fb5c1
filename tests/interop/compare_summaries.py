"""Runs a logged graph's summaries in TensorFlow, and compares them with the logged ones. Usage: ... LOG_DIR"""

import io
import sys

import numpy as np
from oracle import events, import_graph, tf
from PIL import Image


def pixels(image):
    return np.asarray(Image.open(io.BytesIO(image.encoded_image_string)))


import_graph(sys.argv[1])
ours = next(event.summary for event in events(sys.argv[1]) if event.summary.value)
theirs = tf.Summary.FromString(tf.Session().run("Merge/MergeSummary:0"))
for got, want in zip(ours.value, theirs.value, strict=True):
    assert got.tag == want.tag, (got.tag, want.tag)
    if want.HasField("histo"):
        for field in "bucket_limit", "bucket", "min", "max", "num":
            np.testing.assert_array_equal(getattr(got.histo, field), getattr(want.histo, field), f"{got.tag} {field}")
        np.testing.assert_allclose(got.histo.sum_squares, want.histo.sum_squares, rtol=1e-9)
        np.testing.assert_allclose(got.histo.sum, want.histo.sum, atol=1e-9 * want.histo.sum_squares**0.5)
    elif want.HasField("image"):
        np.testing.assert_array_equal(pixels(got.image), pixels(want.image), got.tag)
        got.image.encoded_image_string = want.image.encoded_image_string
        assert got == want, got.tag
    else:
        assert got == want, (got, want)
print(len(ours.value), "values agree")
