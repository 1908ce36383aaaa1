"""Code in which a hook could do harm runs as it does without one."""

import re

import pytest

from support.firmware import DEMO, build_firmware
from support.marks import slow
from support.report import load
from support.symbols import Symbols
from support.tools import BUILD, ROOT, gmonpull, run
from support.truth import pull_with_truth

M3 = "mps2-an385"


def profile(elf, board, folder):
    gmonpull(elf, "--qemu", board, "--duration", "5s", cwd=folder)
    report = load(elf, folder / "gmon.out")
    assert report.summary.seconds < 4, "the firmware never ended"
    return report


@pytest.mark.parametrize("mode", ["CALLS", "TIMING"])
def test_code_that_runs_while_flash_is_off(mode, tmp_path):
    report = profile(build_firmware(M3, "hooks/flash_off.c", mode), M3, tmp_path)
    if mode == "CALLS":
        assert (report.calls("save_settings"), report.calls("erase")) == (10, 10)
    else:
        assert report.timings["save_settings"].hits == 10


def test_hooks_in_ram_are_kept_on_request_and_named_when_taken_out(tmp_path):
    elf = build_firmware(M3, "hooks/flash_off.c", "CALLS HOOKS_IN_RAM")
    assert "fault" in gmonpull(elf, "--qemu", M3, cwd=tmp_path, status=None).stderr

    copy = tmp_path / "copy.elf"
    copy.write_bytes(elf.read_bytes())
    said = run(BUILD / "bin" / "gmonstacks", "--no-table", copy).stderr
    assert re.search("only sampled: send_command, wait_until_ready\\. .*HOOKS_IN_RAM", said)
    assert profile(copy, M3, tmp_path).calls("erase") == 10


@pytest.mark.parametrize("board", [M3, slow("virt-a15"), "virt-rv32"])
def test_a_call_between_an_exclusive_load_and_store(board, tmp_path):
    report = profile(build_firmware(board, "hooks/exclusive_loop.c", "CALLS"), board, tmp_path)
    assert report.calls("claim") == 1000
    assert report.calls("next") - 1000 <= report.summary.samples  # an interrupt costs one more try


def test_an_unprivileged_task_is_left_alone_and_the_report_says_so(tmp_path):
    report = profile(build_firmware(M3, "hooks/unprivileged.c", "CALLS"), M3, tmp_path)
    assert (report.calls("serve"), report.calls("task_work")) == (100, 0)
    assert report.share("task_work") > 0.9
    assert "UNPRIVILEGED" in report.diagnoses["unprivileged"]


def test_an_unprivileged_task_with_no_mpu_is_counted_on_request(tmp_path):
    elf = build_firmware(M3, "hooks/unprivileged.c", "CALLS UNPRIVILEGED")
    report = profile(Symbols(elf).patched(tmp_path / "app.elf", use_mpu=0), M3, tmp_path)
    assert (report.calls("serve"), report.calls("task_work")) == (100, 100)
    assert "unprivileged" not in report.diagnoses


@pytest.mark.parametrize(
    "source, instructions", [(DEMO, 21), ("hooks/exclusive_loop.c", 26), ("hooks/atomics.c", 21)]
)
def test_the_quick_way_is_opened_only_where_it_is_safe(source, instructions, tmp_path):
    truth = pull_with_truth(build_firmware(M3, source, "CALLS"), M3, tmp_path)
    assert truth.hook_cost().best == instructions


@pytest.mark.parametrize(
    "board, mode, level, compiler",
    [
        (M3, "CALLS", "-O0", "gcc"),
        (M3, "TIMING", "-O2", "gcc"),
        ("virt-rv32", "CALLS", "-O2", "gcc"),
        slow(M3, "TIMING", "-O2", "clang"),
        slow("microbit", "TIMING", "-O0", "gcc"),
        slow("xilinx-zynq-a9", "TIMING", "-O2", "gcc"),
        slow("virt-rv32", "TIMING", "-O0", "gcc"),
        slow("virt-rv32", "CALLS", "-O2", "clang"),
    ],
)
def test_naked_functions_keep_their_registers(board, mode, level, compiler, tmp_path):
    """The firmware exits with 0 only if each sum is right."""
    flags = [level, "-Wall", "-Werror", "-pedantic", "-std=c2x"]
    flags += ["-fomit-frame-pointer"] * (mode == "TIMING")
    elf = build_firmware(board, "hooks/naked.c", mode, flags, compiler)
    report = profile(elf, board, tmp_path)
    if mode == "CALLS":
        assert [report.calls(name) for name in ("finish", "classic", "reserved")] == [1, 0, 0]


@pytest.mark.parametrize(
    "keywords, counted",
    [
        ("CALLS_EXCLUDE_FUNCTIONS spin fibo", {"main", "hot_caller", "warm_caller", "construct"}),
        ("CALLS_EXCLUDE_FILES absent.c demo/", {"construct"}),
    ],
)
def test_excluded_code_is_not_counted(keywords, counted, tmp_path):
    elf = build_firmware(M3, [DEMO, "boards/constructor.c"], f"CALLS {keywords}")
    report = profile(elf, M3, tmp_path)
    assert {name for name in report.functions if report.calls(name)} == counted
    assert report.share("spin") > 0


def test_make_passes_exclusions_to_the_link(tmp_path):
    keywords = "BAREPROF=CALLS CALLS_EXCLUDE_FUNCTIONS=a,b CALLS_EXCLUDE_FILES=c"
    plan = run("make", "-nC", ROOT / "examples" / "makefile", f"BUILD={tmp_path}", keywords).stdout
    options = "--no-table --exclude-file=c --exclude-function=a --exclude-function=b --link"
    assert f"gmonstacks {options}" in plan


def test_a_project_that_has_pg_everywhere(tmp_path):
    """As for gprof: the board and the runtime inherit the flag."""
    everywhere = "set_property(TARGET bareprof_board APPEND PROPERTY COMPILE_OPTIONS -pg)"
    elf = build_firmware(M3, DEMO, "CALLS", ["-O2", "-pg"], extra=everywhere)
    report = profile(elf, M3, tmp_path)
    assert (report.calls("main"), report.calls("board_start")) == (1, 0)
