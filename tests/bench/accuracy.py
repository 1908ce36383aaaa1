"""How far profiles are from the ground truth."""

import functools
import tempfile
from pathlib import Path

from support.accuracy import DRAIN_OPTIONS, compare, dense_shares, distance, rate_for
from support.accuracy import unlimited_shares
from support.markdown import print_table
from support.workloads import WORKLOADS, build_workload

BOARD = "mps2-an385"
PERIOD = 1250  # instructions
INSTRUCTIONS = 115e6  # with the handler's own, 100,000 periods


@functools.cache
def profile(workload, enable, drain, board=BOARD):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        elf = build_workload(workload, board, enable, folder, INSTRUCTIONS)
        options = ["--rate", rate_for(board, PERIOD), *DRAIN_OPTIONS[drain]]
        return compare(elf, board, folder, *options, stacks=not enable)


def misplaced_row(workload):
    kept, drained = profile(workload, "", "no-drain"), profile(workload, "", "drained")
    dense = distance(dense_shares(kept.truth, 4096), kept.truth.shares())
    noise = distance(unlimited_shares(drained.truth), drained.truth.shares())
    figures = [dense, kept.misplaced_time(), noise, drained.misplaced_time()]
    return [workload, f"{kept.report.summary.samples:,.0f}", *(f"{f:.2%}" for f in figures)]


def largest_move(workload, drain):
    plain = profile(workload, "", drain).truth.shares()
    counted = profile(workload, "CALLS", drain).shares()
    large = {name for shares in (plain, counted) for name in shares if shares[name] > 0.02}
    return max(abs(counted[name] - plain.get(name, 0)) for name in large)


def exact_arcs(run):
    arcs, true = run.arcs(), run.truth.counted_arcs()
    every = {*arcs, *true}
    return f"{sum(arcs[arc] == true[arc] for arc in every):,} of {len(every):,}"


def covered(run):
    hits = run.coverage()
    return f"{sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.0%})"


def truth_row(workload, drain):
    plain, counted = profile(workload, "", drain), profile(workload, "CALLS", drain)
    move = f"{100 * largest_move(workload, drain):.2f}"
    host = "attached" if drain == "drained" else "none"
    return [workload, host, exact_arcs(counted), covered(plain), covered(counted), move]


def family_row(board):
    run = profile("duktape", "CALLS", "drained", board)
    samples = f"{run.report.summary.firmware_events:,.0f}"
    return [board, samples, exact_arcs(run), covered(run), f"{run.misplaced_time():.2%}"]


print("Time given to the wrong function, with 4 KiB of histogram:\n")
print_table(
    ["Workload", "Samples", "Dense histogram", "No host", "Sampling noise", "Host attached"],
    map(misplaced_row, WORKLOADS),
)
print("Arcs, intervals, and what `CALLS` does to the shares:\n")
print_table(
    ["Workload", "Host", "Exact arcs", "True share in its interval", "The same with `CALLS`"]
    + ["Largest move with `CALLS`, points"],
    (truth_row(workload, drain) for workload in WORKLOADS for drain in DRAIN_OPTIONS),
)
print("Duktape with `CALLS` on each family, with a host attached:\n")
print_table(
    ["Board", "Samples", "Exact arcs", "True share in its interval", "Time to the wrong function"],
    map(family_row, [BOARD, "virt-a15", "virt-rv32"]),
)
