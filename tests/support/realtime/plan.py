"""What a seed stands for: a chip, a mode, a kernel's set-up, and the functions of a program."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Iterator

from support.realtime.targets import MODES, TARGETS, Mode, Target

LINES = 3
JOBS = ("line0", "line1", "line2", "tick", "thread0", "thread1", "thread2")
THREADS = JOBS[-3:]
SPIN_INSTRUCTIONS = 16
RATES = (1000, 10000)
SLEEPS = ("plain", "masked", "hooks", "tickless", "on_exit", "wfe")
THREADINGS = ("superloop", "preemptive", "fibres")
CONTROLS = ("none", "blink", "pause", "reset")

KERNEL_CALLS_A_TICK = 16
MOST_IN_HOOKS = 0.5  # of a frame
TRUTH_FRAMES = 10  # every plan's frames are a multiple of this


@dataclass
class Step:
    """One statement of a function.

    spin      `count` turns of SPIN_INSTRUCTIONS
    call      of `callee`; `pointer` does the same through a variable
    masked    a call with all interrupts masked
    raised    a call with levels 2 and 3 held off, by BASEPRI or its like
    deep      a call below `count` frames of a recursive function
    request   makes line `count` pending, whose job is `callee`
    float     uses the FPU, if there is one
    yield     to the next fibre
    control   starts, stops or resets the profiler, as Plan.control says
    """

    kind: str
    callee: "Function | None" = None
    count: int = 0


@dataclass(eq=False)
class Function:
    name: str
    job: str
    hidden: str  # why the timer cannot interrupt it: "masked", "level0", or ""
    in_ram: bool
    runs: int  # a frame
    steps: list[Step] = field(default_factory=list)

    def walk(self) -> Iterator["Function"]:
        yield self
        for step in self.steps:
            if step.callee is not None:
                yield from step.callee.walk()


@dataclass
class Plan:
    seed: int
    target_name: str
    mode_name: str
    rate: int
    host: bool  # whether one drains the tables during the run
    threading: str
    sleep: str
    control: str
    optimisation: str
    tick_microseconds: int
    frame_ticks: int
    levels: dict[str, int]  # of the lines and the tick; 0 is the sampling timer's
    load: float = 0  # aimed at
    frames: int = 0
    releases: dict[str, list[int]] = field(default_factory=dict)  # the slots of a frame, by job
    work: dict[str, Function] = field(default_factory=dict)  # each job's outermost function

    @property
    def target(self) -> Target:
        return TARGETS[self.target_name]

    @property
    def mode(self) -> Mode:
        return MODES[self.mode_name]

    @property
    def frame_seconds(self) -> float:
        return self.tick_microseconds * self.frame_ticks / 1e6

    @property
    def functions(self) -> list[Function]:
        return [function for job in self.releases for function in self.work[job].walk()]

    def __str__(self) -> str:
        levels = "".join(str(self.levels[job]) if job in self.work else "-" for job in JOBS[:3])
        return (
            f"seed {self.seed}: {self.target_name}, {self.mode_name} at {self.rate} Hz"
            f"{'' if self.host else ' with no host'}, {self.threading}, sleep {self.sleep}, "
            f"control {self.control}, {self.optimisation}, tick {self.tick_microseconds} us at "
            f"level {self.levels['tick']}, lines {levels}, {self.frames * self.frame_seconds:.1f} s"
        )


class _Grower:
    """Grows each job's tree of calls."""

    def __init__(self, plan: Plan, chance: random.Random):
        self.plan, self.chance = plan, chance
        self.free_lines = list(range(LINES))
        self.named: Counter[str] = Counter()

    def job(self, job: str, runs: int) -> Function:
        hidden = "level0" if self.plan.levels.get(job) == 0 else ""
        self.plan.work[job] = self._function(job, hidden, runs, 0)
        return self.plan.work[job]

    def _function(self, job: str, hidden: str, runs: int, depth: int) -> Function:
        self.named[job] += 1
        name = f"{job}_{'masked' if hidden == 'masked' else 'work'}{self.named[job]}"
        function = Function(name, job, hidden, self.chance.random() < 0.1, runs)
        function.steps.append(Step("spin"))
        for _ in range(self.chance.randint(depth == 0, max(0, 3 - depth))):
            function.steps.append(self._step(function, depth))
        self.chance.shuffle(function.steps)
        return function

    def _step(self, caller: Function, depth: int) -> Step:
        odds = {"call": 4, "pointer": 1, "deep": 1, "float": 1, "masked": 2}
        odds["raised"] = 1.5 * (self.plan.target.core != "M0")
        odds["request"] = 3 * bool(self.free_lines)
        fibre = self.plan.threading == "fibres" and caller.job in THREADS
        odds["yield"] = 3 * (fibre and depth == 0)
        (kind,) = self.chance.choices(list(odds), list(odds.values()))
        if kind in ("float", "yield"):
            return Step(kind)
        if kind == "request":
            line = self.free_lines.pop()
            return Step(kind, self.job(JOBS[line], caller.runs), line)
        hidden = caller.hidden or ("masked" if kind == "masked" else "")
        callee = self._function(caller.job, hidden, caller.runs, depth + 1)
        return Step(kind, callee, self.chance.randint(4, 24) if kind == "deep" else 0)


