"""Real programs to profile, from Debian's packages. The drivers are in tests/workloads."""

import math

from support.firmware import build_firmware, run_firmware
from support.symbols import Symbols
from support.tools import ROOT
from support.truth import Truth, plugin_arguments

FOLDER = ROOT / "tests" / "workloads"

# Instructions in a round on Cortex-M3, roughly. Duktape's first round takes 2.5 million more.
ROUND_INSTRUCTIONS = {"duktape": 1_900_000, "stb": 3_100_000, "xxhash": 360_000, "libc": 620_000}
WORKLOADS = list(ROUND_INSTRUCTIONS)

# The system's headers come last, where only xxhash.h is taken from them.
FLAGS = ["-O2", "-g", "-isystem/usr/share/duktape", "-isystem/usr/include/stb"]
FLAGS += ["-idirafter/usr/include"]


def build_workload(name, board, enable="", folder=None, instructions=0, more=()):
    """An ELF that does one round of work. With `folder`, a copy there that does as many rounds as
    take about `instructions` on Cortex-M3 with no profiler; that costs no further build."""
    sources = [FOLDER / f"{name}_driver.c", FOLDER / "main.c", *FOLDER.glob(f"{name}_library.c")]
    elf = build_firmware(board, [*sources, *more], enable, FLAGS)
    if folder is None:
        return elf
    rounds = max(1, math.ceil(instructions / ROUND_INSTRUCTIONS[name]))
    return Symbols(elf).patched(folder / f"{name}.elf", workload_rounds=rounds)


def run_as_on_a_chip(name, board, enable, folder, instructions, rate, host):
    """The Truth of a run with no emulator's help. With a `host`, the ring is emptied after each
    round, so `rate` must be low enough for it to hold one."""
    elf = build_workload(name, board, enable, folder, instructions, more=[FOLDER / "probe.c"])
    elf = Symbols(elf).patched(folder / "chip.elf", probe_rate=rate, probe_reads_ring=int(host))
    run_firmware(board, elf, *plugin_arguments(elf, folder), cwd=folder, timeout=900)
    return Truth(elf, folder)
