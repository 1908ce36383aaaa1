"""Builds a firmware again with what gmonreport advises, and finds out what that did."""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.accuracy import rate_for
from support.firmware import CACHE, KEEP_MAP, build_firmware, locked, run_firmware
from support.symbols import Symbols
from support.tools import gmonpull, gmonreport
from support.truth import PROFILER, Truth, plugin_arguments
from support.workloads import FLAGS, FOLDER, ROUND_INSTRUCTIONS

PLACED_INSTRUCTIONS = 30_000_000


def advice(elf: Path, gmon: Path, ending: str, *options) -> Path:
    """gmonreport's output, in a file that is named by its contents, so builds can be kept."""
    draft = gmon.with_name(f"advice{ending}")
    gmonreport(elf, gmon, *options, "-o", draft)
    kept = CACHE / "advice" / f"{hashlib.sha256(draft.read_bytes()).hexdigest()[:16]}{ending}"
    kept.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(draft, kept))


def build_placed(board: str, sources: list, script: Path | None = None, **how) -> Path:
    """With a link map, and the script's code in RAM."""
    before = f"set(BAREPROF_PLACEMENT [[{script or ''}]])"
    return build_firmware(board, sources, link_flags=[KEEP_MAP], before=before, **how)


@dataclass
class Counted:
    """One run, without the profiler's own instructions."""

    output: str
    executed: dict[int, int]
    symbols: Symbols

    @property
    def ram(self) -> range:
        """The code that runs from there."""
        bottom = self.symbols["board_stack_top"].address
        (code,) = (s for s in self.symbols.sections if s.is_code and s.address >= bottom)
        return range(code.address, code.address + code.size)

    def share(self, addresses: range) -> float:
        inside = sum(count for address, count in self.executed.items() if address in addresses)
        return inside / sum(self.executed.values())


def count_run(board: str, elf: Path, folder: Path) -> Counted:
    done = run_firmware(board, elf, *plugin_arguments(elf, folder, since="main"), cwd=folder)
    truth = Truth(elf, folder)
    ours = {start for start in truth.symbols.starts if PROFILER.match(truth.symbols.name_at(start))}
    executed = {at: n for at, n in truth.executed.items() if truth.symbols.start_of(at) not in ours}
    return Counted(done.stdout + done.stderr, executed, truth.symbols)


def claimed(script: Path) -> tuple[int, float]:
    """The bytes and the share that a script's heading states."""
    size, share = re.search(r"at most ([\d,]+) bytes, with ([\d.]+)%", script.read_text()).groups()
    return int(size.replace(",", "")), float(share) / 100


def _input_sections(link_map: Path) -> list[range]:
    text = link_map.read_text()
    if "Linker script and memory map" in text:
        rows = re.findall(r"\n \.text\S*\s+0x(\w+) +0x(\w+)", text.split("and memory map")[1])
    else:
        rows = re.findall(r"(?m)^ *(\w+) +\w+ +(\w+) +\w+ .*:\(\.text.*\)$", text)
    return [range(int(start, 16), int(start, 16) + int(size, 16)) for start, size in rows]


def best_share(counted: Counted, link_map: Path, budget: int) -> float:
    """The most that any choice of sections could hold, even if veneers took no room."""
    most = [0] * (budget // 2 + 1)
    for section in _input_sections(link_map):
        size, gain = len(section) // 2, sum(counted.executed.get(at, 0) for at in section[::2])
        if gain > 0 and size < len(most):
            most[size:] = map(
                max, most[size:], [before + gain for before in most[: len(most) - size]]
            )
    return most[-1] / sum(counted.executed.values())


def workload_sources(name: str, driver: str | None = None) -> list[Path]:
    library = FOLDER.glob(f"{name}_library.c")
    return [FOLDER / f"{driver or name}_driver.c", FOLDER / "main.c", *library]


def workload_flags() -> list[str]:
    """With the system's headers in reach, clang would take the host's <limits.h>."""
    folder = CACHE / "xxhash"
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / "lock"):
        if not (folder / "xxhash.h").exists():
            (folder / "xxhash.h").symlink_to("/usr/include/xxhash.h")
    return [flag.replace("-idirafter/usr/include", f"-isystem{folder}") for flag in FLAGS]


def lengthened(name: str, elf: Path, copy: Path, instructions: int, first_round: int = 0) -> Path:
    rounds = max(1, round(instructions / ROUND_INSTRUCTIONS[name]))
    return Symbols(elf).patched(copy, workload_rounds=rounds, workload_first_round=first_round)


@dataclass
class Placed:
    budget: int
    best: float
    claimed_bytes: int
    claimed_share: float
    ram_bytes: int
    ram_share: float


def place_workload(name: str, board: str, compiler: str, budgets: list[int], folder: Path):
    """Places by some 10,000 samples, links again for each budget, and counts what runs where."""
    sources, how = workload_sources(name), {"flags": workload_flags(), "compiler": compiler}
    built = build_placed(board, sources, **how)
    elf = lengthened(name, built, folder / "plain.elf", PLACED_INSTRUCTIONS)
    gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 3000), cwd=folder)
    plain = count_run(board, elf, folder)
    for budget in budgets:
        link_map = built.with_suffix(".map")
        script = advice(elf, folder / "gmon.out", ".ld", "--bytes", budget, "--link-map", link_map)
        placed = build_placed(board, sources, script, **how)
        counted = count_run(
            board, lengthened(name, placed, folder / "placed.elf", PLACED_INSTRUCTIONS), folder
        )
        assert counted.output == plain.output
        best = best_share(plain, link_map, budget)
        yield Placed(budget, best, *claimed(script), len(counted.ram), counted.share(counted.ram))
