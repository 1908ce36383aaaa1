"""A dump of format 1 with a small table of each kind, and the packets of a flushing firmware."""

import base64
import re
import struct
import sys
import tempfile
from pathlib import Path

from support.firmware import FIRMWARE, WAKER, run_firmware
from support.own import BOARD, RUNTIME, link_own
from support.symbols import Symbols

MAGIC, CONTROL = 0x66725062, 0x20000000
BEGIN, MEMORY, END, SAMPLE, CALL = range(0xB001, 0xB006)
ONE_EVENT, FIRST_TASK = 1 << 12, 448


def record(kind, *words):
    """The fuzzer fills in the checksum."""
    return struct.pack(f"<{len(words) + 2}I", kind | len(words) << 16, *words, 0)


tables = {
    0x20001000: [0x100, 5 * ONE_EVENT, 0x103, ONE_EVENT | 1 << 11 | FIRST_TASK] + [0] * 12,
    0: [],
    0x20002000: [1] * 8 + [2, 0, 1, 0] + [0x306, 0x205, 7, 1 << 31] + [0] * 4,
    0x20003000: [0x20004444, 0x61626364, 0, 0, 0, 0],
    0x20004000: [1000, 1000, 70, 0, 1, 0, 2, 0] + [9, 0, 3, 0, 90, 0, 20, 40] + [0] * 7 + [0x101],
}
places = [word for address, words in tables.items() for word in (address, 4 * len(words))]
control = [MAGIC, 1, CONTROL, 0, 0x101, 0, 0, 0, *places, 1_000_000, 1 << 30, 0, 0, 0, 1000]
memory = [(address, words) for address, words in {CONTROL: control, **tables}.items() if words]

records = [record(SAMPLE, 0x104, ONE_EVENT), record(CALL, 0x406, 0x205)]
records += [record(BEGIN, MAGIC, 1, CONTROL)]
records += [record(MEMORY, address, *words) for address, words in memory]
Path(sys.argv[1], "dump").write_bytes(b"".join(records) + record(END, len(memory)))


def flushed(keywords, folder):
    sources = [FIRMWARE / "flush" / "main.c", RUNTIME]
    built = Symbols(link_own(folder / "built.elf", keywords, sources))
    elf = built.patched(folder / "app.elf", rounds=6, flush_step=2, dump_step=5, reset_step=0)
    run_firmware(BOARD, elf, *WAKER, "-serial", "file:uart.log", cwd=folder)
    lines = re.findall(r"#bp:(.*)#", (folder / "uart.log").read_text())
    assert lines
    return b"".join(base64.b64decode(line + "==") for line in lines)


for name, keywords in ("samples", "CALLS"), ("stacks", "CALLS STACKS"):
    with tempfile.TemporaryDirectory() as folder:
        Path(sys.argv[1], name).write_bytes(flushed(keywords, Path(folder)))
