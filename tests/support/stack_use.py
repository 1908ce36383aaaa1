"""Reads `gmonreport --format stack-use`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from support.tools import gmonreport


@dataclass
class Use:
    """In bytes. A figure that the report lacks is None."""

    deepest: int | None
    exact: bool
    worst: int | None
    bounded: bool
    details: dict[str, str] = field(default_factory=dict)  # "Deepest", "Worst case", "No bound"


def stack_uses(elf: Path, gmon: Path, *options: str) -> dict[str, Use]:
    """By the name of the stack or handler."""

    def number(text: str) -> int | None:
        return None if text == "-" else int(text.replace(",", "").rstrip("+"))

    text = gmonreport(elf, gmon, "--format", "stack-use", *options).stdout
    uses = {
        name: Use(number(deepest), "+" not in deepest, number(worst), "+" not in worst)
        for deepest, worst, name in re.findall(r"(?m)^ *([-\d,+]+) +([-\d,+]+) +(.+)$", text)
    }
    for name, body in re.findall(r"(?m)^(\S.*)\n((?:  [A-Z].*\n(?:   .*\n)*)+)", text):
        uses[name].details = dict(re.findall(r"(?m)^  (\w+(?: \w+)?)  +(.*(?:\n   .*)*)", body))
    return uses
