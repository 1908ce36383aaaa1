"""Command lines with every option."""

import sys
from pathlib import Path

SEEDS = [
    "app.elf --qemu microbit --exact --cpu Cortex-M0+ --region f --also boot.elf -- -smp 2",
    "--openocd app.elf --duration 1.5min --rate=10kHz --live --no-drain -o run.out",
    "--openocd-config a.cfg b.cfg app.elf --flash --stacks",
    "app.elf --serial COM5:9600 --gdb localhost:2331 --file -",
]

for index, text in enumerate(SEEDS):
    (Path(sys.argv[1]) / f"words{index}").write_text(text.replace(" ", "\n"))
