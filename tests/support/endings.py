"""One firmware that ends in any of the ways that gmonpull must cope with."""

import functools
import re
import subprocess

from support.firmware import FIRMWARE, build_firmware, describe_board, run_firmware
from support.processes import read_until, started
from support.symbols import Symbols

BOARD = "mps2-an385"
SOURCE = FIRMWARE / "pull" / "endings.c"
ENDINGS = re.findall(r"\w+", re.search(r"enum ending {(.*?)}", SOURCE.read_text(), re.S)[1])
ROUNDS = 200
RAM = 0x20000000


@functools.cache
def symbols(drained=False):
    enable = "CALLS RATE 10000 HISTOGRAM_BYTES 512 ARC_SLOTS 64"
    return Symbols(build_firmware(BOARD, SOURCE, enable, ["-O2"] + ["-DDRAINED"] * drained))


def firmware(folder, ending="EXIT", amount=ROUNDS, name="app.elf", drained=False):
    return symbols(drained).patched(folder / name, ending=ENDINGS.index(ending), amount=amount)


def calls(report):
    return [report.calls(name) for name in ("one_round", "heavy", "light")]


def calls_of(rounds=ROUNDS):
    return [rounds, rounds, 2 * rounds]


def console_log(folder, amount=ROUNDS):
    """What the UART shows of a run with a dump. app.elf and bareprof.dump stay in the folder."""
    run_firmware(BOARD, firmware(folder, "DUMP", amount), "-serial", "file:uart.log", cwd=folder)
    return (folder / "uart.log").read_bytes()


def ram_image(folder, amount=ROUNDS):
    """All RAM that is in use once the firmware has stopped profiling, as a debugger saves it."""
    elf = firmware(folder, "STOP", amount, name="stopped.elf")
    size = symbols()["board_heap_start"].address - RAM
    command = [*describe_board(BOARD).qemu, "-semihosting", "-monitor", "stdio", "-kernel", elf]
    with started(*command, "-serial", "null", stdin=subprocess.PIPE, cwd=folder) as qemu:
        read_until(qemu.stdout, b"stopped\n")
        qemu.communicate(f"memsave {RAM} {size} ram.bin\nquit\n".encode(), timeout=60)
    return (folder / "ram.bin").read_bytes()
