"""gmonreport beside GNU gprof: time and memory, on generated firmware and on Duktape."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from support.gprof_text import GNU_GPROF
from support.markdown import print_table
from support.synthetic import generate_program, write_profile
from support.tools import GMONREPORT, gmonpull, run
from support.workloads import build_workload

SECONDS_A_TOOL = 2.0
RECURSION = 0.01


def cpu_seconds(command):
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def peak_mebibytes(command):
    """Through time(1), because a child of this process would start with Python's peak."""
    script = '/usr/bin/time -f %M "$@" >/dev/null'
    return int(run("sh", "-c", script, "sh", *command).stderr.split()[-1]) / 1024


def measure(command):
    times = []
    while sum(times) < SECONDS_A_TOOL:
        times.append(cpu_seconds(command))
    return statistics.median(times), peak_mebibytes(command)


def compare(title, elf, gmon, options):
    print(title, options, file=sys.stderr)
    (our_time, our_memory), (time, memory) = (
        measure([tool, *options.split(), elf, gmon]) for tool in (GMONREPORT, GNU_GPROF)
    )
    return (
        title,
        f"`{options}`",
        f"{1000 * time:,.1f} ms, {memory:.1f} MiB",
        f"{1000 * our_time:,.1f} ms, {our_memory:.1f} MiB",
        f"{time / our_time:.1f}x",
        f"{our_memory / memory:.0%}",
    )


def inputs(folder):
    for count in (2000, 20000):
        program = generate_program(count)
        for title, recursion in (("", 0), (", with cycles", RECURSION)):
            gmon = write_profile(program, folder / "generated.out", recursion=recursion)
            yield f"{count:,} functions{title}", program.elf, gmon
    elf = build_workload("duktape", "mps2-an385", "CALLS RATE 10000", folder, 100e6)
    gmonpull(elf, "--qemu", "mps2-an385", cwd=folder)
    yield "Duktape", elf, folder / "gmon.out"


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            compare(*case, options) for case in inputs(Path(folder)) for options in ("-b", "-b -l")
        ]
    print(
        "Median CPU time and peak resident memory of both tools on the same files. Generated\n"
        "firmware is C for Cortex-M3, with a sample in every bin and five arcs a function; with\n"
        f"cycles, {RECURSION:.0%} of the arcs go backwards.\n"
    )
    print_table(["Firmware", "Options", "GNU gprof", "gmonreport", "Speed", "Memory"], rows)


if __name__ == "__main__":
    main()
