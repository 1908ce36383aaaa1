"""Holds the profile of a generated firmware against the same firmware with no profiler."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import TimeoutExpired
from types import SimpleNamespace

from support.realtime.firmware import Run, run_bare, run_profiled
from support.realtime.plan import THREADS, TRUTH_FRAMES, Plan
from support.realtime.source import control_frames

LOAD_TOLERANCE = 0.01
SECONDS_TOLERANCE = 0.02
SLIP_A_SAMPLE = 40  # instructions that SysTick may lose while its deadline is moved
KERNEL_SLACK = 0.003  # hooks make the compiler inline less of the kernel
DEEPEST_SLEEP_CALL = 4
UNSEEN_HOOK_COST = 50  # instructions a call
AFTER_THE_END = ("rt_finish", "used_bytes", "print", "leave", "port_semihost")
Z_95 = 1.96
FAR = 4.5  # standard deviations that chance alone reaches once in 150,000 times

# The timer ends these before its handler can run, so no runtime could keep them asleep.
MASKED_SLEEPS = ("masked", "hooks", "tickless")


@dataclass
class Share:
    name: str
    true: float
    reported: float
    low: float
    high: float

    @property
    def held(self) -> bool:
        return self.low <= self.true <= self.high


@dataclass
class Verdict:
    """`shares` has each generated function that the timer can interrupt and the report lists."""

    plan: Plan
    faults: list[str] = field(default_factory=list)
    load: Share = field(default_factory=lambda: Share("load", *[math.nan] * 4))
    same_counters: bool = False
    samples: int = 0
    shares: list[Share] = field(default_factory=list)

    def noise(self, share: float) -> float:
        """How far chance could take a share. The last term allows for counts that are small."""
        return FAR * math.sqrt(share * (1 - share) / self.samples) + FAR / self.samples

    def expect(self, what: str, got: float, true: float, tolerance: float) -> None:
        if not abs(got - true) <= tolerance:
            self.faults.append(f"{what} is {got:.4f}, not {true:.4f} within {tolerance:.4f}")


def true_shares(plan: Plan, bare: Run) -> dict[str, float]:
    """{function: its share of all time, sleep included}"""
    whole = bare.frames * plan.frame_seconds * plan.target.instructions_a_second
    counts = bare.truth.instructions()
    return {name: count / whole for name, count in counts.items() if name not in AFTER_THE_END}


def true_load(plan: Plan, bare: Run) -> float:
    """The sleep routine and all that it calls are idle time, as an RTOS counts them."""
    callers: dict[str, Counter[str]] = defaultdict(Counter)
    for (caller, callee), calls in bare.truth.arcs().items():
        if caller != callee and not callee.endswith("_handler"):
            callers[callee][caller] += calls

    def idle_part(name: str, depth: int = 0) -> float:
        if name.startswith("rt_sleep_") or depth == DEEPEST_SLEEP_CALL or not callers[name]:
            return name.startswith("rt_sleep_")
        calls = callers[name]
        return sum(n * idle_part(caller, depth + 1) for caller, n in calls.items()) / calls.total()

    return sum(share * (1 - idle_part(name)) for name, share in true_shares(plan, bare).items())


def _profiled_frames(plan: Plan) -> int:
    at = control_frames(plan)
    missed = {"pause": at["later"] - at["early"], "reset": at["early"]}
    return plan.frames - missed.get(plan.control, 0)


def _check_counters(verdict: Verdict, bare: Run, profiled: Run) -> None:
    verdict.same_counters = True
    for name, count in bare.counters.items():
        if name == "empty_wake_ups" and verdict.plan.sleep in MASKED_SLEEPS:
            continue
        expected = count * (profiled.frames // bare.frames) % 2**32
        if profiled.counters[name] != expected:
            verdict.same_counters = False
            verdict.faults.append(f"counter {name} is {profiled.counters[name]}, not {expected}")


def _check_calls(verdict: Verdict, profiled: Run) -> None:
    """A stop or a reset may fall in the middle of one run of each function."""
    plan = verdict.plan
    if "CALLS" in plan.mode.keywords and plan.control != "blink":
        hooks_in_ram = "HOOKS_IN_RAM" in plan.mode.keywords
        for function in (each for each in plan.functions if hooks_in_ram or not each.in_ram):
            true, slack = function.runs * _profiled_frames(plan), plan.control != "none"
            calls = profiled.report.calls(function.name)
            verdict.expect(f"the count of {function.name}", calls, true, slack * function.runs)


def _check_load(verdict: Verdict, bare: Run, profiled: Run) -> None:
    """Hooks that run with the timer held off may count as load, so their cost is allowed for."""
    plan, load = verdict.plan, profiled.report.summary.load
    true = true_load(plan, bare)
    verdict.load = Share("load", true, load.share, load.low, load.high)
    tolerance = max(LOAD_TOLERANCE, verdict.noise(true))
    if load.share > true and plan.mode.call_cost > 0:
        calls = bare.truth.arcs().total() / bare.frames / plan.frame_seconds
        tolerance += calls * UNSEEN_HOOK_COST / plan.target.instructions_a_second
    verdict.expect("the load", load.share, true, tolerance)


def _tolerance(verdict: Verdict, true: float, row: SimpleNamespace | None) -> float:
    """A full histogram merges neighbours. It may be as wrong as the row's interval admits."""
    margin = 0.0 if row is None else abs(row.share - min(max(true, row.share_low), row.share_high))
    return max(verdict.noise(true), margin * FAR / Z_95)


