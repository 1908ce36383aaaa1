"""The stacks in a capture, by address, and how they compare with the plugin's true ones."""

import struct
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.accuracy import rate_for
from support.truth import PROFILER, pull_with_truth

_CALL, _INTERRUPTED, _CUT = range(3)
_HEADER_BYTES = 24
_TAG_AND_SIZES = "<4sII"


@dataclass(frozen=True)
class Sample:
    pc: int
    callers: tuple[int, ...]  # innermost first; a handler's interrupted PC is among them
    cut: bool
    interruptions: int
    masked: bool
    merged: bool
    events: int
    variance: float


def _items(content, wanted, layout):
    """The leading fields of each item in one section of a capture file."""
    offset = _HEADER_BYTES
    while offset + struct.calcsize(_TAG_AND_SIZES) <= len(content):
        tag, size, count = struct.unpack_from(_TAG_AND_SIZES, content, offset)
        offset += struct.calcsize(_TAG_AND_SIZES)
        if tag == wanted:
            return [struct.unpack_from(layout, content, offset + size * i) for i in range(count)]
        offset += size * count
    return []


def read_samples(gmon):
    """The samples of the capture beside a gmon.out."""
    content = Path(f"{gmon}.capture").read_bytes()
    chains = {0xFFFFFFFF: ((), False, 0)}
    for index, (address, parent, kind) in enumerate(_items(content, b"fram", "<QII")):
        callers, cut, interruptions = chains[parent]
        if kind == _CUT:
            chains[index] = (callers, True, interruptions)
        else:
            chains[index] = ((address, *callers), cut, interruptions + (kind == _INTERRUPTED))
    return [
        Sample(pc, *chains[caller], bool(flags & 1), bool(flags & 2), events, variance)
        for pc, _, caller, _, flags, events, variance in _items(content, b"smpl", "<QIIIIQd")
    ]


@dataclass
class Verdict:
    """Counters of events, by (pc, callers)."""

    right: Counter
    cut: Counter  # and true as far as they go
    wrong: Counter

    @property
    def total(self):
        return self.right.total() + self.cut.total() + self.wrong.total()

    @property
    def share_right(self):
        return self.right.total() / self.total

    @property
    def mean_depth(self):
        frames = sum(len(stack) * events for stack, events in self.right.items())
        return frames / self.right.total()


def true_stacks(truth):
    """{(pc, callers...): samples}. Off Cortex-M, a handler's stack ends at its trap entry."""
    stacks = Counter()
    for sample in truth.samples:
        levels = sample if truth.symbols.is_cortex_m else sample[:1]
        stacks[tuple(address for level in levels for address in (level.pc, *level.returns))] += 1
    return stacks


def judge(samples, truth):
    """Holds every sample to the true stacks of the same run, address by address."""
    true = true_stacks(truth)
    by_pc = {}
    for stack in true:
        by_pc.setdefault(stack[0], []).append(stack)

    verdict = Verdict(Counter(), Counter(), Counter())
    for sample in samples:
        stack = (sample.pc, *sample.callers)
        if sample.masked or PROFILER.match(truth.symbols.name_at(sample.pc)) and not sample.callers:
            continue
        if sample.cut:
            begins = any(whole[: len(stack)] == stack for whole in by_pc.get(sample.pc, []))
            (verdict.cut if begins else verdict.wrong)[stack] += sample.events
        else:
            (verdict.right if stack in true else verdict.wrong)[stack] += sample.events
    return verdict


def describe(stacks, symbols, most=8):
    """The heaviest of some stacks, for a failing test's message."""
    return "\n".join(
        f"{events:6} "
        + " < ".join(f"{symbols.name_at(at - (i > 0))}@{at:x}" for i, at in enumerate(stack))
        for stack, events in stacks.most_common(most)
    )


def pull_and_judge(elf, board, folder, *options, every=6000):
    """Runs a firmware under the plugin. Returns its Verdict and its Truth."""
    rate = rate_for(board, every)
    truth = pull_with_truth(elf, board, folder, "--rate", rate, *options, stacks=True)
    return judge(read_samples(Path(folder) / "gmon.out"), truth), truth


def assert_true_stacks(verdict, symbols, least=0.99):
    assert verdict.total > 500
    assert not verdict.wrong, describe(verdict.wrong, symbols)
    assert verdict.share_right >= least, describe(verdict.cut, symbols)


def unwinding_cost(truth):
    """Mean instructions that a sample spends on walking the stack."""
    return truth.call_cost("bareprof_stack_take").mean
