"""Reports of a million and of ten million events."""

import statistics
import tempfile
from pathlib import Path

from formats import time_page
from report import cpu_seconds
from support.made_up import Shapes
from support.markdown import print_table
from support.schedules import inversion
from support.tools import GMONREPORT

SIZES = (1_000_000, 10_000_000)
RUNS = 3
FORMATS = "timeline json html perfetto".split()
EVENTS_IN_PATTERN = 2772

CLICK = "document.querySelector('{}').click()"
ACTIONS = {
    "Zoom in": CLICK.format("#zoom-in"),
    "Pan": "document.querySelector('#lanes').onkeydown(new KeyboardEvent('', {key: 'ArrowRight'}))",
    "Profile half of the run": CLICK.format("#select-view"),
    "Go to the worst pass": CLICK.format("#worst"),
}


def time_report(elf, capture, name, output):
    command = [GMONREPORT, elf, capture, "--format", name, "-o", output]
    seconds = statistics.median(cpu_seconds(command) for _ in range(RUNS))
    return f"{seconds:.2f} s", f"{output.stat().st_size / 1e6:.2f} MB"


def time_formats(shapes, size, folder):
    line = inversion(shapes)
    line.events *= round(size / EVENTS_IN_PATTERN)
    capture = line.capture.write(folder / "profile")
    return [time_report(shapes.elf, capture, name, folder / f"{size}.{name}") for name in FORMATS]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shapes = Shapes(folder)
        small, large = (time_formats(shapes, size, folder) for size in SIZES)
        print(
            "CPU time of `gmonreport` on a made-up timeline of three tasks, two handlers, a\n"
            f"region, marks, values and samples; the median of {RUNS} runs.\n"
        )
        headings = [word for size in SIZES for word in (f"{size:,} events", "Output")]
        print_table(["Format", *headings], [(n, *a, *b) for n, a, b in zip(FORMATS, small, large)])
        print(f"The page of {SIZES[0]:,} events in headless Chromium: CPU time until drawn.\n")
        print_table(["Action", "Time"], time_page(folder / f"{SIZES[0]}.html", ACTIONS))


if __name__ == "__main__":
    main()
