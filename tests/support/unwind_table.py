"""A firmware's unwind table, read as docs/stacks.md describes it, and the compiler's own account of
the same frames."""

import bisect
import re
import struct
from collections import namedtuple

from support.tools import run

IN_REGISTER, FROM_POINTER, UNKNOWN, ROOT = 1, 2, 16, 32
Rule = namedtuple("Rule", "words flags link first_pointer second_pointer")

# `base` is "sp" or "pointer", and `return_at` counts bytes down from the top; 0 is a register.
Frame = namedtuple("Frame", "base size return_at")


class UnwindTable:
    def __init__(self, symbols):
        room = symbols["bareprof_unwind_table"]
        start = symbols.file_offset(room.address)
        table = symbols.content[start : start + room.size]
        self.size = room.size
        segments, rams = struct.unpack_from("<HH", table, 8)
        self.ram = list(struct.iter_unpack("<II", table[16 + 20 * segments :][: 8 * rams]))
        self.segments = segments
        self.keys, self.rules = [], []
        for base, _, pages, rows, rules in struct.iter_unpack(
            "<5I", table[16 : 16 + 20 * segments]
        ):
            ends = [end for (end,) in struct.iter_unpack("<H", table[pages:rows])]
            for index, (offset, rule) in enumerate(struct.iter_unpack("BB", table[rows:rules])):
                self.keys.append(base + 256 * bisect.bisect_right(ends, index) + offset)
                self.rules.append(Rule(*struct.unpack_from("<HHBBB", table, rules + 8 * rule)))

    def rule_at(self, key):
        return self.rules[bisect.bisect_right(self.keys, key) - 1]

    def is_root(self, key):
        return bool(self.rule_at(key).flags & ROOT)

    def frame_at(self, key):
        """None where the table knows no caller."""
        rule = self.rule_at(key)
        if rule.flags & (UNKNOWN | ROOT):
            return None
        base = "pointer" if rule.flags & FROM_POINTER else "sp"
        return Frame(base, 4 * rule.words, 0 if rule.flags & IN_REGISTER else 4 * rule.link)


def compiler_frames(elf, tools):
    """Sorted (start, end, Frame) from the debug information, as GNU readelf interprets it."""
    frames = []
    for entry in run(f"{tools}readelf", "--debug-dump=frames-interp", elf).stdout.split("\n\n"):
        extent = re.search(r"FDE .*pc=(\w+)\.\.(\w+)\n(.*)\n", entry)
        if extent is None or int(extent[1], 16) == 0:
            continue
        columns = extent[3].split()
        rows = [
            re.sub(r" \(\w+\)", "", line).split() for line in entry[extent.end() :].splitlines()
        ]
        ends = [row[0] for row in rows[1:]] + [extent[2]]
        for row, end in zip(rows, ends):
            register, _, size = row[1].partition("+")
            saved = dict(zip(columns, row)).get("ra", "u")
            base = "sp" if register in ("r13", "sp") else "pointer"
            frame = Frame(base, int(size or 0), int(saved[2:]) if saved.startswith("c-") else 0)
            frames.append((int(row[0], 16), int(end, 16), frame))
    return sorted(frames)


def instructions(elf, tools):
    """(address, size, whether it is a call, text) of each instruction, from GNU objdump."""
    listing = run(f"{tools}objdump", "--disassemble", elf).stdout
    for address, code, text in re.findall(r"(?m)^ *(\w+):\t([0-9a-f ]+)\t([a-z].*)$", listing):
        is_call = re.match(r"(blx?|jalr?)\t(?!t0,)", text) is not None
        yield int(address, 16), len(code.replace(" ", "")) // 2, is_call, text
