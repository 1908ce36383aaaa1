"""Builds a workload with a profile of itself, and measures it on input that it has not seen."""

from dataclasses import dataclass
from pathlib import Path

from support.faster import advice, lengthened, workload_flags, workload_sources
from support.firmware import build_firmware
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull

BOARD = "mps2-an385"
TRAINING_INSTRUCTIONS = {"exact": 10_000_000, "sampled": 150_000_000}
SAMPLE_RATE = 10_000
MEASURED_INSTRUCTIONS = 20_000_000
MEASURED_FIRST_ROUND = 1000


@dataclass(frozen=True)
class Compiler:
    name: str
    flags: tuple[str, ...]  # of every build
    ending: str
    use: str


COMPILERS = {
    "clang": Compiler(
        "clang", ("-fdebug-info-for-profiling",), ".llvmprof", "-fprofile-sample-use"
    ),
    "gcc": Compiler("gcc", (), ".afdo", "-fauto-profile"),
}


@dataclass(frozen=True)
class Measure:
    output: str
    cycles: int
    code_bytes: int


@dataclass(frozen=True)
class Experiment:
    workload: str
    compiler: Compiler
    level: str
    folder: Path
    measured_driver: str | None = None  # by default, the same one with other data

    def _build(self, driver: str | None, flags: list[str], enable: str | None = None) -> Path:
        flags = [*workload_flags(), self.level, *self.compiler.flags, *flags]
        sources = workload_sources(self.workload, driver)
        return build_firmware(BOARD, sources, enable, flags, self.compiler.name)

    def train(self, kind: str) -> str:
        """The compiler's option for a profile that is "exact" or "sampled"."""
        elf = self.folder / "trained.elf"
        enable, options = (None, []) if kind == "exact" else ("", ["--rate", SAMPLE_RATE])
        lengthened(self.workload, self._build(None, [], enable), elf, TRAINING_INSTRUCTIONS[kind])
        gmonpull(elf, "--qemu", BOARD, *options, cwd=self.folder)
        return f"{self.compiler.use}={advice(elf, self.folder / 'gmon.out', self.compiler.ending)}"

    def measure(self, *flags: str) -> Measure:
        built = self._build(self.measured_driver, list(flags))
        elf = self.folder / "measured.elf"
        lengthened(self.workload, built, elf, MEASURED_INSTRUCTIONS, MEASURED_FIRST_ROUND)
        output = gmonpull(elf, "--qemu", BOARD, cwd=self.folder).stdout
        functions = load(elf, self.folder / "gmon.out").functions.values()
        cycles = sum(function.cycles or 0 for function in functions)
        return Measure(output, cycles, Symbols(elf).code_bytes())
