"""Each kind of file, from the fixture's firmware."""

import shutil
import struct
import sys
from pathlib import Path

from support.symbols import Symbols
from support.tools import ROOT

FIXTURE = ROOT / "tests" / "fixtures" / "0.2.0"
MEMORY = 0xB002


def ram_of(dump):
    """The memory that a dump's packets hold, which has no checksums to stop a fuzzer."""
    symbols = Symbols(FIXTURE / "app.elf")
    start = symbols["bareprof_arcs"].address
    ram = bytearray(symbols["bss_end"].address - start)
    while dump:
        kind, words, address = struct.unpack_from("<HHI", dump)
        if kind == MEMORY:
            piece = dump[8 : 4 + 4 * words]
            ram[address - start : address - start + len(piece)] = piece
        dump = dump[8 + 4 * words :]
    return ram


for name in "console.log", "bareprof.dump", "gmon.out.capture":
    shutil.copy(FIXTURE / name, sys.argv[1])
Path(sys.argv[1], "ram").write_bytes(ram_of((FIXTURE / "bareprof.dump").read_bytes()))
