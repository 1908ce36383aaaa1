"""Rows and callers where counts alone mislead: libraries, folded code, overlays and recursion."""

import csv
import re

import pytest
from pytest import approx

from support.firmware import build_firmware
from support.images import CLANG_M3, M3
from support.labelled import Firmware
from support.report import load
from support.symbols import Symbols
from support.synthetic import compile_program
from support.tools import gmonpull, gmonreport

BOARD = "mps2-an385"


def profile(keywords, folder):
    elf = build_firmware(BOARD, "reports/callers.c", f"{keywords} RATE 20000")
    gmonpull(elf, "--qemu", BOARD, cwd=folder)
    return elf, folder / "gmon.out"


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    return profile("CALLS", tmp_path_factory.mktemp("counted"))


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return profile("CALLS STACKS", tmp_path_factory.mktemp("measured"))


def test_a_library_without_hooks_hands_its_time_to_its_callers(counted, measured):
    report, truth = load(*counted), load(*measured)
    assert report.total_share("main") > 0.99
    for name in ("multiply_often", "multiply_seldom"):
        assert report.total_share(name) == approx(truth.total_share(name), abs=0.06)
    assert report.functions["multiply_often"].calls == 50
    assert "STACKS" in report.diagnoses["callers_inferred"]
    assert "callers_inferred" not in truth.diagnoses
    rooted = sum(time for stack, time in report.stacks().items() if "main" in stack)
    assert rooted > 0.99 * report.summary.firmware_seconds


def test_functions_that_the_compiler_folded_share_a_row(counted):
    assert load(*counted).calls("audio_mix or crc_update") == 55
    for name in ("audio_mix", "crc_update"):
        assert "audio_mix or crc_update" in gmonreport(*counted, "-b", f"-p{name}").stdout


TWINS = """
int first(int x) { return x * 3 + 1; }
int second(int x) { return x * 3 + 1; }
int other(int x) { return x * 5 + 1; }
int start(int x) { return first(x) + second(x) + other(x); }
"""


@pytest.mark.host
def test_functions_that_the_linker_folded_share_a_row(tmp_path):
    flags = (*CLANG_M3[1:], "-ffunction-sections", "-Wl,--icf=all,-estart")
    elf = compile_program({"twins.c": TWINS}, flags, CLANG_M3[0], "llvm-nm").elf
    twins = Firmware(elf, tmp_path)
    assert twins.events(twins.first, twins.other) == {"first or second": 1, "other": 1}


OVERLAYS = {
    "overlays.S": """
        .syntax unified
        .thumb
        .macro routine name, bytes
        .global \\name
        .type \\name, %function
        \\name: .rept \\bytes / 2; adds r0, #1; .endr
        .size \\name, \\bytes
        .endm
        .text
        routine start, 8
        .section .a, "ax"
        routine decode, 100
        routine play, 100
        .section .b, "ax"
        routine erase, 60
        routine write, 180
    """,
    "overlays.ld": """
        SECTIONS {
            .text 0 : { *(.text) }
            OVERLAY 0x20000000 : AT (0x1000) { .a { *(.a) } .b { *(.b) } }
        }
    """,
}


@pytest.mark.host
def test_overlays_at_one_address_share_rows(tmp_path):
    overlays = Firmware(
        compile_program(OVERLAYS, (*M3[1:], "-Toverlays.ld", "-Wl,-estart")).elf, tmp_path
    )
    names = [next(iter(overlays.events(0x20000000 + offset))) for offset in (30, 80, 150)]
    assert names == ["decode or erase", "decode or write", "play or write"]
    assert list(overlays.events(0x20000000 + 220))[0].endswith("write")
    assert overlays.events(overlays.start) == {"start": 1}


def test_a_measured_graph_marks_its_cycles_and_has_an_entry_for_each_index(measured):
    text = gmonreport(*measured, "-b", "-q").stdout
    entries = set(re.findall(r"^(\[\d+\])", text, re.MULTILINE))
    assert set(re.findall(r"\[\d+\]", text)) == entries
    assert set(re.findall(r"(\w+) <cycle 1>", text)) == {"even", "odd"}
    whole = re.search(r"^\[\d+\] +([\d.]+) .* 50\+600 +<cycle 1 as a whole>", text, re.MULTILINE)
    assert float(whole[1]) == approx(100 * load(*measured).total_share("even"), abs=0.06)


def test_a_profile_and_its_own_capture_count_once(counted):
    elf, gmon = counted
    capture = gmon.with_suffix(".out.capture")
    for paths in [(gmon, capture), (capture, gmon)]:
        assert load(elf, *paths).calls("multiply_often") == 50
    assert load(elf, gmon, gmon, capture).calls("multiply_often") == 100


def test_no_function_that_matters_reads_zero_in_the_flat_profile(counted):
    lines = gmonreport(*counted, "-b", "-p").stdout.split("name    \n")[1].splitlines()
    rows = [re.findall(r"(?<!\S)[\d.]+(?!\S)", line) for line in lines]
    ordinary = [row for row in rows if float(row[0]) >= 0.1]
    assert sum(len(row) == 6 for row in ordinary) >= 4
    assert all(float(figure) > 0 for row in ordinary for figure in row)


def test_csv_and_json_give_each_functions_size(counted):
    size = Symbols(counted[0])["multiply_often"].size
    assert load(*counted).functions["multiply_often"].size == size
    rows = csv.DictReader(gmonreport(*counted, "--format", "csv").stdout.splitlines())
    assert next(row for row in rows if row["name"] == "multiply_often")["size"] == str(size)
