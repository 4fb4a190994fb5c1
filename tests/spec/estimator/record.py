"""Records what TensorFlow's ready-made estimators give, for ready_made_spec.lua.

Usage: python record.py > recorded.json, with TensorFlow 1.14 or 1.15; later versions have no tf.estimator.
"""

import json
import tempfile

import numpy as np
import tensorflow as tf

FEATURES = {
    "a": [[1, 2], [3, -4], [0, 1], [2, 2], [-1, 0.5]],
    "b": [1, 0, 2, 1, -3],
    "w": [1, 0.5, 2, 0, 1],
}
CASES = [
    ("LinearRegressor", [1, 2, 3, 4, 5], {}),
    ("LinearRegressor", [[1, 0], [2, 1], [3, 0], [4, 1], [5, 9]], {"label_dimension": 2, "weight_column": "w"}),
    ("LinearRegressor", [1, 2, 3, 4, 5], {"optimizer": "Adam", "loss_reduction": "weighted_mean"}),
    ("LinearClassifier", [0, 1, 1, 0, 1], {"weight_column": "w"}),
    ("LinearClassifier", ["x", "z", "y", "x", "z"], {"n_classes": 3, "label_vocabulary": ["z", "x", "y"]}),
    ("DNNClassifier", [0, 1, 2, 1, 0], {"hidden_units": [4, 3], "n_classes": 3}),
    ("DNNClassifier", ["n", "y", "y", "n", "y"], {"hidden_units": [3], "label_vocabulary": ["n", "y"]}),
    ("DNNRegressor", [1, 2, 3, 4, 5], {"hidden_units": [3], "batch_norm": True}),
]


def plain(value):
    value = np.asarray(value)
    if value.dtype == object:
        return value.astype(str).tolist()
    return np.vectorize(lambda number: float(f"{number:.7g}"))(value).tolist()


def record(name, labels, options):
    folder = tempfile.TemporaryDirectory()
    columns = [tf.feature_column.numeric_column("b"), tf.feature_column.numeric_column("a", [2])]
    config = tf.estimator.RunConfig(folder.name, tf_random_seed=1)
    estimator = getattr(tf.estimator, name)(feature_columns=columns, config=config, **options)

    def input_fn():
        return {key: tf.constant(value, tf.float32) for key, value in FEATURES.items()}, tf.constant(labels)

    estimator.train(input_fn, steps=10)
    names = estimator.get_variable_names()
    return {
        "name": name,
        "labels": labels,
        "options": options,
        "start": {key: plain(tf.train.load_variable(folder.name + "/model.ckpt-0", key)) for key in names},
        "end": {key: plain(estimator.get_variable_value(key)) for key in names},
        "metrics": {key: plain(value) for key, value in estimator.evaluate(input_fn, steps=2).items()},
        "prediction": {key: plain(value) for key, value in next(estimator.predict(input_fn)).items()},
    }


cases = ",\n".join(json.dumps(record(*case), sort_keys=True) for case in CASES)
print('{"features": ' + json.dumps(FEATURES) + ', "cases": [\n' + cases + "\n]}")
