"""The time that each report format takes, and how fast the largest page opens and answers."""

import statistics
import tempfile
from pathlib import Path

from report import cpu_seconds, peak_mebibytes
from support.browser import start_browser
from support.markdown import print_table
from support.synthetic import generate_program, random_stacks, write_profile
from support.tools import GMONREPORT

SIZES = (2000, 20000)
RUNS = 3
FORMATS = (
    "samples tree html folded pprof callgrind dot csv json placement llvm-profile autofdo stack-use"
).split()

STACKS = (100_000, 1_000_000)
FORMATS_OF_STACKS = "samples tree html folded pprof json".split()

# Each ends when the browser has drawn the frame that follows.
PAINTED = "requestAnimationFrame(() => setTimeout(arguments[0]))"
TYPE = "const box = document.querySelector('{}'); box.value = '{}'; box.oninput({{target: box}})"
ACTIONS = {
    "Search the flame graph": TYPE.format("#search", "fn1"),
    "Zoom": "document.querySelectorAll('.frame')[1].click()",
    "Sort the table by name": "document.querySelector('#functions th button').click()",
    "Filter the table": TYPE.format("#filter", "fn1"),
    "Choose a function": "document.querySelectorAll('#functions a')[5].click()",
}


def time_formats(size, folder):
    program = generate_program(size, flags=["-ffunction-sections"])
    elf = program.elf
    new, old = (
        write_profile(program, folder / f"{seed}.out", seed, recursion=0.01) for seed in (1, 2)
    )
    jobs = {name: ["--format", name] for name in FORMATS} | {"diff": ["--diff", elf, old]}
    cells = {}
    for name, options in jobs.items():
        output = folder / f"report.{name}"
        times = [cpu_seconds([GMONREPORT, elf, new, *options, "-o", output]) for _ in range(RUNS)]
        cells[name] = f"{statistics.median(times):.2f} s", f"{output.stat().st_size / 1e6:.2f} MB"
    return cells


def time_stacks(count, folder):
    program = generate_program(SIZES[0])
    capture = random_stacks(program, count, depth=6).write(folder / "stacks.capture")
    cells = []
    for name in FORMATS_OF_STACKS:
        output = folder / f"stacks.{name}"
        command = [GMONREPORT, program.elf, capture, "--format", name, "-o", output]
        cost = f"{cpu_seconds(command):.2f} s, {peak_mebibytes(command):,.0f} MiB"
        cells.append((cost, f"{output.stat().st_size / 1e6:.2f} MB"))
    return cells


def time_page(page, actions):
    """The CPU time of the page's thread until each result is drawn."""

    def spent():
        metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    times = {name: [] for name in ("Open", *actions)}
    for _ in range(RUNS):
        with start_browser() as browser:
            browser.execute_cdp_cmd("Performance.enable", {})
            browser.get(page.as_uri())
            before = 0
            for name, action in ({"Open": ""} | actions).items():
                browser.execute_async_script(f"{action}; {PAINTED}")
                times[name].append(spent() - before)
                before += times[name][-1]
    return [(name, f"{1000 * statistics.median(each):.0f} ms") for name, each in times.items()]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = (time_formats(size, folder) for size in SIZES)
        print(
            "CPU time of `gmonreport` on generated firmware with DWARF, a sample in every bin,\n"
            f"five arcs a function and 1% recursive calls; the median of {RUNS} runs.\n"
        )
        headings = [word for size in SIZES for word in (f"{size:,} functions", "Output")]
        print_table(["Format", *headings], [(key, *small[key], *large[key]) for key in small])
        print(f"The page of {SIZES[-1]:,} functions in headless Chromium: CPU time until drawn.\n")
        print_table(["Action", "Time"], time_page(folder / "report.html", ACTIONS))

        small, large = (time_stacks(count, folder) for count in STACKS)
        [(_, opening)] = time_page(folder / "stacks.html", {})
        print(
            "CPU time and peak memory with distinct stacks. Each has 7 functions, drawn at random\n"
            f"from {SIZES[0]:,}, so that few share a frame. The larger page opens in {opening}.\n"
        )
        headings = [word for count in STACKS for word in (f"{count:,} stacks", "Output")]
        rows = [(name, *a, *b) for name, a, b in zip(FORMATS_OF_STACKS, small, large)]
        print_table(["Format", *headings], rows)


if __name__ == "__main__":
    main()
