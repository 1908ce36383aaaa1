"""gmonpull --also: QEMU loads a ROM beside the application."""

import shutil

import pytest
from pytest import approx

from support import images
from support.firmware import build_firmware
from support.report import load
from support.tools import gmonpull

BOARD = "mps2-an385"


@pytest.mark.parametrize("keywords", [None, "RATE 20000"], ids=["exact", "sampled"])
def test_time_in_a_rom_goes_to_its_functions(keywords, tmp_path):
    rom = tmp_path / "r,m.elf"
    shutil.copy(images.rom(), rom)
    elf = build_firmware(BOARD, "reports/calls_rom.c", keywords)
    gmonpull(elf, "--also", rom, "--qemu", BOARD, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out", "--also", rom)
    assert report.share("spin (r,m.elf)") == approx(0.75, abs=0.03)
    assert report.share("spin") == approx(0.25, abs=0.03)
    assert load(elf, tmp_path / "gmon.out").share("<outside>") == approx(0.75, abs=0.03)
    if keywords is None:
        assert report.arcs()["main", "spin (r,m.elf)"] == 100
