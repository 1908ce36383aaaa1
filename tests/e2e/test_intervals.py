"""The 95% intervals, on simulated schedules whose true shares are known by arithmetic."""

import bisect
import itertools
import math
import random

import pytest

from support.capture import HANDLER_APART, Capture
from support.report import load
from support.synthetic import generate_program

pytestmark = pytest.mark.host
FUNCTIONS, PERIODS, RUNS = 20, 2000, 25


def simulate(program, chance, typical, in_order):
    """Functions take turns, for about `typical` periods each. One sample falls in each period."""
    turns = [chance.choice(program.functions) for _ in range(int(PERIODS / typical))]
    lengths = [chance.expovariate(1) for _ in turns]
    scale = PERIODS / sum(lengths)
    ends = list(itertools.accumulate(length * scale for length in lengths))
    truth = dict.fromkeys((function.name for function in program.functions), 0)
    for function, length in zip(turns, lengths):
        truth[function.name] += length * scale / PERIODS
    capture = Capture(features=HANDLER_APART)
    for period in range(PERIODS):
        function = turns[bisect.bisect(ends, period + chance.random())]
        (capture.sample_in_order if in_order else capture.sample)(function.address)
    return capture, truth


def survey(tmp_path, typical, in_order):
    """The part of the intervals that hold the truth, and their mean width beside the binomial."""
    program, chance = generate_program(FUNCTIONS), random.Random(1)
    held, widths = [], []
    for _ in range(RUNS):
        capture, truth = simulate(program, chance, typical, in_order)
        for name, row in load(program.elf, capture.write(tmp_path / "c")).functions.items():
            held.append(row.share_low <= truth[name] <= row.share_high)
            binomial = 2 * 1.96 * math.sqrt(row.share * (1 - row.share) / PERIODS)
            widths.append((row.share_high - row.share_low) / binomial)
    return sum(held) / len(held), sum(widths) / len(widths)


@pytest.mark.parametrize("typical, widest", [(0.2, 1.05), (2, 0.7), (10, 0.3)])
def test_the_order_of_samples_narrows_intervals_no_more_than_is_true(tmp_path, typical, widest):
    coverage, width = survey(tmp_path, typical, in_order=True)
    assert 0.92 < coverage < 1 and width < widest


def test_samples_without_an_order_keep_the_binomial_interval(tmp_path):
    assert survey(tmp_path, 10, in_order=False) == pytest.approx((1, 1), abs=0.05)
