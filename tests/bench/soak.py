"""An hour of target time through gmonpull --qemu: totals must be exact, and the host's use flat."""

import contextlib
import os
import re
import tempfile
import time
from pathlib import Path

from support.endings import BOARD, calls, calls_of, firmware
from support.markdown import print_table
from support.processes import children, is_running, started
from support.report import load
from support.tools import GMONPULL

SECONDS = 3600
RATE = 200


def resident_kib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def usage(process, temporary):
    """In KiB: gmonpull's memory, its children's, and the temporary files."""
    files = sum(path.stat().st_size for path in temporary.glob("*/*")) // 1024
    return resident_kib(process.pid), sum(map(resident_kib, children(process))), files


def soak(folder):
    elf = firmware(folder, "TIMED", SECONDS, drained=True)
    temporary = folder / "tmp"
    temporary.mkdir()
    command = [GMONPULL, elf, "--qemu", BOARD, "--rate", RATE, "--", "-icount", "shift=10"]
    readings = []
    with started(*command, cwd=folder, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        while is_running(process.pid):
            with contextlib.suppress(FileNotFoundError, ProcessLookupError, TypeError):
                readings.append(usage(process, temporary))
            time.sleep(0.5)
        rounds, events = map(int, process.stdout.read().split())
    return rounds, events, load(elf, folder / "gmon.out"), readings


def main():
    with tempfile.TemporaryDirectory() as folder:
        rounds, events, report, readings = soak(Path(folder))
    early, late = readings[len(readings) // 10], readings[len(readings) * 9 // 10]
    print(
        f"Firmware on {BOARD}, slowed to a million instructions a second, works for an hour by its"
        f" own SysTick and counts its calls. It is sampled at {RATE} Hz into a table of 512 bytes,"
        " so most samples go to the host as they are taken.\n"
    )
    totals = [
        ("Calls", f"{sum(calls_of(rounds)):,}", f"{sum(calls(report)):,}"),
        ("Timer events", f"{events:,}", f"{report.summary.events:,.0f}"),
        ("Seconds", f"{SECONDS:,}", f"{report.summary.seconds:,.1f}"),
    ]
    print_table(("Total", "By the firmware", "In the profile"), totals)
    names = ("gmonpull's memory", "QEMU's memory", "Temporary files")
    print_table(("KiB", "At a tenth of the run", "At nine tenths"), zip(names, early, late))

    assert calls(report) == calls_of(rounds) and report.summary.events == events
    # This board's timer loses two instructions each time that it is set.
    assert abs(report.summary.seconds - SECONDS) < SECONDS / 1000
    assert late[0] - early[0] < 512 and late[2] - early[2] < 4


main()
