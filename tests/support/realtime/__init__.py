"""Real-time firmware from a seed, for the kernel in tests/firmware/realtime.

    plan = make_plan(7)                    # or make_plan(7, target="m3", threading="preemptive")
    truth = run_bare(plan, folder)         # no profiler: .truth, and the firmware's .counters
    profiled = run_profiled(plan, folder)  # .elf, .gmon, .report and .counters

plan.py chooses, source.py writes the program, firmware.py builds and runs it, and verdict.py holds
the profile against the truth. `tests/realtime SEED` does all of that for one seed.
"""

from support.realtime.firmware import Run, build, run_bare, run_profiled
from support.realtime.plan import Plan, make_plan
from support.realtime.targets import MODES, TARGETS

__all__ = ["MODES", "TARGETS", "Plan", "Run", "build", "make_plan", "run_bare", "run_profiled"]
