"""Generated real-time firmware. `tests/realtime SEED` repeats a seed, and keeps its files."""

import pytest

from support.marks import slow
from support.realtime import MODES, TARGETS, make_plan, run_bare
from support.realtime.plan import SPIN_INSTRUCTIONS, TRUTH_FRAMES
from support.realtime.survey import survey
from support.realtime.verdict import judge

QUICK_TARGETS = 5


@pytest.mark.parametrize(
    "seed",
    [seed if seed < QUICK_TARGETS else slow(seed) for seed in range(len(TARGETS))],
)
def test_the_firmware_does_what_its_plan_says(seed, tmp_path):
    plan = make_plan(seed)
    bare = run_bare(plan, tmp_path, TRUTH_FRAMES)

    assert bare.counters["ticks"] == TRUTH_FRAMES * plan.frame_ticks
    assert bare.counters["overruns"] == bare.counters["empty_wake_ups"] == 0
    for job, work in plan.work.items():
        assert bare.counters[f"{job}.done"] == TRUTH_FRAMES * work.runs
    counted = bare.truth.instructions()
    for function in plan.functions:
        turns = sum(step.count for step in function.steps if step.kind == "spin")
        besides = counted[function.name] / TRUTH_FRAMES / function.runs - turns * SPIN_INSTRUCTIONS
        assert 0 < besides < 200, function.name


# The first five seeds have each family and each mode. In 7 and 42, now and then an event is served
# sooner than all others, and in 42 a handler stops the profile in the middle of a sample. In 82,
# long handlers preempt most samples, and a short task runs next. In the others,
# handlers that keep the timer out end a masked sleep, on cores that do not show it.
SLOW_SEEDS = [slow(seed) for seed in (40, 42, 75, 82)]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 7, 235, *SLOW_SEEDS])
def test_a_profile_agrees_with_the_firmware_that_has_no_profiler(seed, tmp_path):
    plan = make_plan(seed, samples=6000 if seed >= QUICK_TARGETS else 3000)
    verdict = judge(plan, tmp_path)
    assert not verdict.faults, plan
    assert verdict.shares


@pytest.mark.slow
@pytest.mark.parametrize("control", ["none", "pause"])
def test_sleeps_stay_whole_in_a_long_run_on_a_core_that_goes_by_the_wait(control, tmp_path):
    """A timer's own rounding, or an interrupt too many, must not teach it too short a way in."""
    assert not judge(make_plan(240, samples=30000, control=control), tmp_path).faults


@pytest.mark.slow
@pytest.mark.parametrize("seed", [308, 346])
def test_a_crowded_histogram_keeps_masked_time_and_the_code_around_it_apart(seed, tmp_path):
    assert not judge(make_plan(seed, samples=50000, sleep="plain"), tmp_path).faults


@pytest.mark.slow
def test_every_timer_in_every_mode(tmp_path):
    everything = survey(range(len(TARGETS) * len(MODES)), 4000, tmp_path)
    assert not {str(each.plan): each.faults for each in everything.verdicts if each.faults}
    assert everything.coverage > 0.92
    large = {key: group for key, group in everything.subgroups().items() if group.intervals > 100}
    assert len(large) > 10
    assert not {key: group.coverage for key, group in large.items() if group.coverage < 0.85}
