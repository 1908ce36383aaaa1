"""Writes gmon.out files as other tools do, independently of our own writer."""

import struct
from dataclasses import dataclass


@dataclass
class Histogram:
    low: int
    high: int
    bins: list
    rate: int = 100
    dimension: tuple = (b"seconds", b"s")


def _codes(bits, big_endian):
    return ">" if big_endian else "<", {32: "I", 64: "Q"}[bits]


def _bins(order, histogram):
    return struct.pack(f"{order}{len(histogram.bins)}H", *histogram.bins)


def gnu_file(histograms=(), arcs=(), blocks=(), bits=32, big_endian=False):
    """Arcs are (from, to, count), and blocks are (address, count)."""
    order, word = _codes(bits, big_endian)
    parts = [struct.pack(f"{order}4sI12x", b"gmon", 1)]
    for h in histograms:
        header = (0, h.low, h.high, len(h.bins), h.rate, *h.dimension)
        parts += [struct.pack(f"{order}B2{word}II15sc", *header), _bins(order, h)]
    parts += [struct.pack(f"{order}B2{word}I", 1, *arc) for arc in arcs]
    if blocks:
        parts.append(struct.pack(f"{order}BI", 2, len(blocks)))
        parts += [struct.pack(f"{order}2{word}", *block) for block in blocks]
    return b"".join(parts)


def bsd_file(histogram, arcs=(), version_44=True, bits=32, big_endian=False):
    """The layout of 4.4BSD, or the older one, which has no rate."""
    order, word = _codes(bits, big_endian)
    tail = struct.pack(f"{order}II12x", 0x51879, histogram.rate) if version_44 else b""
    if bits == 64 and not version_44:
        tail = bytes(4)
    size = bits // 4 + 4 + len(tail) + 2 * len(histogram.bins)
    header = struct.pack(f"{order}2{word}I", histogram.low, histogram.high, size) + tail
    records = (struct.pack(f"{order}3{word}", *arc) for arc in arcs)
    return header + _bins(order, histogram) + b"".join(records)
