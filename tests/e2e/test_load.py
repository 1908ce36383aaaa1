"""The load of firmware that sleeps, held against an exact count of the build with no profiler."""

import pytest
from pytest import approx

from support.firmware import build_firmware
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull, gmonreport

BOARD = "mps2-an385"


def pull(folder, name, keywords, **values):
    built = build_firmware(BOARD, "reports/periodic.c", keywords)
    elf = Symbols(built).patched(folder / f"{name}.elf", **values)
    gmonpull(elf, "--qemu", BOARD, "-o", folder / f"{name}.out")
    return elf, folder / f"{name}.out"


@pytest.mark.parametrize("keywords", ["", "CALLS", "STACKS"])
def test_the_load_is_that_of_the_firmware_without_the_profiler(keywords, tmp_path):
    truth = load(*pull(tmp_path, "bare", None)).summary.load.share
    report = load(*pull(tmp_path, "profiled", f"{keywords} RATE 5000"))
    assert 0.05 < truth < 0.3
    assert report.summary.load.share == approx(truth, abs=0.015)
    assert report.share("<idle>") == approx(1 - truth, abs=0.015)
    assert report.share("<masked>") < 0.005


def test_three_times_the_work_fails_the_gate(tmp_path):
    old = pull(tmp_path, "old", "RATE 5000")
    new = pull(tmp_path, "new", "RATE 5000", steps_a_job=4500)
    gmonreport(*new, "--diff", *old, "--fail-above", "100%", status=3)


def test_a_handler_at_the_timers_priority_keeps_its_time(tmp_path):
    truth = load(*pull(tmp_path, "bare", None, rounds_a_tick=2000))
    report = load(*pull(tmp_path, "profiled", "RATE 5000", rounds_a_tick=2000))
    assert truth.share("SysTick_Handler") > 0.05
    assert report.share("<in SysTick_Handler>") == approx(truth.share("SysTick_Handler"), abs=0.015)
    assert report.summary.load.share == approx(truth.summary.load.share, abs=0.015)
