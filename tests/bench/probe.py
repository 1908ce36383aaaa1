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

PULL_SECONDS = (2, 10)
GMON_BINS_OFFSET = 53


def measure(elf, gmon, source, seconds, options):
    """Samples, bytes moved either way, and halts."""
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        address = server.gdb if source == "--gdb" else server.tcl
        gmonpull(elf, source, address, "-o", gmon, "--duration", seconds, *options)
        counts = probe.counts()
    return load(elf, gmon).summary.events, counts.bytes_read + counts.bytes_written, counts.halts


def traffic(gmon):
    for name, enable, source, options in [
        ("Samples", "", "--openocd", []),
        ("Samples, `--no-drain`", "", "--openocd", ["--no-drain"]),
        ("Samples, `--gdb`", "", "--gdb", []),
        ("Calls, 256 slots", "CALLS ARC_SLOTS 256", "--openocd", []),
        ("Calls, 8,192 slots", "CALLS ARC_SLOTS 8192", "--openocd", []),
        ("Stacks", "STACKS", "--openocd", []),
    ]:
        elf = firmware(M3, f"{enable} RATE 1000 RING_BYTES 1024")
        short, long = (measure(elf, gmon, source, each, options) for each in PULL_SECONDS)
        samples, moved, halts = (more - less for less, more in zip(short, long))
        each = moved / samples
        once = round(short[1] - each * short[0], -2)
        yield name, f"{each:.1f}", f"{once:,.0f}", f"{1000 * halts / samples:.0f}"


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
            "Pulls at 1 kHz from a Cortex-M3 with the default ring of 1 KiB, through OpenOCD and "
            "the virtual probe, which counts the bytes of memory that are read or written. The "
            "difference between a pull of {} s and one of {} s gives the cost of a sample. The "
            "rest is spent once, to check the code and to save and clear the tables. The pace "
            "of the machine moves the first figure by a byte or two.\n".format(*PULL_SECONDS)
        )
        print_table(["Build", "Bytes a sample", "Bytes once", "Halts a second"], traffic(gmon))
        print(
            "Firmware with no runtime, beside OpenOCD's own `profile` on the same probe. Rates are "
            "by the wall clock, halts included, and say nothing of a real probe's speed. For "
            "DWT_PCSR, gmonpull runs that same command, and the virtual probe's pace swings "
            "severalfold from one second to the next.\n"
        )
        headings = ["Method", "Seconds asked", "gmonpull", "A second", "`profile`", "A second"]
        print_table(headings, rates(gmon))


if __name__ == "__main__":
    main()
