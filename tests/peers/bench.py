"""Times cglua beside its peers. The programs take turns, so that a noisy machine is unfair to none."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from statistics import median

import boards
import settings
from programs import HERE, PEERS, Programs

# How many times as fast as the fastest peer: required, and aimed at.
TARGETS = {
    "mnist": (10, 20),
    "start": (40, 100),
    "xor": (10, 30),
    "mlp": (1.6, 2.5),
    "cnn": (1.3, 2),
    "lstm": (1.7, 2.5),
}
MOST_MNIST_MEGABYTES, MOST_FOR_TWO_COPIES, MOST_GROWTH = 200, 2.3, 12
GRAPH_SHAPES = ("chain", "sum", "variables", "layers", "rnn")
# How many times as fast as TensorBoard, and how many times less memory.
BOARD_TARGETS = {"mnist": (10, 4), "100 runs of 100,000 steps": (1, None)}
MOST_SECONDS_FOR_A_GRAPH = 2
PARTS = (*TARGETS, "growth", "copies", "board", "graphs", "ranks")
VARIANTS = {
    "mnist": ["data=fashion"],
    "xor": ["width=64 batch=64"],
    "mlp": ["data=fashion", "data=dense", "width=100", "width=2048", "batch=1", "batch=32", "batch=1000 data=dense"],
    "cnn": ["data=fashion", "data=dense", "width=12", "width=48", "batch=8", "batch=200 data=dense"],
    "lstm": ["rnn=dynamic", "data=dense", "width=50", "width=384", "batch=16", "batch=512"],
}


def show(seconds):
    unit, scale = next((u, s) for u, s in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * s >= 1 or s == 1e6)
    return f"{seconds * scale:.3g} {unit}"


def times(ratio):
    return f"{ratio:.0f}x" if ratio >= 99.5 else f"{ratio:.3g}x"


def with_range(values, form):
    return form(median(values)) + (f" ({form(min(values))} to {form(max(values))})" if len(values) > 1 else "")


def ratios(numerators, denominators):
    """One for each round."""
    return [a / b for a, b in zip(numerators, denominators, strict=True)]


def verdict(holds):
    return "yes" if holds else "NO"


def note(label, text):
    print(f"{label:28} {text}", file=sys.stderr, flush=True)


def compare(programs, rounds, workload, words, targets):
    """The rows of one workload."""
    label, samples = " ".join([workload, *words]), {name: [] for name in programs.having(workload)}
    for _ in range(rounds):
        for name, runs in samples.items():
            runs.append(programs.measure(name, workload, words))
    seconds = {name: [run.seconds for run in runs] for name, runs in samples.items()}
    megabytes = {name: max(run.megabytes for run in runs) for name, runs in samples.items()}
    for name, values in seconds.items():
        note(label, f"{name:11} {with_range(values, show)}, {megabytes[name]:.0f} MB")
    ours, peer, ratio, holds = seconds.pop("cglua"), "", "", ""
    fastest = min(seconds, key=lambda name: median(seconds[name]), default=None)
    if fastest:
        found = ratios(seconds[fastest], ours)
        peer, ratio = f"{show(median(seconds[fastest]))}, {fastest}", with_range(found, times)
        holds = verdict(median(found) >= targets[0])
    rows = [[label, with_range(ours, show), peer, ratio, *map(times, targets), holds]]
    if workload == "mnist" and not words:
        own, other = megabytes["cglua"], f"{megabytes[fastest]:.0f} MB, {fastest}" if fastest else ""
        limit = MOST_MNIST_MEGABYTES
        rows.append(
            ["mnist, peak memory", f"{own:.0f} MB", other, "", f"at most {limit} MB", "", verdict(own <= limit)]
        )
    return rows


def limited_row(label, smaller, larger, most):
    found = ratios(larger, smaller)
    note(label, with_range(found, times))
    shown = [with_range(smaller, show), with_range(larger, show), with_range(found, times)]
    return [label, *shown, f"at most {times(most)}", verdict(median(found) <= most)]


def growth_row(programs, rounds, shape):
    small, large = [], []
    for _ in range(max(rounds, 11)):  # these are short, and so easily disturbed
        before, after = programs.growth(shape, 10_000), programs.growth(shape, 100_000)
        small.append((before + programs.growth(shape, 10_000)) / 2)
        large.append(after)
    return limited_row(shape, small, large, MOST_GROWTH)


def copies_row(programs, rounds, words):
    pairs = [[programs.measure("cglua", "mnist", words, copies).seconds for copies in (1, 2)] for _ in range(rounds)]
    return limited_row(" ".join(["mnist", *words]), *zip(*pairs, strict=True), MOST_FOR_TWO_COPIES)


def board_rows(programs, rounds, workload):
    with tempfile.TemporaryDirectory() as folder:
        expected = boards.write_logs(programs.cglua, workload, folder)
        ours, theirs = zip(*(boards.measure_both(programs, folder, expected) for _ in range(rounds)), strict=True)
    rows, forms = [], {"seconds": show, "megabytes": "{:.0f} MB".format}
    for (field, form), least in zip(forms.items(), BOARD_TARGETS[workload], strict=True):
        own, other = ([getattr(sample, field) for sample in samples] for samples in (ours, theirs))
        found = ratios(other, own)
        required = [times(least), verdict(median(found) >= least)] if least else ["", ""]
        rows.append([workload, with_range(own, form), with_range(other, form), with_range(found, times), *required])
        note("board", " ".join(rows[-1]))
    return rows


def graph_rows(programs, rounds):
    command = ["node", HERE.parent / "browser/measure-graphs.js", f"{programs.tools}/pt/bin/tensorboard", str(rounds)]
    rows, most = [], MOST_SECONDS_FOR_A_GRAPH
    for found in json.loads(subprocess.check_output(command, env={**os.environ, "CGLUA_PROGRAM": programs.cglua})):
        ours, theirs = (
            with_range(seconds, show) if all(seconds) else "not in 60 s" for seconds in (found["ours"], found["theirs"])
        )
        holds = all(found["ours"]) and median(found["ours"]) < most
        rows.append([found["name"], ours, theirs, f"under {most} s", verdict(holds)])
    return rows


def ranks_row(programs, rounds, link):
    pairs = [[programs.step_of_two_ranks(link, gradients) for gradients in ("own", "averaged")] for _ in range(rounds)]
    columns = [*zip(*pairs, strict=True), [averaged - own for own, averaged in pairs]]
    return [link, *(with_range(seconds, show) for seconds in columns)]


def table(titles, rows):
    """As Markdown that is also aligned for a terminal."""
    widths = [max(map(len, column)) for column in zip(titles, *rows, strict=True)]
    lines = [titles, ["-" * width for width in widths], *rows]
    return "".join("| " + " | ".join(map(str.ljust, line, widths)) + " |\n" for line in lines) if rows else ""


def read_options():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add, names = parser.add_argument, {name.lower(): name for name in PEERS}
    add("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    add("--rounds", type=int, default=3, help="runs of each program; default: 3")
    add("--peers", default=",".join(names), help="some of %(default)s, or none")
    add("--variants", action="store_true", help="also measure other widths, batch sizes and data")
    add("--variants-only", action="store_true", help="measure only those")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="only a variant of your own: width, batch, steps, data (mnist, fashion, dense), rnn (static, dynamic)",
    )
    add("--cores", type=int, default=2, help="how many cores the programs may use; default: 2")
    add("--cglua", required=True, help=argparse.SUPPRESS)
    add("--tools", required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    options.parts = options.parts or PARTS
    peers = [name for name in options.peers.lower().split(",") if name != "none"]
    if not set(options.parts) <= set(PARTS) or not set(peers) <= set(names) or min(options.rounds, options.cores) < 1:
        parser.error(f"choose from {', '.join(PARTS)}; peers from {', '.join(names)}; and at least one round and core")
    options.peers = [names[name] for name in peers]
    try:
        for part in options.parts if options.set else []:
            settings.parse("mnist" if part == "copies" else part, options.set)
    except ValueError as problem:
        parser.error(str(problem))
    return options


def describe_machine(options):
    with open("/proc/cpuinfo") as cpus:
        fields = dict(tuple(part.strip() for part in line.split(":", 1)) for line in cpus if ":" in line)
    cpu = f"{fields.get('model name')}, family {fields.get('cpu family')}, model {fields.get('model')}"
    info = subprocess.check_output([options.cglua, "info"], text=True)
    return f"CPU:             {cpu}; {len(os.sched_getaffinity(0))} cores\n{info}"


def main():
    options = read_options()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    machine = describe_machine(options)
    os.environ["CGLUA_DATA"] = machine.split("data folder:")[1].splitlines()[0].strip()
    subprocess.run([options.cglua, "data", "fetch", "mnist"], stdout=subprocess.DEVNULL, check=True)
    programs, rounds = Programs(options.cglua, options.tools, options.peers), options.rounds

    usual, variants, growth, copies, board, graphs, ranks = [], [], [], [], [], [], []
    for part in options.parts:
        if part in TARGETS and not (options.variants_only or options.set):
            usual += compare(programs, rounds, part, [], TARGETS[part])
        if part in TARGETS and options.set:
            variants += compare(programs, rounds, part, options.set, [1])
        elif options.variants or options.variants_only:
            for variant in VARIANTS.get(part, []):
                variants += compare(programs, rounds, part, variant.split(), [1])
        if part == "growth" and not options.variants_only:
            growth = [growth_row(programs, rounds, shape) for shape in GRAPH_SHAPES]
        if part == "copies" and not options.variants_only:
            copies = [copies_row(programs, rounds, options.set)]
        if part == "board" and not options.variants_only:
            board = [row for workload in BOARD_TARGETS for row in board_rows(programs, rounds, workload)]
        if part == "graphs" and not options.variants_only:
            graphs = graph_rows(programs, rounds)
        if part == "ranks" and not options.variants_only:
            ranks = [ranks_row(programs, rounds, link) for link in ("shared memory", "TCP")]

    tables = [
        table(["Workload", "cglua", "Fastest peer", "Ratio", "Required", "Aim", "Holds"], usual),
        table(["Variant", "cglua", "Fastest peer", "Ratio", "Required", "Holds"], variants),
        table(["Graph", "10,000 nodes", "100,000 nodes", "Ratio", "Required", "Holds"], growth),
        table(["At once", "One copy", "Two copies", "Ratio", "Required", "Holds"], copies),
        table(["All scalars served", "cglua board", "TensorBoard", "Ratio", "Required", "Holds"], board),
        table(["Graph opened", "cglua board", "TensorBoard", "Required", "Holds"], graphs),
        table(["Two ranks over", "Step of each alone", "With averaging", "Communication"], ranks),
    ]
    method = f"Medians and ranges over {rounds} round{'s' * (rounds > 1)}. Each ratio is taken within a round.\n"
    print("", machine, method, *filter(None, tables), sep="\n", end="")


main()
