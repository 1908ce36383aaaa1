"""The time of reports by the Windows build under Wine, beside the native one."""

import statistics
import tempfile
from pathlib import Path

from report import cpu_seconds
from support import wine
from support.markdown import print_table
from support.synthetic import generate_program, write_profile
from support.tools import GMONREPORT, ROOT, run

SIZES = (2000, 20000)
RUNS = 3
FORMATS = "gprof samples html json".split()


def milliseconds(command) -> str:
    return f"{1000 * statistics.median(cpu_seconds(command) for _ in range(RUNS)):,.0f} ms"


def rows(folder: Path):
    yield "", "`--version`", milliseconds([GMONREPORT, "--version"]), milliseconds(
        wine.tool("gmonreport", "--version")
    )
    for size in SIZES:
        program = generate_program(size)
        gmon = write_profile(program, folder / "gmon.out", 1, recursion=0.01)
        for name in FORMATS:
            words = [program.elf, gmon, "--format", name]
            commands = [GMONREPORT, *words], wine.tool("gmonreport", *words)
            yield f"{size:,}", name, *map(milliseconds, commands)


def main() -> None:
    run(ROOT / "packaging" / "windows" / "build", timeout=1800)
    print(
        f"CPU time of `gmonreport` on generated firmware, as the median of {RUNS} runs. Under Wine "
        "it includes Wine's own start, which the first row shows.\n"
    )
    with tempfile.TemporaryDirectory() as folder, wine.running():
        print_table(["Functions", "Format", "Linux", "Wine"], rows(Path(folder)))


if __name__ == "__main__":
    main()
