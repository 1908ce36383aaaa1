"""Generated real-time firmware. `tests/realtime SEED` repeats a seed, and keeps its files."""

import pytest

from support.realtime import TARGETS, make_plan, run_bare
from support.realtime.plan import SPIN_INSTRUCTIONS, TRUTH_FRAMES

QUICK_TARGETS = 5


@pytest.mark.parametrize(
    "seed",
    [
        seed if seed < QUICK_TARGETS else pytest.param(seed, marks=pytest.mark.slow)
        for seed in range(len(TARGETS))
    ],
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
