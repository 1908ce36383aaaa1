"""The timeline of an exact profile."""

import itertools
import json

import pytest

from support.exact import count
from support.realtime import TARGETS, build, make_plan
from support.realtime.firmware import qemu_arguments
from support.report import load
from support.tools import gmonpull, gmonreport
from support.vendor import MACHINE, firmware

INSTRUCTION = 0.032  # microseconds
OVER_BUDGET = 3


def slices(elf, *options):
    """{name: [(start, end)]} in microseconds, as Trace Event JSON gives them."""
    trace = gmonreport(elf, elf.with_name("gmon.out"), "--format=perfetto", *options).stdout
    events = json.loads(trace)["traceEvents"]
    lanes = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    found = {}
    for event in events:
        if event["ph"] == "X" and lanes[event["tid"]] not in ("Samples", "On the core"):
            found.setdefault(event["name"], []).append((event["ts"], event["ts"] + event["dur"]))
    return found


def test_periods_masks_and_a_budget_are_those_of_the_source(tmp_path):
    elf = firmware(tmp_path / "app.elf")
    gmonpull(elf, "--qemu", MACHINE, "--duration=64.5ms", cwd=tmp_path)
    found = slices(elf, "--region=filter")
    starts = [start for start, _ in found["SysTick_Handler"]]
    assert starts == pytest.approx([1000 * (tick + 1) for tick in range(64)], abs=1.5)
    assert len(found["filter"]) == 64 and "control" not in found

    masked = [round((end - start) / INSTRUCTION) for start, end in found["masked"]]
    assert masked == [masked[0] + 2 * 99 * (tick % 16 == 0) for tick in range(1, 65)]
    assert 5 < masked[0] < 15

    done = gmonreport(elf, "--budget=control=68us", cwd=tmp_path, status=OVER_BUDGET)
    assert "control: 4 of 64 passes over 68.0 us" in done.stderr
    assert "control > log_state (vendor.c:" in done.stdout
    gmonreport(elf, "--budget=control=72us", cwd=tmp_path)
    assert "inlined" in gmonreport(elf, "--region=nobody", cwd=tmp_path, status=1).stderr


def test_a_function_that_is_called_too_often_still_has_its_longest_call(tmp_path):
    elf = firmware(tmp_path / "app.elf", "STATES")
    pull = [elf, "--qemu", MACHINE, "--duration=15ms"]
    calls = count(elf, MACHINE, tmp_path, "--duration=15ms").arcs()["state_on", "state_off"]
    assert len(slices(elf, "--region=state_off")["state_off"]) < calls / 10
    gmonreport(elf, "--budget=state_off=10us", cwd=tmp_path)
    gmonreport(elf, "--budget=state_off=100ns", cwd=tmp_path, status=OVER_BUDGET)

    gmonpull(*pull, "--region=state_off", cwd=tmp_path)
    assert len(slices(elf, "--region=state_off")["state_off"]) == pytest.approx(calls, abs=1)
    assert "no function 'nobody'" in gmonpull(*pull, "--region=nobody", status=1).stderr


def held_off(function, kinds, inside=False):
    """(name, whether it runs with interrupts held off), for a function and all that it calls."""
    yield function.name, inside
    for step in function.steps:
        if step.callee is not None and step.callee.job == function.job:
            yield from held_off(step.callee, kinds, inside or step.kind in kinds)


def plan_with_masks(target):
    """The first whose threads use each way to mask, and whether each of their functions is masked.
    Only on Cortex-M is a priority mask a register of the core's."""
    kinds = {"masked", "raised"} if target == "m3" else {"masked"}
    for seed in itertools.count():
        plan = make_plan(seed, target=target, threading="preemptive", tick_microseconds=1000)
        threads = [work for job, work in plan.work.items() if job.startswith("thread")]
        if kinds <= {step.kind for work in threads for step in work.steps}:
            return plan, dict(pair for work in threads for pair in held_off(work, kinds))


@pytest.mark.parametrize("target", ["m3", "m0", "rv32", "a15", "a9"])
def test_every_masked_stretch_and_no_other(target, qemu_env, tmp_path):
    """The firmware unmasks by writing back a saved register, so no instruction alone tells."""
    plan, expected = plan_with_masks(target)
    elf = build(plan, tmp_path, None, frames=2)
    gmonpull(
        elf,
        "--qemu",
        TARGETS[target].board_name,
        "--",
        *qemu_arguments(plan),
        cwd=tmp_path,
        env=qemu_env,
    )
    found = slices(elf, *(f"--region={name}" for name in expected))
    assert set(expected.values()) == {True, False}
    for name, is_masked in expected.items():
        for start, _ in found[name]:
            assert any(first <= start < last for first, last in found["masked"]) == is_masked, name


@pytest.mark.parametrize("target", ["m3", "rv32", "a15"])
def test_a_sleep_that_the_runtime_holds_is_the_firmwares(target, tmp_path):
    """Only the idle task has a wfi. The same firmware with no runtime says what handlers take."""
    plan = make_plan(
        0, target=target, threading="preemptive", sleep="plain", tick_microseconds=5000
    )

    def counted(folder, keywords):
        elf = build(plan, folder, keywords, frames=2)
        qemu = ["--qemu", plan.target.board_name, "--exact", "--", *qemu_arguments(plan)]
        gmonpull(elf, *qemu, cwd=folder)
        return load(elf, folder / "gmon.out")

    def in_handlers(report):
        return sum(track.on_core for track in report.timelines[0].tracks if track.kind == "handler")

    bare, linked = counted(tmp_path / "bare", None), counted(tmp_path / "linked", "RATE=1000")
    assert [name for name, each in linked.contexts.items() if each.idle_seconds] == ["idle_main"]
    assert in_handlers(bare) < in_handlers(linked)
    assert in_handlers(linked) < in_handlers(bare) + 1.1 * linked.summary.overhead_seconds
