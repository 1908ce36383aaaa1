"""What a pull through OpenOCD moves, and how fast it samples firmware that has no runtime."""

import struct
import tempfile
import time
from pathlib import Path

from support.debug_servers import openocd, virtual_probe
from support.markdown import print_table
from support.report import load
from support.rounds import M3, firmware
from support.tools import gmonpull

PULL_SECONDS = 3
GMON_BINS_OFFSET = 53


def traffic(gmon):
    for name, enable, source, options in [
        ("Samples", "RATE 1000", "--openocd", []),
        ("Samples, `--no-drain`", "RATE 1000", "--openocd", ["--no-drain"]),
        ("Calls, 256 slots", "CALLS RATE 1000 ARC_SLOTS 256", "--openocd", []),
        ("Calls, 8,192 slots", "CALLS RATE 1000 ARC_SLOTS 8192", "--openocd", []),
        ("Calls, 256 slots, `--gdb`", "CALLS RATE 1000 ARC_SLOTS 256", "--gdb", []),
    ]:
        elf = firmware(M3, enable)
        with virtual_probe(M3, elf) as probe, openocd(probe) as server:
            address = server.gdb if source == "--gdb" else server.tcl
            gmonpull(elf, source, address, "-o", gmon, "--duration", PULL_SECONDS, *options)
            counts = probe.counts()
        samples = load(elf, gmon).summary.samples
        numbers = samples, counts.bytes_read, counts.bytes_written, counts.halts
        yield name, *(f"{number:,}" for number in numbers)


def openocds_profile(server, gmon, seconds):
    start = time.monotonic()
    server.ask(f"profile {seconds} {{{gmon}}}")
    elapsed = time.monotonic() - start
    bins = gmon.read_bytes()[GMON_BINS_OFFSET:]
    return sum(count for (count,) in struct.iter_unpack("<H", bins)), elapsed


def rates(gmon):
    elf = firmware(M3, None)
    for method, seconds in [("DWT_PCSR", 30), ("Halting", 5)]:
        # Held to real time, QEMU would sleep on each sample.
        with virtual_probe(M3, elf, icount=None) as probe, openocd(probe) as server:
            if method == "Halting":
                probe.command("no-pcsr")
            theirs, their_seconds = openocds_profile(server, gmon, seconds)
            gmonpull(elf, "--openocd", server.tcl, "-o", gmon, "--duration", seconds)
        summary = load(elf, gmon).summary
        ours, our_seconds = summary.samples, max(summary.seconds, seconds)
        numbers = seconds, ours, ours / our_seconds, theirs, theirs / their_seconds
        yield method, *(f"{number:,.0f}" for number in numbers)


def main():
    with tempfile.TemporaryDirectory() as folder:
        gmon = Path(folder) / "gmon.out"
        print(
            f"A pull of {PULL_SECONDS} s at 1 kHz from a Cortex-M3 with a 4 KiB histogram, through "
            "OpenOCD and the virtual probe, which counts the bytes of memory and the halts.\n"
        )
        print_table(["Build", "Samples", "Bytes read", "Bytes written", "Halts"], traffic(gmon))
        print(
            "Firmware with no runtime, beside OpenOCD's own `profile` on the same probe. Rates are "
            "by the wall clock, halts included, and say nothing of a real probe's speed.\n"
        )
        headings = ["Method", "Seconds asked", "gmonpull", "A second", "`profile`", "A second"]
        print_table(headings, rates(gmon))


if __name__ == "__main__":
    main()
