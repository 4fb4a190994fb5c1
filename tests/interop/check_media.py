"""Checks the text, audio and embeddings that tensorboard_spec.lua logged. Usage: check_media.py LOG_DIR LOAD_FAST"""

import io
import sys
import wave

import numpy as np
from board import serving
from PIL import Image

NAME = 'a "名"'


def texts(board, tag):
    return [entry["text"] for entry in board.json("text/text", run="run", tag=tag)]


def sounds(board, index):
    return board.json("audio/audio", run="run", tag=f"tone/audio/{index}")


with serving(*sys.argv[1:]) as board:
    board.wait_for(lambda: len(texts(board, "table")) == len(sounds(board, 1)) == 2)
    assert texts(board, "note") == ["<p><strong>bold</strong> 损失</p>"] * 2, texts(board, "note")
    assert texts(board, "table")[0].count("<td>") == 4

    for index, gain in enumerate([0.5, 2]):
        with wave.open(io.BytesIO(board.get(f"audio/individualAudio?{sounds(board, index)[0]['query']}&"))) as sound:
            assert (sound.getframerate(), sound.getnchannels()) == (8000, 1)
            samples = np.frombuffer(sound.readframes(1000), "<i2") / 32768
        np.testing.assert_allclose(samples, np.clip(gain * np.sin(np.arange(800) * 0.1), -1, 1), atol=1e-4)

    board.wait_for(lambda: board.json("projector/runs") == ["run"])
    (info,) = board.json("projector/info", run="run")["embeddings"]
    assert (info["tensorName"], info["tensorShape"], info["sprite"]["singleImageDim"]) == (NAME, [4, 2], [2, 1]), info
    vectors = np.frombuffer(board.get("projector/tensor", run="run", name=NAME), "<f4")
    np.testing.assert_array_equal(vectors, np.float32([1 / 3, -2, 1e-30, 3e38, 0, 1, 2, 3]))
    labels = board.get("projector/metadata", run="run", name=NAME).decode().splitlines()
    assert labels == [r"a\tb", r"c\r\nd", '""', r"\xff"], labels
    assert Image.open(io.BytesIO(board.get("projector/sprite_image", run="run", name=NAME))).size == (4, 2)
print("all three tabs have their data")
