"""Times a board from its launch until it has served every scalar up to its last step."""

import contextlib
import csv
import http.client
import json
import os
import pathlib
import re
import signal
import subprocess
import time
import urllib.parse

from programs import HERE, Sample

PATIENCE_SECONDS = 600


def write_logs(cglua, workload, folder):
    """Gives the last step of each (run, tag)."""
    if workload == "mnist":
        subprocess.run(
            [cglua, HERE.parent.parent / "examples/mnist.lua", "--log_dir", folder],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        rows = csv.DictReader(subprocess.check_output([cglua, "events", "--csv", folder], text=True).splitlines())
        return {(row["run"], row["tag"]): int(row["step"]) for row in rows}
    runs, steps = 100, 100_000
    subprocess.run([cglua, HERE / "board_logs.lua", folder, str(runs), str(steps)], check=True)
    return {(f"run{run:03d}", "loss"): steps for run in range(1, runs + 1)}


def get(connection, path, **query):
    connection.request("GET", f"{path}?{urllib.parse.urlencode(query)}")
    response = connection.getresponse()
    body = response.read()
    return json.loads(body) if response.status == 200 else None


def our_last_step(connection, run, tag):
    data = get(connection, "/data/scalars", run=run, tag=tag)
    return data and data["steps"][-1]


def tensorboard_last_step(connection, run, tag):
    data = get(connection, "/data/plugin/scalars/scalars", run=run, tag=tag)
    return data and data[-1][1]


def peak_megabytes(process_id):
    """Of a process and its descendants, since TensorBoard reads in a second one."""
    folder = pathlib.Path(f"/proc/{process_id}")
    children = [word for task in folder.glob("task/*/children") for word in task.read_text().split()]
    own = int(re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text())[1]) * 1024 / 1e6
    return own + sum(map(peak_megabytes, children))


def measure(command, last_step, expected):
    start = time.perf_counter()
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", "0"], **options) as process:
        try:
            port = next(int(m[1]) for line in process.stdout if (m := re.search(r" at http://[\w.]+:(\d+)/", line)))
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                for (run, tag), step in expected.items():
                    while last_step(connection, run, tag) != step:
                        if time.perf_counter() - start > PATIENCE_SECONDS:
                            raise TimeoutError(f"{command[0]} did not load {run}")
                        time.sleep(0.05)
            return Sample(time.perf_counter() - start, peak_megabytes(process.pid), "")
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def measure_both(programs, folder, expected):
    """cglua's Sample, and that of TensorBoard with its fast loader."""
    tensorboard = [f"{programs.tools}/pt/bin/tensorboard", "--logdir", folder, "--load_fast", "true"]
    return (
        measure([programs.cglua, "board", "--logdir", folder], our_last_step, expected),
        measure(tensorboard, tensorboard_last_step, expected),
    )