def _check_shares(verdict: Verdict, true: dict[str, float], profiled: Run) -> None:
    """A handler that preempts the sampler cannot be sampled, and has a row for that time."""
    report = profiled.report
    for function in (each for each in verdict.plan.functions if not each.hidden):
        name = function.name
        share, row = report.share(name), report.functions.get(name)
        tolerance = _tolerance(verdict, true[name], row)
        if function.job not in THREADS and share < true[name]:
            tolerance += report.share("<in any handler>")
        verdict.expect(f"{name}'s share", share, true[name], tolerance)
        if share > 0:
            verdict.shares.append(Share(name, true[name], share, row.share_low, row.share_high))


def _check_victims(verdict: Verdict, true: dict[str, float], bare: Run, profiled: Run) -> None:
    """Time that the timer cannot see may go to its handler's row, and to no other function's.
    A function that only the hooks keep from being inlined has no true share to compare."""
    for name, row in profiled.report.functions.items():
        most = true.get(name, 0)
        is_rival = verdict.plan.levels.get(name.removesuffix("_handler")) == 0
        inlined = verdict.plan.mode.call_cost > 0 and name not in bare.truth.symbols
        if row.kind == "function" and not is_rival and not inlined:
            if row.share > most + KERNEL_SLACK + _tolerance(verdict, most, row):
                verdict.faults.append(f"{name} was given {row.share:.4f}, and truly has {most:.4f}")


def judge(plan: Plan, folder: Path) -> Verdict:
    """Every frame does the same work, so a few of them give the truth."""
    verdict = Verdict(plan)
    bare = run_bare(plan, folder, TRUTH_FRAMES)
    true = true_shares(plan, bare)
    assert bare.counters["overruns"] == 0, f"{plan} cannot keep up even with no profiler"
    try:
        profiled = run_profiled(plan, folder)
        summary = profiled.report.summary
    except (AssertionError, TimeoutExpired) as failure:
        verdict.faults.append(str(failure))
        return verdict

    _check_counters(verdict, bare, profiled)
    _check_calls(verdict, profiled)
    seconds = _profiled_frames(plan) * plan.frame_seconds
    slip = SLIP_A_SAMPLE * plan.rate / plan.target.instructions_a_second
    tolerance = seconds * (SECONDS_TOLERANCE + slip)
    verdict.expect("the run's length", summary.seconds, seconds, tolerance)
    verdict.samples = max(1, round(summary.firmware_events))
    _check_load(verdict, bare, profiled)
    _check_shares(verdict, true, profiled)
    _check_victims(verdict, true, bare, profiled)
    return verdict
