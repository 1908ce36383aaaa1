"""Instrumented start-up code that runs before RAM is set up, after power-on and after a reset."""

import pytest
from pytest import approx

from support.firmware import build_firmware
from support.report import load
from support.scenarios import choose, sources
from support.tools import gmonpull


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
@pytest.mark.parametrize("scenario", ["boot_once", "reset_by_the_core", "restart_by_a_jump"])
def test_the_boots_add_up_and_nothing_before_them_counts(board, scenario, tmp_path):
    """The firmware fills RAM with 0xa5, and exits with 1 if the early hooks wrote to any of it."""
    elf = build_firmware(board, sources("boot"), "CALLS", link_flags=["-Wl,--wrap=board_start"])
    elf = choose(elf, board, scenario, tmp_path)
    gmonpull(elf, "--qemu", board, "--", "-action", "reboot=reset", cwd=tmp_path)

    report = load(elf, tmp_path / "gmon.out")
    boots = 1 if scenario == "boot_once" else 2
    assert "set_up_clocks" not in report.functions
    assert (report.calls("main"), report.calls("last_boot")) == (boots, 1)
    assert report.summary.lost_calls == 0
    assert report.summary.firmware_seconds == approx(0.05 + 0.05 * boots, abs=0.005)