def _choose_set_up(seed: int, chance: random.Random, fixed: dict) -> Plan:
    def pick(name, options, weights=None):
        return fixed.pop(name, chance.choices(options, weights)[0])

    # Seeds go through every target, mode and rate in turn, so few are needed to cover them.
    target = pick("target", [list(TARGETS)[seed % len(TARGETS)]])
    is_m = TARGETS[target].board.family == "cortex_m"
    sleep = pick("sleep", SLEEPS, [3, 2, 3, 3, 1.5 * is_m, 1 * is_m])
    all_at_reset_level = chance.random() < 0.15
    levels = {job: 0 if all_at_reset_level else chance.randrange(4) for job in JOBS[:4]}
    return Plan(
        seed,
        target,
        mode_name=pick("mode", [list(MODES)[seed % len(MODES)]]),
        rate=pick("rate", [RATES[seed % len(RATES)]]),
        host=pick("host", [True, False], [2, 1]),
        threading=pick("threading", THREADINGS, [2, 3, 2] if sleep != "on_exit" else [1, 0, 0]),
        sleep=sleep,
        control=pick("control", CONTROLS, [3, 1, 1, 1]),
        optimisation=pick("optimisation", ["-O2", "-Os", "-O0"], [3, 2, 1]),
        tick_microseconds=pick("tick_microseconds", [1000, 2000, 2500, 5000]),
        frame_ticks=chance.choice([8, 10, 12]),
        levels=pick("levels", [levels]),
    )


def _calls_a_frame(plan: Plan) -> int:
    deep = (f.runs * s.count for f in plan.functions for s in f.steps if s.kind == "deep")
    return sum(deep) + sum(f.runs for f in plan.functions) + plan.frame_ticks * KERNEL_CALLS_A_TICK


def _share_out_time(plan: Plan, chance: random.Random) -> None:
    """Chooses the load and the slots, so that each frame's work ends in it, even when profiled."""
    speed = plan.target.instructions_a_second
    slowdown = 1 + plan.mode.sample_cost * plan.rate / speed
    hook_instructions = _calls_a_frame(plan) * (plan.mode.call_cost + 20)
    while hook_instructions * slowdown > MOST_IN_HOOKS * plan.frame_seconds * speed:
        plan.tick_microseconds *= 2
    frame_instructions = plan.frame_seconds * speed
    hooks = hook_instructions / frame_instructions
    most_releases = max(len(slots) for slots in plan.releases.values())
    room = max(0.05, (1 - (most_releases + 0.5) / plan.frame_ticks) / slowdown - hooks)
    plan.load = room * chance.uniform(0.1, 1)

    usable = int(plan.frame_ticks * (1 - (plan.load + hooks) * slowdown) - 0.5)
    for job, slots in plan.releases.items():
        plan.releases[job] = sorted(chance.sample(range(max(usable, len(slots))), len(slots)))

    weights = {function: math.exp(chance.uniform(0, 3)) for function in plan.functions}
    for function, weight in weights.items():
        instructions = plan.load * frame_instructions * weight / sum(weights.values())
        spin = next(step for step in function.steps if step.kind == "spin")
        spin.count = max(1, round(instructions / function.runs / SPIN_INSTRUCTIONS))


def make_plan(seed: int, samples: int = 4000, **fixed) -> Plan:
    """`fixed` overrides the seed's choice of target, mode, rate, host, threading, sleep, control,
    optimisation, tick_microseconds or levels. The run lasts for about so many `samples`."""
    chance = random.Random(seed)
    plan = _choose_set_up(seed, chance, fixed)
    assert not fixed, f"a plan has no {list(fixed)}"

    threads = THREADS[: chance.randint(1, 3)] if plan.sleep != "on_exit" else ()
    jobs = ("tick", *threads) if not threads or chance.random() < 0.7 else threads
    grower = _Grower(plan, chance)
    for job in jobs:
        plan.releases[job] = [0] * chance.randint(1, 2)
        grower.job(job, len(plan.releases[job]))
    if plan.control != "none":
        steps = chance.choice(plan.functions).steps
        steps.insert(chance.randint(0, len(steps)), Step("control"))
    _share_out_time(plan, chance)

    frames = samples / plan.rate / plan.frame_seconds
    plan.frames = TRUTH_FRAMES * max(1, round(frames / TRUTH_FRAMES))
    return plan
