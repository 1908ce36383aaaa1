"""The instructions that a call and a sample cost, on each CPU family."""

import tempfile
from pathlib import Path

from support.accuracy import DRAIN_OPTIONS, rate_for
from support.markdown import print_table
from support.truth import pull_with_truth
from support.workloads import WORKLOADS, build_workload

PERIOD = 3125  # instructions
INSTRUCTIONS = 30e6

# The CPU, its board, the workloads that fit, and the goals for a call and for a sample.
FAMILIES = [
    ("Cortex-M3", "mps2-an385", WORKLOADS, "21 / 26 / -", "80 / 200"),
    ("Cortex-M0", "microbit", ["xxhash", "libc"], "- / 34 / -", "-"),
    ("Cortex-A15", "virt-a15", ["duktape", "xxhash"], "26 / - / -", "100 / -"),
    ("RV32", "virt-rv32", ["duktape", "xxhash"], "28 / - / -", "100 / -"),
    ("RV64", "virt-rv64", ["xxhash"], "28 / - / -", "100 / -"),
]


def measure(workload, board, enable, drain):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        elf = build_workload(workload, board, enable, folder, INSTRUCTIONS)
        return pull_with_truth(
            elf, board, folder, "--rate", rate_for(board, PERIOD), *DRAIN_OPTIONS[drain]
        )


def call_rows():
    for cpu, board, workloads, goal, _ in FAMILIES:
        for workload in workloads:
            runs = [measure(workload, board, "CALLS", drain) for drain in DRAIN_OPTIONS]
            costs = [run.hook_cost() for run in runs]
            added = costs[-1].total / runs[-1].firmware_instructions().total()
            figures = [f"{cost.best} / {cost.mean:.1f} / {cost.worst}" for cost in costs]
            yield [cpu, workload, *figures, goal, f"{added:.1%}"]


def sample_rows():
    for cpu, board, workloads, _, goal in FAMILIES:
        for workload in workloads:
            costs = [measure(workload, board, "", drain).sample_cost for drain in DRAIN_OPTIONS]
            yield [cpu, workload, *(f"{cost.mean:.1f} / {cost.worst}" for cost in costs), goal]


print("Instructions a call, as best (a hit) / mean / worst:\n")
print_table(["CPU", "Workload", "Drained", "`--no-drain`", "Goal", "Added to the run"], call_rows())
print("Instructions a sample, as mean / worst:\n")
print_table(["CPU", "Workload", "Drained", "`--no-drain`", "Goal"], sample_rows())
