#!/usr/bin/env python3
"""Writes target/keywords.h and docs/keywords.md from the table in target/keywords.txt."""

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]

HEADER = """\
/* The keywords' defaults and limits. scripts/keywords.py writes this from keywords.txt. */
#ifndef BAREPROF_KEYWORDS_H
#define BAREPROF_KEYWORDS_H
/* clang-format off */
"""

PAGE = """\
<!-- scripts/keywords.py writes this page from target/keywords.txt. -->
# Keywords

With no keyword, bareprof takes PC samples and adds only `-g` to your flags. Keywords combine. A bad
value stops the build, and so does an unknown keyword in CMake and Make. A bundled board brings its
timer, and [table sizes](boards.md#memory) that suit its RAM.

| Build | How keywords are written |
|---|---|
| CMake | `bareprof_enable(app.elf CALLS RATE 2000 TIMER SYSTICK TIMER_HZ 64000000)` |
| Make | `BAREPROF = CALLS RATE=2000 TIMER=SYSTICK TIMER_HZ=64000000`. \
A list has commas: `CALLS_EXCLUDE_FILES=drivers/,boot.c` |
| An IDE | Define `BAREPROF_CALLS`, `BAREPROF_RATE=2000`, `BAREPROF_TIMER_SYSTICK` and \
`BAREPROF_TIMER_HZ=64000000` |
"""


@dataclass
class Keyword:
    section: str
    name: str
    default: str
    takes: str
    meaning: str

    @property
    def macro(self) -> str:
        return "BAREPROF_" + self.name.replace(" ", "_")


def read_table() -> Iterator[Keyword]:
    section = ""
    for line in (ROOT / "target" / "keywords.txt").read_text().splitlines():
        if line.startswith("## "):
            section = line[3:]
        elif line[:1].isupper():
            yield Keyword(section, *(cell.strip() for cell in line.split("|")))


def checks(keyword: Keyword) -> Iterator[tuple[str, str]]:
    """Each way in which the keyword can be wrong, as a condition and a message."""
    macro = keyword.macro
    faults = []
    for clause in keyword.takes.split(", "):
        if limits := re.fullmatch(r"(\d+) to (\d+)", clause):
            faults += [f"({macro}) < {limits[1]}", f"({macro}) > {limits[2]}"]
        elif unit := re.fullmatch(r"a multiple of (\d+)", clause):
            faults += [f"({macro}) % {unit[1]} != 0"]
        elif clause == "a power of two":
            faults += [f"(({macro}) & (({macro}) - 1)) != 0"]
        elif clause.startswith("needs "):
            needs = [f"BAREPROF_{name}" for name in clause.split()[1:]]
            given = " && ".join(f"defined({need})" for need in needs)
            yield f"defined({macro}) && !({given})", f"{macro} needs {', '.join(needs)}"
    if faults:
        yield f"defined({macro}) && ({' || '.join(faults)})", f"{macro} must be {keyword.takes}"


def header(table: list[Keyword]) -> str:
    text = HEADER
    for keyword in table:
        if keyword.default:
            macro = keyword.macro
            text += f"\n#ifndef {macro}\n#define {macro} {keyword.default}\n#endif\n"
        for condition, message in checks(keyword):
            text += f'#if {condition}\n#error "{message}"\n#endif\n'
    return text + "\n/* clang-format on */\n#endif\n"


def page(table: list[Keyword]) -> str:
    text, section = PAGE, ""
    for keyword in table:
        if keyword.section != section:
            section = keyword.section
            text += (
                f"\n## {section}\n\n| Keyword | Default | Takes | Meaning |\n|---|---|---|---|\n"
            )
        takes = re.sub(r"^switch(, )?", "", keyword.takes)
        takes = re.sub(r"[A-Z][A-Z_]+", r"`\g<0>`", takes)
        text += f"| `{keyword.name}` | {keyword.default} | {takes} | {keyword.meaning} |\n"
    return text


def publish(description: str, files: dict[str, str]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one is stale")
    check_only = parser.parse_args().check
    for name, text in files.items():
        if not check_only:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            sys.exit(f"{name} does not match its table. Run {sys.argv[0]}.")


if __name__ == "__main__":
    rows = list(read_table())
    publish(__doc__, {"target/keywords.h": header(rows), "docs/keywords.md": page(rows)})
