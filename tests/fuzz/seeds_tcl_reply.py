"""Replies of the kinds that OpenOCD sends, a file name and addresses."""

import sys
from pathlib import Path

TEXTS = [
    "0 0x66725062 0x1 0x0 0xffffffff",
    "0 running",
    "-4 ",
    "1 0x1 0x2\nread_memory: failed to read memory",
    "1 Info : probing\nError: no device found\nError: init failed\n",
    'a {b} [c] $d "e".elf',
    "[::1]:6666",
    "localhost:3333",
]

for number, text in enumerate(TEXTS):
    (Path(sys.argv[1]) / f"text-{number}").write_text(text)
