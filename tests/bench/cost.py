"""The instructions that a call and a sample cost, and how long other interrupts wait."""

import functools
import tempfile
from collections import namedtuple
from pathlib import Path

from support.accuracy import rate_for
from support.markdown import print_table
from support.own import longest_wait
from support.workloads import WORKLOADS, run_as_on_a_chip

M3 = "mps2-an385"
DEFAULTS = "ARC_SLOTS 256"  # the bundled boards raise it

# `forced` is what any handler in C needs: the vector's jump, saving and restoring the scratch
# registers, and the return. Cortex-M does that in hardware.
Family = namedtuple("Family", "cpu board workloads forced")
FAMILIES = [
    Family("Cortex-M3", M3, WORKLOADS, 0),
    Family("Cortex-M0", "microbit", ["xxhash", "libc"], 0),
    Family("Cortex-A15", "virt-a15", ["duktape", "xxhash"], 4),
    Family("RV32", "virt-rv32", ["duktape", "xxhash"], 36),
    Family("RV64", "virt-rv64", ["xxhash"], 36),
]


@functools.cache
def measure(workload, board, enable, host):
    """A round's samples must fit the ring. Their cost does not depend on the rate."""
    small = board == "microbit"
    period = 30000 if host and (small or enable == "STACKS") else 2500
    work = (6e6 if small else 25e6) * (4 if period > 2500 else 1)
    rate = rate_for(board, period)
    with tempfile.TemporaryDirectory() as name:
        return run_as_on_a_chip(workload, board, enable, Path(name), work, rate, host)


def hit_mean_worst(cost):
    return f"{cost.best} / {cost.mean:.1f} / {cost.worst}"


def call_row(family, workload):
    run = measure(workload, family.board, "CALLS", False)
    counted = run.firmware_instructions().total() + run.hook_cost().total
    plain = measure(workload, family.board, "", False).firmware_instructions().total()
    defaults = "-"
    if family.board == M3:
        defaults = hit_mean_worst(measure(workload, M3, f"CALLS {DEFAULTS}", False).hook_cost())
    figures = [hit_mean_worst(run.hook_cost()), defaults, f"{counted / plain - 1:.1%}"]
    return [family.cpu, workload, *figures]


def sample_costs(family, workload, enable):
    runs = (measure(workload, family.board, enable, host) for host in (True, False))
    costs = (run.sample_cost.plus(-family.forced) for run in runs)
    return [f"{cost.mean:,.1f} / {cost.worst:,}" for cost in costs]


def sample_row(family, workload):
    ring_holds_stacks = family.board != "microbit"
    stacks = sample_costs(family, workload, "STACKS") if ring_holds_stacks else ["-", "-"]
    return [family.cpu, workload, *sample_costs(family, workload, ""), *stacks, family.forced]


def wait_row(keywords):
    with tempfile.TemporaryDirectory() as name:
        return [
            f"`{keywords}`" if keywords else "Samples",
            f"{longest_wait(Path(name), keywords):.0f}",
        ]


def rows(row):
    return (row(family, workload) for family in FAMILIES for workload in family.workloads)


print("Instructions a call, as hit / mean / worst.\n")
print_table(
    ["CPU", "Workload", "The board's table", "The default 256 slots", "Run grows by"],
    rows(call_row),
)
print("Instructions a sample, as mean / worst, with the default sizes of the tables.\n")
print_table(
    ["CPU", "Workload", "Host attached", "No host", "A stack, host attached", "A stack, no host"]
    + ["Forced save, on top"],
    rows(sample_row),
)
print("The longest that an urgent interrupt waited for the profiler, on Cortex-M3, through the")
print("calibration, full tables, deep calls, switches, stops, resets and a host's requests.\n")
BUILDS = ["", "CALLS", "STACKS", "TIMING", "REGIONS", "TIMELINE"]
print_table(["Build", "Instructions"], map(wait_row, BUILDS))
