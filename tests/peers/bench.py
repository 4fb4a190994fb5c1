"""Times cglua beside its peers. The programs take turns, so that a noisy machine is unfair to none."""

import argparse
import json
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
PEERS = {"TensorFlow": ("tf", "peer_tf.py"), "PyTorch": ("pt", "peer_torch.py"), "JAX": ("pt", "peer_jax.py")}
WHOLE_PROCESS = ("mnist", "start")
WORKLOADS = (*WHOLE_PROCESS, "xor", "mlp", "cnn", "lstm")


def commands(options, workload, log_dir):
    """The command of each program that has this workload."""
    extra = [log_dir] if workload == "mnist" else []
    ours = [HERE / "peer_cglua.lua", workload]
    if workload == "mnist":
        ours = [HERE.parent.parent / "examples/mnist.lua", "--log_dir", log_dir]
    found = {"cglua": [options.cglua, *ours]}
    for name, (environment, script) in PEERS.items():
        if (name, workload) != ("JAX", "mnist"):
            found[name] = [f"{options.tools}/{environment}/bin/python", "-B", HERE / script, workload, *extra]
    return found


def measure(command, workload):
    """Seconds (of the process, or of one step) and the peak resident megabytes."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        if workload not in WHOLE_PROCESS:
            seconds = json.loads(output.readlines()[-1])["ms_per_step"] / 1e3
    return seconds, usage.ru_maxrss * 1024 / 1e6


def show(seconds):
    unit, scale = next((u, s) for u, s in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * s >= 1 or s == 1e6)
    return f"{seconds * scale:.3g} {unit}"


def report(workload, samples):
    medians = {name: statistics.median(seconds for seconds, _ in runs) for name, runs in samples.items()}
    for name, runs in samples.items():
        times, megabytes = zip(*runs, strict=True)
        spread = f"{show(min(times))} to {show(max(times))}"
        memory = f"{max(megabytes):.0f} MB" if workload == "mnist" else ""
        print(f"{workload:6} {name:11} {show(medians[name]):>9}  ({spread})  {memory}")
    ours = medians.pop("cglua")
    fastest = min(medians, key=medians.get)
    print(f"{workload:6} cglua is {medians[fastest] / ours:.1f} times as fast as {fastest}\n", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(WORKLOADS)}; default: all")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program; default: 3")
    parser.add_argument("--cglua", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tools", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not set(options.workloads) <= set(WORKLOADS) or options.rounds < 1:
        parser.error(f"choose from {', '.join(WORKLOADS)}, and at least one round")

    info = subprocess.check_output([options.cglua, "info"], text=True)
    os.environ["CGLUA_DATA"] = info.split("data folder:")[1].strip()
    subprocess.run([options.cglua, "data", "fetch", "mnist"], stdout=subprocess.DEVNULL, check=True)
    with open("/proc/cpuinfo") as cpus:
        fields = dict(tuple(part.strip() for part in line.split(":", 1)) for line in cpus if ":" in line)
    print(f"CPU: {fields.get('model name')}, family {fields.get('cpu family')}, model {fields.get('model')}")
    print(f"{info}\nMedians of {options.rounds} runs, with their range.\n", flush=True)
    for workload in options.workloads or WORKLOADS:
        samples = {}
        for _ in range(options.rounds):
            with tempfile.TemporaryDirectory() as log_dir:
                for name, command in commands(options, workload, log_dir).items():
                    samples.setdefault(name, []).append(measure(command, workload))
        report(workload, samples)


main()
