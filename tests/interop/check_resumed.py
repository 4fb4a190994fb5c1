"""Prints the steps of the curves "loss" that TensorBoard serves. Usage: check_resumed.py LOG_DIR LOAD_FAST

Each run must have a summary "done" after all its others.
"""

import os
import sys

from board import serving

runs = sorted(os.listdir(sys.argv[1]))
with serving(*sys.argv[1:]) as board:
    for run in runs:
        board.wait_for(lambda run=run: board.json("scalars/scalars", run=run, tag="done"))
        print(run, *(step for _, step, _ in board.json("scalars/scalars", run=run, tag="loss")))
