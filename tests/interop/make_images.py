"""Writes images of many kinds, and what TensorFlow decodes them to. Usage: make_images.py FOLDER

For each decoding it prints a Lua table with the file, the function, its options, and the .npy file of the result.
"""

import io
import itertools
import json
import pathlib
import struct
import sys
import zlib

import numpy as np
from oracle import tf
from PIL import Image

FOLDER, HEIGHT, WIDTH = pathlib.Path(sys.argv[1]), 37, 43
RANDOM = np.random.default_rng(1)
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]


def saved(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def built_png(color_type, channels, depth, interlaced):
    """Pillow writes neither interlaced files nor 16-bit colour."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    def packed(row):
        bits = np.unpackbits(row.astype(">u2").reshape(-1, 1).view(np.uint8), axis=1)
        return b"\0" + np.packbits(bits[:, 16 - depth :]).tobytes()

    samples = RANDOM.integers(0, 2**depth, (HEIGHT, WIDTH, channels))
    passes = [samples[y::dy, x::dx] for y, x, dy, dx in ADAM7] if interlaced else [samples]
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, depth, color_type, 0, 0, interlaced)
    data = zlib.compress(b"".join(packed(row) for rows in passes for row in rows))
    parts = [chunk(b"IHDR", header), chunk(b"IDAT", data[:50]), chunk(b"IDAT", data[50:]), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


ramps = np.add.outer(np.arange(HEIGHT) * 3, np.arange(WIDTH) * 2)[..., None] * [1, 2, 3, 1]
rgba = Image.fromarray(((ramps + RANDOM.integers(0, 40, ramps.shape)) % 256).astype(np.uint8))
rgb = rgba.convert("RGB")
pngs = {mode: saved(rgba.convert(mode), "PNG") for mode in ["L", "LA", "RGB", "RGBA"]} | {
    "palette": saved(rgb.quantize(200), "PNG"),
    "palette_alpha": saved(rgba.quantize(200), "PNG"),
    "grey_key": saved(rgb.convert("L"), "PNG", transparency=rgb.convert("L").getpixel((3, 3))),
    "rgb_key": saved(rgb, "PNG", transparency=rgb.getpixel((3, 3))),
    "trailing_bytes": saved(rgb, "PNG", dpi=(72, 72), icc_profile=b"no real profile") + b"more",
    "grey16": built_png(0, 1, 16, False),
    "grey_alpha16": built_png(4, 2, 16, True),
    "rgb16": built_png(2, 3, 16, False),
    "rgba16": built_png(6, 4, 16, True),
    "interlaced": built_png(2, 3, 8, True),
}
# TensorFlow gives these an alpha of 1, 3 or 15 where it adds one, so they are compared without.
narrow_pngs = {
    "bits": saved(rgb.convert("1"), "PNG"),
    "grey2": built_png(0, 1, 2, False),
    "grey4": built_png(0, 1, 4, True),
    "palette4": saved(rgb.quantize(16), "PNG", bits=4),
}
plain = saved(rgb, "JPEG")
thumbnail = b"Exif\0\0" + saved(rgb.resize((8, 8)), "JPEG")
jpegs = {f"sampling{k}": saved(rgb, "JPEG", subsampling=k, quality=90) for k in range(3)} | {
    "grey": saved(rgb.convert("L"), "JPEG"),
    "progressive": saved(rgb, "JPEG", progressive=True),
    "optimized": saved(rgb, "JPEG", optimize=True, restart_marker_rows=1, comment="\xff\xd9"),
    "unconverted": saved(rgb, "JPEG", keep_rgb=True),
    "thumbnail": saved(rgb, "JPEG", exif=thumbnail),
    "padded": plain[:-2] + bytes(20) + plain[-2:] + b"more",
}
JPEG_OPTIONS = [{"channels": 1}, {"channels": 3}, {"dct_method": "INTEGER_ACCURATE"}, {"fancy_upscaling": False}]
JPEG_OPTIONS += [{"ratio": ratio} for ratio in (1, 2, 4, 8)]
CASES = [
    (pngs, "decode_png", [{"channels": k} for k in (0, 1, 3, 4)]),
    (narrow_pngs, "decode_png", [{"channels": k} for k in (0, 1, 3)]),
    (jpegs, "decode_jpeg", JPEG_OPTIONS),
    ({"cmyk": saved(rgb.convert("CMYK"), "JPEG")}, "decode_jpeg", JPEG_OPTIONS[1:]),
    (pngs | jpegs, "decode_image", [{"channels": 3}, {"dtype": "float32"}]),
]

with tf.Session() as sess:
    numbers, decodings = itertools.count(), {}
    for files, function, choices in CASES:
        for (name, contents), options in itertools.product(files.items(), choices):
            (FOLDER / name).write_bytes(contents)
            result = f"{next(numbers)}.npy"
            decodings[result] = getattr(tf.image, function)(contents, **options)
            fields = ", ".join(f"{key} = {json.dumps(value)}" for key, value in options.items())
            print(f'{{ "{name}", "{function}", {{ {fields} }}, "{result}" }},')
    for result, pixels in sess.run(decodings).items():
        np.save(FOLDER / result, pixels)
