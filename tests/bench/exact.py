"""What an exact profile costs, beside QEMU alone on the same firmware."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from support.exact import PLUGIN
from support.markdown import print_table
from support.tools import GMONPULL
from support.vendor import MACHINE, firmware
from support.workloads import build_workload

BOARD = "mps2-an385"
REPEATS = 3


def measure(*command: object) -> tuple[float, int, str]:
    """The least CPU time of a few runs, the largest process in KiB, and what was said."""
    runs = []
    for _ in range(REPEATS):
        with open("said", "w") as said:
            process = subprocess.Popen([str(word) for word in command], stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, Path("said").read_text()
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss))
    return *min(runs), Path("said").read_text()


def row(name: str, elf: Path, machine: str) -> list[str]:
    """Alone, QEMU 7.2 needs the plugin's help to wake on time, which counts nothing."""
    qemu = ["qemu-system-arm", "-M", machine, "-display", "none", "-semihosting", "-kernel", elf]
    waker = ["-plugin", PLUGIN] * ("sleep" in name)
    alone, _, _ = measure(*qemu, "-icount", "shift=5,sleep=off", *waker)
    counted, memory, said = measure(GMONPULL, elf, "--qemu", machine)
    instructions = int(re.search(r"([\d,]+) instructions", said)[1].replace(",", ""))
    capture = Path("gmon.out.capture").stat().st_size
    times = [f"{alone:.2f} s", f"{counted:.2f} s", f"{counted / alone:.1f}"]
    sizes = [f"{memory / 1024:.0f} MiB", f"{capture / 2**20:.0f} MiB"]
    return [name, f"{instructions / 1e6:,.0f} million", *times, *sizes]


def rows(folder: Path):
    for instructions in (3e8, 3e9):
        yield row("Duktape", build_workload("duktape", BOARD, None, folder, instructions), BOARD)
    elf = folder / "ticks.elf"
    for name, clocks, steps, passes in [
        ("50,000 interrupts a second", 480, 1000, 100_000),
        ("1,000 interrupts a second, and sleep", 24000, 1000, 20_000),
    ]:
        firmware(elf, "FIXED_JOB", tick_clocks=clocks, filter_steps=steps, last_pass=passes)
        yield row(name, elf, MACHINE)


def main() -> None:
    headings = ["Firmware", "Instructions", "QEMU alone", "Exact", "Ratio", "Memory", "Capture"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_table(headings, list(rows(Path(folder))))


main()
