"""Runs the programs of the benchmark, and measures them."""

import contextlib
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import settings

HERE = pathlib.Path(__file__).resolve().parent
PEERS = {"TensorFlow": ("tf", "peer_tf.py"), "PyTorch": ("pt", "peer_torch.py"), "JAX": ("pt", "peer_jax.py")}
WHOLE_PROCESS = ("mnist", "start")


class Sample(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory
    output: str


def run_together(*commands):
    """Starts the commands at once. The time is until the last has ended; the rest is about the last one."""
    with contextlib.ExitStack() as stack:
        files = [[stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(2)] for _ in commands]
        start = time.perf_counter()
        processes = [subprocess.Popen(c, stdout=out, stderr=err) for c, (out, err) in zip(commands, files, strict=True)]
        ends = [os.wait4(process.pid, 0) for process in processes]
        seconds = time.perf_counter() - start
        for command, (_, status, _), (_, err) in zip(commands, ends, files, strict=True):
            if status != 0:
                err.seek(0)
                sys.exit(f"{' '.join(map(str, command))} failed:\n{err.read()}")
        files[-1][0].seek(0)
        return Sample(seconds, ends[-1][2].ru_maxrss * 1024 / 1e6, files[-1][0].read())


class Programs:
    def __init__(self, cglua, tools, peers):
        self.cglua, self.tools, self.peers = cglua, tools, peers

    def having(self, workload):
        return ["cglua", *(name for name in self.peers if (name, workload) != ("JAX", "mnist"))]

    def command(self, name, workload, words, log_dir):
        if name != "cglua":
            environment, script = PEERS[name]
            extra = [f"log_dir={log_dir}"] if workload == "mnist" else []
            return [f"{self.tools}/{environment}/bin/python", "-B", HERE / script, workload, *words, *extra]
        if workload != "mnist":
            return [self.cglua, HERE / "peer_cglua.lua", workload, *words]
        given = settings.parse(workload, words)
        flags = [f"--data_dir={settings.data_folder(given['data'])}", f"--max_steps={given['steps']}"]
        return [self.cglua, HERE.parent.parent / "examples/mnist.lua", f"--log_dir={log_dir}", *flags]

    def measure(self, name, workload, words, copies=1):
        """A Sample whose time is that of the process, or of one step."""
        with tempfile.TemporaryDirectory() as logs:
            sample = run_together(*(self.command(name, workload, words, f"{logs}/{k}") for k in range(copies)))
        if workload in WHOLE_PROCESS:
            return sample
        return sample._replace(seconds=json.loads(sample.output.splitlines()[-1])["ms_per_step"] / 1e3)

    def step_of_two_ranks(self, link, gradients):
        """The seconds of a step of `cnn` on the slower of two ranks, each with one thread."""
        launcher = [HERE.parent / "support/two_hosts.sh"] if link == "TCP" else ["mpirun", "-n", "2"]
        as_root = ["env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"]
        script = [self.cglua, "--threads", "1", HERE / "peer_cglua.lua", "cnn", f"gradients={gradients}"]
        lines = run_together([*as_root, *launcher, *script]).output.splitlines()
        return max(json.loads(line)["ms_per_step"] for line in lines if line.startswith("{")) / 1e3

    def growth(self, shape, nodes):
        """The seconds to build, differentiate and first run a graph, scaled to exactly this many nodes."""
        found = json.loads(run_together([self.cglua, HERE / "growth.lua", shape, str(nodes)]).output)
        return found["seconds"] * nodes / found["nodes"]
