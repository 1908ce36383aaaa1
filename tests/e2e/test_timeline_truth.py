"""The order and times of a timeline, against the plugin's in the same run of generated firmware."""

import itertools
import json
from collections import Counter
from statistics import median
from types import SimpleNamespace

import pytest
from support.marks import slow
from support.realtime import TARGETS, build, make_plan, run_bare
from support.realtime.firmware import qemu_arguments, read_run
from support.report import load
from support.tools import gmonpull, gmonreport
from support.truth import Truth, plugin_arguments

HANDLERS = ["tick_handler", "line0_handler", "line1_handler", "line2_handler"]
QUICK = [("m3", "preemptive", "plain"), ("rv32", "fibres", "tickless")]
WIDE = [
    slow((target, threading, sleep))
    for target, (threading, sleep) in zip(
        TARGETS,
        itertools.cycle([("preemptive", "hooks"), ("superloop", "plain"), ("fibres", "masked")]),
    )
]

# An event at its dearest, with a search for its slot or a SYNC. The Cortex-M0 needs the most.
EVENT_INSTRUCTIONS = 300


def busy_plan(**fixed):
    """The first seed whose work requests two lines."""
    levels = {"line0": 1, "line1": 2, "line2": 3, "tick": 2}
    fixed |= {"mode": "stacks", "rate": 1000, "control": "none", "levels": levels}
    plans = (make_plan(seed, samples=300, **fixed) for seed in itertools.count())
    return next(plan for plan in plans if {"line1", "line2", "thread1"} <= set(plan.work))


@pytest.fixture(scope="module", params=QUICK + WIDE, ids="-".join)
def run(request, tmp_path_factory):
    plan = busy_plan(**dict(zip(["target", "threading", "sleep"], request.param)))
    folder = tmp_path_factory.mktemp("timeline")
    elf = build(
        plan, folder, "TIMELINE" + " COUNTER_ADDRESS=0x40028018" * (plan.target_name == "m3")
    )
    extra = [*qemu_arguments(plan), *plugin_arguments(elf, folder, traced=HANDLERS)]
    done = gmonpull(elf, "--qemu", plan.target.board_name, "--", *extra, cwd=folder)
    (timeline,) = load(elf, folder / "gmon.out").timelines
    trace = json.loads(gmonreport(elf, "--format", "perfetto", cwd=folder).stdout)["traceEvents"]

    # The sampler's track is the one that the target does not count.
    names = {t.name for t in timeline.tracks if t.kind == "handler" and t.whole_run is not None}
    threads = {e["tid"]: e["args"]["name"] for e in trace if e["name"] == "thread_name"}
    lanes = {thread: name for thread, name in threads.items() if name in names}
    speed = plan.target.instructions_a_second
    starts = [
        (e["ts"] * speed / 1e6, lanes[e["tid"]])
        for e in trace
        if e["ph"] == "X" and e["tid"] in lanes
    ]
    return SimpleNamespace(
        plan=plan,
        folder=folder,
        speed=speed,
        tracks={track.name: track for track in timeline.tracks},
        gaps=timeline.gaps,
        starts=sorted(starts),
        truth=Truth(elf, folder),
        firmware=read_run(elf, plan.frames, done.stdout + done.stderr),
    )


def test_the_firmware_does_the_same_work(run):
    assert run.firmware.counters == run_bare(run.plan, run.folder).counters | {
        "empty_wake_ups": run.firmware.counters["empty_wake_ups"]
    }


def test_handlers_come_in_the_plugins_order(run):
    assert not run.gaps and len(run.starts) == len(run.truth.entries) > 50
    pairs = {(ours, true) for (_, ours), (true, _) in zip(run.starts, run.truth.entries)}
    assert len(pairs) == len(dict(pairs)) == len({true for _, true in pairs}) >= 3


def test_the_time_to_a_line_is_the_plugins(run):
    """Running code requests a line, so the core has not slept since the handler before."""
    events = list(zip(run.starts, run.truth.entries))
    errors = [
        (ours - ours_before) - (true - true_before)
        for ((ours_before, _), (_, true_before)), ((ours, _), (name, true)) in zip(
            events, events[1:]
        )
        if name != "tick_handler"
    ]
    assert len(errors) > 20
    errors = sorted(map(abs, errors))
    assert errors[len(errors) // 2] < 100 and errors[-len(errors) // 10] < EVENT_INSTRUCTIONS


def test_ticks_keep_to_their_period_across_sleeps(run):
    period = run.plan.tick_microseconds * run.speed / 1e6
    ticks = [
        time
        for (time, _), (name, _) in zip(run.starts, run.truth.entries)
        if name == "tick_handler"
    ]
    offsets = [(time - ticks[1] + period / 2) % period - period / 2 for time in ticks[1:]]
    # These timers lose a few ticks each time that their deadline is moved.
    lossy = run.plan.target.driver in ("CMSDK", "SYSTICK", "A9_PRIVATE", "CUSTOM")
    drift = (ticks[-1] - ticks[0]) * 0.003 * (lossy and run.plan.target_name != "m3")
    half = len(offsets) // 2
    assert abs(median(offsets[half:]) - median(offsets[:half])) < EVENT_INSTRUCTIONS + drift


def test_each_handler_and_task_has_the_core_for_its_own_instructions(run):
    jobs = Counter()
    for name, count in run.truth.instructions().items():
        jobs[name.split("_")[0]] += count
    names = {
        true.split("_")[0]: ours for (_, ours), (true, _) in zip(run.starts, run.truth.entries)
    }
    if run.plan.threading != "superloop":
        names |= {job: job for job in run.plan.work if job.startswith("thread")}
    for job in set(names) & set(run.plan.work):
        passes = run.firmware.counters[f"{job}.done"]
        events = len(run.starts) + passes
        rest = run.tracks[names[job]].on_core * run.speed - jobs[job]
        assert 0 < rest < events * 2 * EVENT_INSTRUCTIONS + 0.1 * jobs[job], job
