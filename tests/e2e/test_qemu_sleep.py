"""Under gmonpull --qemu, a sleeping CPU takes every interrupt, on time."""

import shutil

import pytest

from support.firmware import build_firmware
from support.symbols import Symbols
from support.tools import GMONPULL, gmonpull, run

BOARD = "mps2-an385"


@pytest.fixture(scope="module")
def elf():
    return build_firmware(BOARD, "exact/ticks.c", "RATE 100")


@pytest.mark.parametrize("extra", [[], ["--", "-name", "own"]])
def test_every_tick_comes_in_a_sampled_run(elf, extra, tmp_path):
    ticks, _ = gmonpull(elf, "--qemu", BOARD, *extra, cwd=tmp_path).stdout.split()
    assert ticks == "2000"  # 0.1 s at 20 kHz


def test_every_tick_is_on_time_where_no_sample_delays_it(tmp_path):
    bare = build_firmware(BOARD, "exact/ticks.c", None)
    ticks, latest = map(int, gmonpull(bare, "--qemu", BOARD, cwd=tmp_path).stdout.split())
    assert ticks == 2000 and latest < 20  # of a period of 1,250


def test_without_the_plugin_a_tick_is_only_late(elf, tmp_path):
    slow = Symbols(elf).patched(tmp_path / "slow.elf", period=12500)
    alone = shutil.copy(GMONPULL, tmp_path)
    assert run(alone, slow, "--qemu", BOARD, cwd=tmp_path).stdout.split()[0] == "200"
