"""Programs on a user's own start-up code and Makefile, with the runtime's defaults."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from support.firmware import CACHE, FIRMWARE, describe_board, locked, product_digest
from support.firmware import run_firmware
from support.report import Report, load
from support.tools import BUILD, ROOT, gmonpull, run

BOARD = "mps2-an385"
FOLDER = FIRMWARE / "own"
SCRIPT = ROOT / "examples" / "makefile" / "app.ld"
RUNTIME = "$(BAREPROF_OBJECTS)"
TIMER = "SEMIHOSTING TIMER=CMSDK TIMER_BASE=0x40001000 TIMER_IRQ=9 TIMER_HZ=25000000"
INSTRUCTION = 2 ** describe_board(BOARD).shift / 1e9  # in seconds
TICK = 1 / 25e6


@dataclass
class OwnRun:
    elf: Path
    gmon: Path
    report: Report
    said: dict[str, int]


def link_own(elf: Path, keywords: str, inputs: Iterable[object], script: Path = SCRIPT) -> Path:
    """`keywords` are Make's. `inputs` are flags, sources and RUNTIME, in the order of the link.
    The runtime is compiled once."""
    key = hashlib.sha256(repr([keywords, product_digest()]).encode()).hexdigest()[:16]
    workshop = CACHE / "own" / key
    workshop.mkdir(parents=True, exist_ok=True)
    elf.unlink(missing_ok=True)
    settings = [f"BAREPROF={keywords} {TIMER}", f"ELF={elf}", f"SCRIPT={script}"]
    make = ["make", "-r", "-f", FOLDER / "Makefile", f"INPUTS={' '.join(map(str, inputs))}"]
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with locked(workshop / "lock"):
        run(*make, *settings, elf, cwd=workshop, env=dict(os.environ, PATH=path), timeout=900)
    return elf


def build_own(folder: Path, source: str, keywords: str, flags: Iterable[str] = ()) -> Path:
    """`source` is below tests/firmware, and runs on the start-up code in FOLDER."""
    inputs = [*flags, FIRMWARE / source, RUNTIME, FOLDER / "startup.c"]
    return link_own(folder / "app.elf", keywords, inputs)


def _said(console: str) -> dict[str, int]:
    said = re.findall(r"(\w+)=([0-9a-f]{8})$", console, re.MULTILINE)
    return {name: int(value, 16) for name, value in said}


def run_own(
    folder: Path, source: str, keywords: str, flags: Iterable[str] = (), pull: Iterable[str] = ()
) -> OwnRun:
    elf = build_own(folder, source, keywords, flags)
    done = gmonpull(elf, "--qemu", BOARD, *pull, cwd=folder)
    gmon = folder / "gmon.out"
    return OwnRun(elf, gmon, load(elf, gmon), _said(done.stdout + done.stderr))


def longest_wait(folder: Path, keywords: str) -> float:
    """The most instructions for which the profiler held an urgent interrupt off."""
    done = run_firmware(BOARD, build_own(folder, "timing/latency.c", keywords), cwd=folder)
    return _said(done.stdout + done.stderr)["worst_ticks"] * TICK / INSTRUCTION
