"""Console logs from real firmware."""

import sys
import tempfile
from pathlib import Path

from support.endings import console_log

with tempfile.TemporaryDirectory() as folder:
    log = console_log(Path(folder), amount=2)
seeds = {
    "plain": log,
    "twice": log + log[:200],
    "coloured": log.replace(b"\n", b"\x1b[0m\r\n[0.1] \x1b[32m"),
    "utf16": log.decode().encode("utf-16"),
}
for name, content in seeds.items():
    Path(sys.argv[1], name).write_bytes(content)
