"""The stack, flash and RAM that the runtime takes."""

import tempfile

from support.accuracy import SMALLEST, runtime_ram
from support.firmware import build_firmware, run_firmware
from support.markdown import print_table
from support.scenarios import build_whole_folder
from support.symbols import Symbols
from support.truth import PROFILER
from support.workloads import build_workload

CPUS = {"Cortex-M3": "mps2-an385", "Cortex-M0": "microbit"}
PROBE = ["accuracy/hook_stack.c"]

# The bundled boards bring this for their own printf and exit.
BOARD_SEMIHOSTING = {"bareprof_semihost", "bareprof_semihost_exit"}


def stack(board):
    """On an arc's first call, and on a hit."""
    with tempfile.TemporaryDirectory() as folder:
        done = run_firmware(board, build_firmware(board, PROBE, "CALLS"), cwd=folder)
    return [int(line) for line in (done.stdout + done.stderr).split()]


def flash(elf):
    symbols = Symbols(elf)
    ram = symbols["board_ram_start"].address
    own = (s for s in symbols.all if PROFILER.match(s.name) and s.name not in BOARD_SEMIHOSTING)
    return sum({symbol.address: symbol.size for symbol in own if symbol.address < ram}.values())


def flash_alone(board, level, sources):
    return flash(build_whole_folder(board, sources, "CALLS", [level]))


def ram(elf):
    return runtime_ram(Symbols(elf))


def row(name, peer, measure):
    return [name, peer, *(f"{measure(board):,}" for board in CPUS.values())]


def libc(board, enable):
    return build_workload("libc", board, enable)


print_table(
    ["Bytes", "Best peer", *CPUS],
    [
        row("Stack in the call hook, on a hit", "36", lambda board: stack(board)[1]),
        row("The same on an arc's first call", "36", lambda board: stack(board)[0]),
        row(
            "Flash for samples and calls, with no dump writer, `-Os`",
            "3,229",
            lambda board: flash_alone(board, "-Os", PROBE),
        ),
        row("The same at `-O2`", "3,229", lambda board: flash_alone(board, "-O2", PROBE)),
        row(
            "With the semihosting writer",
            "-",
            lambda board: flash(build_firmware(board, PROBE, "CALLS")),
        ),
        row(
            "RAM for samples, with the default histogram and ring",
            "1.24 x code",
            lambda board: ram(libc(board, "HISTOGRAM_BYTES 4096 RING_BYTES 1024")),
        ),
        row(
            "RAM an arc slot",
            "-",
            lambda board: (
                ram(libc(board, "CALLS ARC_SLOTS 128")) - ram(libc(board, "CALLS ARC_SLOTS 64"))
            )
            // 64,
        ),
        row(f"RAM with `{SMALLEST}`", "-", lambda board: ram(libc(board, SMALLEST))),
    ],
)
