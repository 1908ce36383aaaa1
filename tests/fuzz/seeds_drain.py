"""A whole pull of two samples and an arc, by the layout of `struct chip` in fuzz_drain.c."""

import struct
import sys
from pathlib import Path

from support.rounds import CONTROL_FIELDS, TIMER_OFFSET

RING, ARC_SLOTS, CONTROL = 0, 64 + 64 + 12, 64 + 64 + 12 + 64 + 24
VISIT, FINISH, REFRESH, HALT = 0xFFFFFFFF, 1, 2, 4
SAMPLE = 1


def field(name):
    return CONTROL + TIMER_OFFSET // 4 + CONTROL_FIELDS.index(name)


steps = [(VISIT, 0)] * 3
for count in 1, 2:
    steps += [(RING + 2 * count - 2, 0x100), (RING + 2 * count - 1, SAMPLE)]
    steps += [(field("head"), 2 * count), (field("events"), count)]
    steps += [(ARC_SLOTS, 0x306), (ARC_SLOTS + 1, 0x205), (ARC_SLOTS + 2, count)]
    steps += [(VISIT, REFRESH | HALT | 0x100 << 4)]
steps += [(VISIT, FINISH)] * 4
Path(sys.argv[1], "pull").write_bytes(b"".join(struct.pack("<II", *step) for step in steps))
