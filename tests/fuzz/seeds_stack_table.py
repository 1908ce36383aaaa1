"""A table of the least size with two stacks in it, and a spilled stack."""

import struct
import sys
from pathlib import Path

TABLE_BYTES, CELLS_OFFSET, SPREAD_SHIFT = 512, 52, 12

# word, count, parent, spread
CELLS = [(0, 2, 0, 0), (0x201, 1, 1, 0), (0x100, 7, 2, 1), (0x300, 1, 1, 0), (0x102, 90, 4, 20)]

table = struct.pack("<HH", len(CELLS), len(CELLS)).ljust(CELLS_OFFSET, b"\0")
for word, count, parent, spread in CELLS:
    table += struct.pack("<III", word, count, parent | spread << SPREAD_SHIFT)
(Path(sys.argv[1]) / "table").write_bytes(table.ljust(TABLE_BYTES, b"\0"))
(Path(sys.argv[1]) / "record").write_bytes(struct.pack("<5I", 1, 0x100, 0x201, 0x300, 1 << 31))
