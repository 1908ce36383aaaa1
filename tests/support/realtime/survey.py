"""The verdicts on many seeds, overall and by subgroup."""

import functools
import math
import shutil
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from support.realtime.plan import make_plan
from support.realtime.verdict import LOAD_TOLERANCE, Verdict, judge

SUBGROUPS = {
    "Core": lambda plan: plan.target.core,
    "Timer": lambda plan: plan.target.driver,
    "Mode": lambda plan: plan.mode_name,
    "Rate": lambda plan: f"{plan.rate // 1000} kHz",
    "Host": lambda plan: "attached" if plan.host else "none",
    "Sleep": lambda plan: plan.sleep,
    "Threads": lambda plan: plan.threading,
    "Control": lambda plan: plan.control,
}


@dataclass
class Group:
    verdicts: list[Verdict]

    @property
    def intervals(self) -> int:
        return sum(len(verdict.shares) for verdict in self.verdicts)

    @property
    def coverage(self) -> float:
        held = sum(share.held for verdict in self.verdicts for share in verdict.shares)
        return held / self.intervals if self.intervals else math.nan

    @property
    def load_errors(self) -> list[float]:
        return [verdict.load.reported - verdict.load.true for verdict in self.verdicts]

    @property
    def near_loads(self) -> int:
        return sum(abs(error) <= LOAD_TOLERANCE for error in self.load_errors)

    def subgroups(self) -> dict[tuple[str, str], "Group"]:
        members = defaultdict(list)
        for kind, name_of in SUBGROUPS.items():
            for verdict in sorted(self.verdicts, key=lambda verdict: name_of(verdict.plan)):
                members[kind, name_of(verdict.plan)].append(verdict)
        return {key: Group(verdicts) for key, verdicts in members.items()}


def _judge_seed(folder: Path, samples: int, seed: int) -> Verdict:
    verdict = judge(make_plan(seed, samples), folder / str(seed))
    shutil.rmtree(folder / str(seed))
    return verdict


def survey(seeds: range, samples: int, folder: Path, workers: int = 1) -> Group:
    with ProcessPoolExecutor(workers) as pool:
        return Group(list(pool.map(functools.partial(_judge_seed, folder, samples), seeds)))
