"""gmonpull's own cost for each source, on a small input and on one ten times as large."""

import os
import pty
import random
import subprocess
import sys
import tempfile
import termios
from pathlib import Path

from support.endings import BOARD, console_log, firmware, ram_image
from support.firmware import describe_board
from support.markdown import print_table
from support.processes import finish, started, wait_until
from support.tools import GMONPULL
from support.workloads import build_workload

MIB = 1 << 20
CHATTER = b"[00:12:41.250,000] \x1b[1;32m<inf> sensor: reading #4711 is 21.5 C\x1b[0m\r\n"


def cpu_seconds(process):
    """Its own, and its children's. Both can be read between its end and its reaping."""
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    own = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split()[13:15]
    finish(process)
    return own, sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def timed(*command):
    with started(*command) as process:
        return cpu_seconds(process)


def milliseconds(seconds):
    return f"{1000 * seconds:,.0f} ms"


def emulated(elf, *options):
    own, qemu = timed(GMONPULL, elf, "--qemu", BOARD, *options)
    return f"{milliseconds(own)}, QEMU {milliseconds(qemu)}"


def converted(elf, content):
    Path("input").write_bytes(content)
    return milliseconds(min(timed(GMONPULL, elf, "--file", "input")[0] for _ in range(3)))


def received(elf, content):
    board, port = pty.openpty()
    with started(GMONPULL, elf, "--serial", os.ttyname(port), stdout=subprocess.DEVNULL) as pull:
        wait_until(lambda: termios.tcgetattr(port)[4] == termios.B115200)
        with open(board, "wb", closefd=False) as wire:
            wire.write(content)
        return milliseconds(cpu_seconds(pull)[0])


def chatter(size):
    return CHATTER * (size // len(CHATTER))


def column(folder, scale):
    print(f"scale {scale}", file=sys.stderr)
    duktape = build_workload("duktape", BOARD, "CALLS", folder, instructions=scale * 20e6)
    qemu = [*describe_board(BOARD).qemu, "-semihosting", "-kernel", duktape]
    alone = timed("sh", "-c", '"$@"; exit', "sh", *qemu)[1]
    dump = Path("bareprof.dump").read_bytes()
    ram, log, elf = ram_image(folder), console_log(folder), firmware(folder)
    noise = random.Random(1).randbytes(scale * 16 * MIB)
    return {
        "QEMU alone, Duktape, 20 million instructions": "QEMU " + milliseconds(alone),
        "`--qemu --no-drain`, the same": emulated(duktape, "--no-drain"),
        "`--qemu`, the same": emulated(duktape),
        "`--qemu --live`, the same": emulated(duktape, "--live"),
        "`--qemu --rate 10k`, the same": emulated(duktape, "--rate", "10k"),
        "`--file`, that run's capture": converted(duktape, Path("gmon.out.capture").read_bytes()),
        "`--file`, its semihosting file": converted(duktape, dump),
        "`--file`, a log of 16 MiB with one dump": converted(elf, chatter(scale * 16 * MIB) + log),
        "`--file`, a log of 16 MiB of dumps": converted(elf, log * (scale * 16 * MIB // len(log))),
        "`--file`, 16 MiB of RAM": converted(elf, noise + ram),
        "`--serial`, 1 MiB and a dump": received(elf, chatter(scale * MIB) + log),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        small, large = (column(Path(folder), scale) for scale in (1, 10))
    print(f"CPU time of gmonpull, and of QEMU where it runs, for firmware on {BOARD}.\n")
    rows = [(name, small[name], large[name]) for name in small]
    print_table(("Source and input", "As stated", "Ten times as much"), rows)


main()
