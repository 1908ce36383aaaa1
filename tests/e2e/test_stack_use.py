"""--format stack-use and --stack-limit, against painted stacks and the compiler's own figures."""

import re

import pytest
from support.firmware import FIRMWARE, build_firmware
from support.images import M3
from support.realtime import build, make_plan
from support.realtime.firmware import qemu_arguments, read_run
from support.stack_use import stack_uses
from support.tools import gmonpull, gmonreport, run

BOARD = "mps2-an385"
MAIN = "<main>"


def painted_and_reported(folder, seed, **fixed):
    """Two sorted lists of stacks: the bytes that were written, and the report's Use."""
    plan = make_plan(seed, **fixed)
    elf = build(plan, folder, None, frames=4)
    done = gmonpull(elf, "--qemu", plan.target.board_name, "--", *qemu_arguments(plan), cwd=folder)
    painted = read_run(elf, 4, done.stdout + done.stderr).stack_bytes
    uses = stack_uses(elf, folder / "gmon.out")
    pairs = [(painted["main"], uses[MAIN])]
    if plan.threading != "superloop":
        threads = sorted(
            (use for name, use in uses.items() if name.startswith("thread_main")),
            key=lambda use: use.deepest,
        )
        used = sorted(painted[f"thread{i}"] for i in range(3))
        pairs += [(painted["idle"], uses["idle_main"]), *zip(used[-len(threads) :], threads)]
    return pairs
