"""Prints each function of cg.np whose parameters are not NumPy's, in NumPy's order. Some may be left out."""

import inspect
import pathlib
import re

import numpy as np

NAMESPACES = {"random": np.random, "linalg": np.linalg}
HELPERS = ("bytes", "format", "kernels", "npy")
METHODS_ONLY = ("item", "rows", "slice", "tobytes", "totable")
WITHOUT_FIXED_NAMES = ("arange", "atleast_1d", "atleast_2d")
ADDED = {"loadtxt": ["header", "decimal", "thousands", "filling_values"]} | {
    name: ["dtype"] for name in ("uniform", "normal", "random", "standard_normal")
}

compared = 0
for path in sorted(pathlib.Path("lua/cg/np").glob("*.lua")):
    for name, declared in re.findall(r"^function M\.(\w+)\((.*?)\)", path.read_text(), re.M | re.S):
        if path.stem in HELPERS or name in METHODS_ONLY + WITHOUT_FIXED_NAMES:
            continue
        compared += 1
        theirs = list(inspect.signature(getattr(NAMESPACES.get(path.stem, np), name.rstrip("_"))).parameters)
        remaining = iter(theirs + ADDED.get(name, []))
        if not all(parameter in remaining for parameter in re.findall(r"\w+", declared)):
            print(name, declared, theirs)
assert compared > 100, f"only {compared} functions were found"
