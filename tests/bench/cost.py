"""The instructions that a call and a sample cost, on each CPU family."""

import functools
import tempfile
from collections import namedtuple
from pathlib import Path

from support.accuracy import DRAIN_OPTIONS, rate_for
from support.markdown import print_table
from support.truth import pull_with_truth
from support.workloads import WORKLOADS, build_workload

PERIOD = 2500  # instructions
INSTRUCTIONS = {"microbit": 3e6}  # its rounds take several times as long
USUAL_INSTRUCTIONS = 25e6

# `forced` is what any handler in C needs: the vector's jump, saving and restoring the scratch
# registers, and the return. Cortex-M does that in hardware.
Family = namedtuple("Family", "cpu board workloads call_goal sample_goal forced")
FAMILIES = [
    Family("Cortex-M3", "mps2-an385", WORKLOADS, "hit 21, mean 26", "80 / 200", 0),
    Family("Cortex-M0", "microbit", ["xxhash", "libc"], "mean 34", "-", 0),
    Family("Cortex-A15", "virt-a15", ["duktape", "xxhash"], "hit 26", "mean 100", 4),
    Family("RV32", "virt-rv32", ["duktape", "xxhash"], "hit 28", "mean 100", 36),
    Family("RV64", "virt-rv64", ["xxhash"], "hit 28", "mean 100", 36),
]


@functools.cache
def measure(workload, board, enable, drain):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        work = INSTRUCTIONS.get(board, USUAL_INSTRUCTIONS)
        elf = build_workload(workload, board, enable, folder, work)
        options = ["--rate", rate_for(board, PERIOD), *DRAIN_OPTIONS[drain]]
        return pull_with_truth(elf, board, folder, *options)


def call_row(family, workload):
    runs = [measure(workload, family.board, "CALLS", drain) for drain in DRAIN_OPTIONS]
    costs = [run.hook_cost() for run in runs]
    counted = runs[0].firmware_instructions().total() + costs[0].total
    plain = measure(workload, family.board, "", "drained").firmware_instructions().total()
    figures = [f"{cost.best} / {cost.mean:.1f} / {cost.worst}" for cost in costs]
    return [family.cpu, workload, *figures, family.call_goal, f"{counted / plain - 1:.1%}"]


def sample_row(family, workload):
    runs = [measure(workload, family.board, "", drain) for drain in DRAIN_OPTIONS]
    costs = [run.sample_cost.plus(-family.forced) for run in runs]
    figures = [f"{cost.mean:.1f} / {cost.worst}" for cost in costs]
    return [family.cpu, workload, *figures, family.sample_goal, family.forced]


def rows(row):
    return (row(family, workload) for family in FAMILIES for workload in family.workloads)


print("Instructions a call, as hit / mean / worst. The best peer has 42 / 53 on Cortex-M3.\n")
print_table(["CPU", "Workload", "Drained", "`--no-drain`", "Goal", "Run grows by"], rows(call_row))
print("Instructions a sample, as mean / worst. NuttX has 162 in its kernel.\n")
print_table(
    ["CPU", "Workload", "Drained", "`--no-drain`", "Goal", "Forced save, on top"], rows(sample_row)
)
