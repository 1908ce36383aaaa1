"""A table with a handler, a region, a label and a task, and records of every kind."""

import struct
import sys
from pathlib import Path

TABLE_WORDS, SLOTS = 128, 2
ENTER, EXIT, BEGIN, END, SWITCH, READY, WAIT, MARK, NOTICE, SAMPLED, GAP = range(16, 60, 4)
SYNC, SUBJECT, PIECE, LATE, DELAY, VALUE = 17, 18, 19, 21, 25, 45
SPELLED, SAMPLER = 127, 2


def event(kind, subject=0):
    return kind | subject << 6 | 9 << 13


def passes(key):
    return [key, 0, 0, 0, 3, 50, 40, 1]


table = [1, 1, SLOTS, 25, 0, 1, 900, 0, 2, 0] + passes(0xFFFFFFF0) + passes(0x400)
table += [0x500, 0, 0, 0x20000100, 0x600, 2] + passes(0) + passes(0x20000200)

ring = [event(EXIT), 100, SYNC, event(NOTICE), event(ENTER), event(READY, 1), event(EXIT)]
ring += [event(SWITCH, 1), event(BEGIN, 1), event(MARK), 7, event(VALUE), event(WAIT, 1)]
ring += [event(NOTICE, SAMPLER), 60, LATE, 0x101, 1, PIECE | 2 << 6 | 1 << 31, event(SAMPLED, 3)]
ring += [event(EXIT), 1 << 20, DELAY, event(END, 1), event(NOTICE, 7), GAP | 5 << 6, 1 << 22, SYNC]
ring += [0x700, 0, SUBJECT, event(BEGIN, SPELLED), event(SWITCH), event(READY, 1)]

words = table + [0] * (TABLE_WORDS - len(table)) + ring * 2
(Path(sys.argv[1]) / "ring").write_bytes(struct.pack(f"<{len(words)}I", *words))
