"""examples/inversion, with the endings of tests/firmware/timeline/output.c."""

import struct
from pathlib import Path

from support.firmware import build_firmware
from support.symbols import Symbols
from support.tools import ROOT

EXAMPLE = ROOT / "examples" / "inversion"
SOURCES = [EXAMPLE / "main.c", EXAMPLE / "kernel.c"]
KEYWORDS = "TIMELINE STACKS RATE 4000"
BOARD = "mps2-an385"
ENDINGS = ["flush", "flush_seldom", "dump", "fault", "go_on"]


def inversion(folder: Path, ending: str) -> Path:
    """With the ring that a user's own board has by default."""
    flags = ["-O2", f"-I{EXAMPLE}"]
    built = build_firmware(
        BOARD, [*SOURCES, "timeline/output.c"], f"{KEYWORDS} RING_BYTES 1024", flags
    )
    symbols = Symbols(built)
    content = bytearray(built.read_bytes())
    struct.pack_into(
        "<I", content, symbols.file_offset(symbols["ending"].address), ENDINGS.index(ending)
    )
    elf = folder / "inversion.elf"
    elf.write_bytes(content)
    return elf
