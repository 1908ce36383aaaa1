"""Shares of tasks and handlers, under a small preemptive scheduler."""

import pytest
from support.firmware import FIRMWARE, build_firmware
from support.report import load
from support.stacks import assert_true_stacks, pull_and_judge, rate_for, read_samples
from support.tools import gmonpull

KEYWORDS = "TASK_POINTER running_task TASK_HEADER scheduler.h TASK_NAME name"

# Of the 20,000 instructions in a tick, the two handlers spin for 2,000 and 1,000. Seven ticks make
# a turn, and the first task's tick goes to its successor halfway.
HANDLERS = {"SysTick_Handler": 0.10, "TIMER0_IRQHandler": 0.05}
TICKS = {"counter": 0.5, "successor": 0.5, "computer": 2, "logger": 4}
SHARES = HANDLERS | {task: 0.85 * ticks / 7 for task, ticks in TICKS.items()}


def scheduler(board, enable):
    flags = ["-O2", f"-I{FIRMWARE / 'stacks'}"]
    return build_firmware(board, "stacks/scheduler.c", f"{enable} {KEYWORDS}", flags)


def context_shares(report):
    total = sum(context.seconds for context in report.contexts.values())
    return {name: context.seconds / total for name, context in report.contexts.items()}


def assert_shares(report):
    shares = context_shares(report)
    assert {name: shares[name] for name in SHARES} == pytest.approx(SHARES, abs=0.035)
    assert report.contexts["counter"].id == report.contexts["successor"].id


def test_tasks_and_handlers_get_their_shares_without_stacks(tmp_path):
    elf = scheduler("mps2-an385", "")
    gmonpull(elf, "--qemu", "mps2-an385", "--rate", rate_for("mps2-an385", 3000), cwd=tmp_path)
    assert_shares(load(elf, tmp_path / "gmon.out"))


@pytest.mark.parametrize("board", ["mps2-an385", "mps2-an386"])
def test_stacks_run_through_nested_handlers_into_tasks(tmp_path, board):
    elf = scheduler(board, "STACKS")
    gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 8000), cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert_shares(report)
