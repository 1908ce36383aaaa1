#!/usr/bin/env python3
"""Writes target/chips/chips.h and the table in docs/chips.md from target/chips/chips.txt."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Iterable

import keywords
from keywords import ROOT

HEADER = """\
/* Finds the chip and its timer. scripts/chips.py writes this from chips.txt, for preset.h alone. */
/* clang-format off */
"""
TABLE = "| Parts | Default timer | Others, where the part has them |\n|---|---|---|\n"


@dataclass
class Chip:
    name: str
    driver: str
    ram_kib: str
    parts: str
    macros: str


@dataclass
class Timer:
    name: str
    address: str
    irq: str
    vector: str
    clock: str
    freeze: str
    freeze_clock: str

    def facts(self) -> str:
        bits = (self.clock, self.freeze, self.freeze_clock)
        pairs = ("0, 0" if bit == "-" else bit.replace(".", ", ") for bit in bits)
        return ", ".join([self.address, self.irq, self.vector, *pairs])


@dataclass
class Block:
    chips: list[Chip] = field(default_factory=list)
    timers: list[Timer] = field(default_factory=list)


def read_table() -> list[Block]:
    blocks: list[Block] = []
    for line in (ROOT / "target" / "chips" / "chips.txt").read_text().splitlines():
        cells = [cell.strip() for cell in line.split("|")]
        if line.startswith(" "):
            blocks[-1].timers.append(Timer(*cells))
        elif line[:1].isupper():
            if not blocks or blocks[-1].timers:
                blocks.append(Block())
            blocks[-1].chips.append(Chip(*cells))
    return blocks


def expand(word: str) -> list[str]:
    braces = re.search(r"\{(.*?)\}", word)
    if not braces:
        return [word]
    words = (word.replace(braces[0], choice, 1) for choice in braces[1].split(","))
    return [expanded for each in words for expanded in expand(each)]


def macros_of(chip: Chip) -> list[str]:
    return [macro for word in chip.macros.split() for macro in expand(word)]


def if_any(directive: str, macros: Iterable[str]) -> str:
    line = f"#{directive} " + " || ".join(f"defined({macro})" for macro in macros)
    return " \\\n".join(textwrap.wrap(line, 96, subsequent_indent="    ")) + "\n"


def choose_chip(chips: list[Chip], timer_names: list[str]) -> str:
    """A vendor's macro stands for CHIP, unless the build names a chip or a timer of its own."""
    drivers = [row.macro for row in keywords.read_table() if row.name.startswith("TIMER ")]
    text = "\n" + if_any("if", drivers) + "#define BAREPROF_DRIVER_NAMED 1\n#endif\n"
    text += if_any("if", (f"BAREPROF_TIMER_{name}" for name in timer_names))
    text += "#define BAREPROF_TIMER_NAMED 1\n#endif\n\n"
    text += if_any("if", (f"BAREPROF_CHIP_{chip.name}" for chip in chips))
    text += "#elif defined(BAREPROF_DRIVER_NAMED) || defined(BAREPROF_OWN_TIMER)\n"
    for chip in chips:
        text += if_any("elif", macros_of(chip)) + f"#define BAREPROF_CHIP_{chip.name} 1\n"
        text += "#define BAREPROF_CHIP_BY_VENDOR 1\n"
    return text + "#endif\n"


def describe_block(block: Block) -> str:
    text = "\n" + if_any("if", (f"BAREPROF_CHIP_{chip.name}" for chip in block.chips))
    text += f"#define BAREPROF_PRESET_{block.chips[0].driver} 1\n"
    for number, chip in enumerate(block.chips):
        text += if_any("elif" if number else "if", [f"BAREPROF_CHIP_{chip.name}"])
        text += f"#define BAREPROF_PRESET_RAM_KIB {chip.ram_kib}\n"
    text += "#endif\n"
    for number, timer in enumerate(block.timers):
        text += "#elif " if number else "#if !defined(BAREPROF_TIMER_NAMED) || "
        text += f"defined(BAREPROF_TIMER_{timer.name})\n"
        text += f"#define BAREPROF_PRESET_TIMER {timer.facts()}\n"
    names = ", ".join(timer.name for timer in block.timers)
    return text + f'#else\n#error "On this chip, TIMER is one of {names}"\n#endif\n#endif\n'


def header(blocks: list[Block]) -> str:
    chips = [chip for block in blocks for chip in block.chips]
    timer_names = sorted({timer.name for block in blocks for timer in block.timers})
    text = HEADER + choose_chip(chips, timer_names) + "".join(map(describe_block, blocks))
    return text + "/* clang-format on */\n"


def page(blocks: list[Block]) -> str:
    table = TABLE
    for block in blocks:
        parts = ", ".join(f"`{part}`" for chip in block.chips for part in chip.parts.split())
        default, *others = (timer.name for timer in block.timers)
        table += f"| {parts} | {default} | {', '.join(others)} |\n"
    text = (ROOT / "docs" / "chips.md").read_text()
    return re.sub(re.escape(TABLE) + r"(\|.*\n)*", lambda _: table, text)


if __name__ == "__main__":
    table = read_table()
    keywords.publish(__doc__, {"target/chips/chips.h": header(table), "docs/chips.md": page(table)})
