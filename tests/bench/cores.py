"""What a build for two cores adds to the cost of a call and of a sample."""

import tempfile
from pathlib import Path

from support.firmware import build_firmware, run_firmware
from support.markdown import print_table
from support.tools import ROOT
from support.truth import TIMING_HOOKS, Truth, plugin_arguments

DISPATCH = ROOT / "examples" / "dispatch" / "main.c"
CALL_SEQUENCES = 6  # two arguments and a call, twice

# One core runs, since QEMU would count the other's instructions too. A word of unused RAM stands
# for the register that numbers it.
SYSTICK = "TIMER SYSTICK TIMER_HZ 25000000"
SECOND = "CORES 2 CORE_ADDRESS 0x01000000"
FAMILIES = [
    ("Cortex-M3", "mps2-an385", [], SYSTICK, SECOND),
    ("Cortex-M0", "mps2-an385", ["-mcpu=cortex-m0"], SYSTICK, SECOND),
    ("RV32", "virt-rv32", [], "", "CORES 2"),
]


def measure(board, flags, keywords):
    elf = build_firmware(board, DISPATCH, keywords, ["-O2", "-DCALLS=100000", *flags])
    with tempfile.TemporaryDirectory() as folder:
        run_firmware(board, elf, *plugin_arguments(elf, folder), cwd=folder)
        return Truth(elf, Path(folder))


def timed_call(truth):
    return sum(truth.call_cost(hook).mean for hook in TIMING_HOOKS) + CALL_SEQUENCES


COSTS = {
    "": lambda truth: truth.sample_cost.mean,
    "CALLS": lambda truth: truth.hook_cost().mean,
    "TIMING": timed_call,
}


def row(cpu, board, flags, timer, second):
    def one_and_two(mode, cost):
        runs = (measure(board, flags, f"{mode} {timer} {cores}") for cores in ("", second))
        return " / ".join(f"{cost(run):.0f}" for run in runs)

    return [cpu, *(one_and_two(mode, cost) for mode, cost in COSTS.items())]


print("Mean instructions in a build for one core / for two, on examples/dispatch with no host.\n")
print_table(["CPU", "A sample", "A counted call", "A timed call"], (row(*f) for f in FAMILIES))
