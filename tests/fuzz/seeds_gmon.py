"""One small gmon.out of each layout, word size and byte order."""

import itertools
import sys
from pathlib import Path

from support.gmon import Histogram, bsd_file, gnu_file

folder = Path(sys.argv[1])
histogram = Histogram(0x100, 0x120, [1, 0, 65535, 7])
arcs = [(0x104, 0x112, 3), (0x118, 0x112, 2**32 - 1)]
for bits, big_endian in itertools.product((32, 64), (False, True)):
    shape = {"bits": bits, "big_endian": big_endian}
    files = {
        "gnu": gnu_file([histogram, histogram], arcs, [(0x108, 5)], **shape),
        "bsd44": bsd_file(histogram, arcs, True, **shape),
        "bsd": bsd_file(histogram, arcs, False, **shape),
    }
    for name, data in files.items():
        (folder / f"{name}-{bits}-{big_endian:d}").write_bytes(data)
