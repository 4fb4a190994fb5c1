"""Checks the files that cglua wrote into a folder against types.npz there, which they were read from."""

import pathlib
import sys
import zipfile

import numpy as np

folder = pathlib.Path(sys.argv[1])
originals = np.load(folder / "types.npz")
for archive in ("ours.npz", "ours_compressed.npz"):
    assert zipfile.ZipFile(folder / archive).testzip() is None
    ours = np.load(folder / archive)
    assert sorted(ours.files) == sorted(originals.files)
    for name, original in originals.items():
        for copy in (ours[name], np.load(folder / f"ours_{name}.npy")):
            assert copy.shape == original.shape, name
            assert np.can_cast(original.dtype, copy.dtype) or name.startswith("u8"), name
            np.testing.assert_array_equal(copy, original, name)
assert (folder / "ours_compressed.npz").stat().st_size < (folder / "ours.npz").stat().st_size
assert np.load(folder / "ours_names.npz").files == ["arr_0", "é/w:0"]
np.testing.assert_array_equal(np.loadtxt(folder / "ours.txt"), originals["f8"][0] / 7)
print("all agree")
