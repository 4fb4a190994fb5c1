"""The settings of a workload, given to each program as KEY=VALUE. peer_cglua.lua has the same."""

import os

# `width` is the hidden layer's; in cnn it is the first convolution's, and the later layers grow with it.
# `steps` is the length of a pass at the usual batch size. `data` is mnist, fashion, or dense: MNIST standardized,
# so that no pixel is zero. `rnn` is static or dynamic, for the programs that have both.
USUAL = {
    "mnist": {"data": "mnist", "steps": 1000, "log_dir": "logs"},
    "start": {},
    "xor": {"width": 8, "batch": 4, "steps": 2000},
    "mlp": {"width": 500, "batch": 100, "steps": 200, "data": "mnist"},
    "cnn": {"width": 32, "batch": 50, "steps": 10, "data": "mnist"},
    "lstm": {"width": 128, "batch": 128, "steps": 20, "data": "mnist", "rnn": "static"},
}
CHOICES = {"data": ("mnist", "fashion", "dense"), "rnn": ("static", "dynamic")}


def parse(workload, words):
    """All settings of a workload. A larger batch gets fewer steps, so that a pass takes about as long."""
    usual = USUAL.get(workload, {})
    found = dict(usual)
    for word in words:
        key, _, value = word.partition("=")
        if key not in usual:
            raise ValueError(f"{workload} has no setting '{key}'; it has: {', '.join(usual) or 'none'}")
        if isinstance(usual[key], int) and not (value.isdigit() and int(value) > 0):
            raise ValueError(f"{key} must be a whole number above 0, not '{value}'")
        if value not in CHOICES.get(key, [value]) or (workload, value) == ("mnist", "dense"):
            raise ValueError(f"{workload} cannot have {word}")
        found[key] = type(usual[key])(value)
    if found.get("batch", 0) > usual.get("batch", 0):
        found["steps"] = max(2, found["steps"] * usual["batch"] // found["batch"])
    return found


def data_folder(data):
    if data != "fashion":
        return os.path.join(os.environ["CGLUA_DATA"], "mnist")
    own = os.path.join(os.environ["CGLUA_DATA"], "fashion_mnist")
    return own if os.path.isdir(own) else "/usr/share/datasets/fashion-mnist"
