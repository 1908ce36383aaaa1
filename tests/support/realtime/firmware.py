"""Builds a plan with Make, as a user with a start-up file of their own would, and runs it."""

import functools
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from support.firmware import CACHE, FIRMWARE, digest_of, locked, product_digest, run_firmware
from support.realtime.plan import JOBS, THREADS, Plan
from support.realtime.source import write_program
from support.report import Report, load
from support.tools import BUILD, gmonpull, run
from support.truth import Truth, plugin_arguments

KERNEL = FIRMWARE / "realtime"
ORIGIN = "rt_begin"

# Without gmonpull's plugin, QEMU 7.2 lets a core sleep past SysTick's deadline.
WAKER = ["-plugin", BUILD / "lib" / "bareprof" / "qemu-plugin.so"]
HANG_SECONDS = 40


@dataclass
class Run:
    """`counters` are what the firmware counted, and no profiler may change them. `stack_bytes` is
    the most that was written of each painted stack."""

    elf: Path
    frames: int
    counters: dict[str, int]
    stack_bytes: dict[str, int]
    worst_tick_latency: float  # in seconds
    truth: Truth | None = None

    @property
    def gmon(self) -> Path:
        return self.elf.with_name("gmon.out")

    @functools.cached_property
    def report(self) -> Report:
        return load(self.elf, self.gmon)


@functools.cache
def _kernel_digest() -> str:
    return digest_of(KERNEL.iterdir())


def _settings(plan: Plan, keywords: str | None) -> dict[str, str]:
    """Make's variables for the kernel and the runtime."""
    target, family = plan.target, plan.target.board.family
    cpu = f"{target.cpu} -DRT_{target.board_name.upper().replace('-', '_')}"
    parts = [family, f"{family}_switch"] + ["dispatch"] * (family != "cortex_m")
    if family == "cortex_m":
        cpu += f" -DRT_PROFILER_IRQ={target.irq}"
    if keywords is not None:
        cpu += f" {target.flags}"
        parts += ["timer"] * (target.driver == "CUSTOM")
    return {
        "CC": f"{target.board.tools}gcc",
        "CPU": cpu,
        "PARTS": " ".join(parts),
        "BAREPROF": "OFF" if keywords is None else f"{keywords} SEMIHOSTING {target.timer}",
    }


def build(plan: Plan, folder: Path, keywords: str | None, frames: int | None = None) -> Path:
    """Leaves program.c and app.elf in `folder`. `keywords` are Make's, or None for no profiler.
    The kernel and the runtime are compiled once for each target and set of keywords."""
    settings = _settings(plan, keywords)
    recipe = [settings, _kernel_digest(), product_digest() if keywords is not None else ""]
    key = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    workshop = CACHE / "realtime" / f"{plan.target_name}-{key}"
    workshop.mkdir(parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    elf, program = folder.resolve() / "app.elf", folder.resolve() / "program.c"
    program.write_text(write_program(plan, frames or plan.frames))

    settings |= {"ELF": str(elf), "PROGRAM": str(program), "PROGRAM_FLAGS": plan.optimisation}
    entry = "rt_reset" if plan.target.board.family == "cortex_m" else "rt_vectors"
    entry = "rt_entry" if plan.target.board.family == "riscv" else entry
    origins = f"--defsym=flash_origin={plan.target.flash},--defsym=ram_origin={plan.target.ram}"
    settings["LINK_FLAGS"] = f"-Wl,--entry={entry},{origins}"
    make = ["make", "-r", "-f", KERNEL / "Makefile", *(f"{k}={v}" for k, v in settings.items())]
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with locked(workshop / "lock"):
        run(*make, elf, cwd=workshop, env=dict(os.environ, PATH=path), timeout=900)
    return elf


def qemu_arguments(plan: Plan) -> list[str]:
    """What goes after gmonpull's `--`."""
    target = plan.target
    slower = ["-icount", f"shift={target.shift}"] * (target.shift != target.board.shift)
    return [*target.qemu, *slower]


def read_run(elf: Path, frames: int, console: str) -> Run:
    """From what the firmware printed as it ended."""
    said = {}
    for name, index, value in re.findall(r"rt (\w+) (\d) ([0-9a-f]{8})", console):
        said.setdefault(name, {})[int(index)] = int(value, 16)
    assert "clock_khz" in said, f"{elf} did not run to its end:\n{console[-2000:]}"
    counters = {
        f"{JOBS[job]}.{kind}": n for kind in ("done", "sum") for job, n in said[kind].items()
    }
    counters |= {name: said[name][0] for name in ("ticks", "overruns", "empty_wake_ups")}
    stacks = {"main": said["main_stack"][0]} | dict(zip([*THREADS, "idle"], said["stack"].values()))
    return Run(elf, frames, counters, stacks, said["worst_latency"][0] / said["clock_khz"][0] / 1e3)


def run_bare(plan: Plan, folder: Path, frames: int | None = None) -> Run:
    """The firmware with no profiler, counted by the plugin from ORIGIN on, in folder/bare."""
    elf = build(plan, folder / "bare", None, frames)
    plugin = plugin_arguments(elf, elf.parent, since=ORIGIN)
    done = run_firmware(plan.target.board_name, elf, *qemu_arguments(plan), *WAKER, *plugin)
    result = read_run(elf, frames or plan.frames, done.stdout + done.stderr)
    result.truth = Truth(elf, elf.parent)
    return result


def run_profiled(plan: Plan, folder: Path, keywords: str | None = None) -> Run:
    """The firmware in the plan's mode, or with other keywords, in folder/profiled."""
    elf = build(plan, folder / "profiled", plan.mode.keywords if keywords is None else keywords)
    options = ["--no-drain"] * (not plan.host) + ["--", *qemu_arguments(plan)]
    done = gmonpull(
        elf, "--qemu", plan.target.board_name, *options, cwd=elf.parent, timeout=HANG_SECONDS
    )
    return read_run(elf, plan.frames, done.stdout + done.stderr)
