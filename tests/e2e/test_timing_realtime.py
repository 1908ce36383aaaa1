"""Timing under interrupts, fibres, an MPU and a debugger, on a user's own start-up code."""

import pytest
from support.firmware import build_firmware, describe_board
from support.own import INSTRUCTION, longest_wait, run_own
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull, gmonreport

SLOW = pytest.mark.slow
CYCLES = "COUNTER_ADDRESS=0x40028018"  # in place of the cycle counter, which QEMU lacks


def interrupted(folder, keywords="REGIONS", *more, **sizes):
    """By default a handler of 18,000 instructions breaks into one region of 3,000 in 80."""
    sizes = {
        "REGION_TURNS": 1500,
        "HANDLER_TURNS": 9000,
        "TICK_PERIOD": 200000,
        "TICKS": 40,
    } | sizes
    flags = [f"-D{name}={value}" for name, value in sizes.items()]
    return run_own(folder, "timing/interrupted.c", keywords, [*flags, *more])


@pytest.mark.parametrize("table", [[], ["-DTABLE_IN_RAM"]], ids=["flash", "ram"])
def test_no_handler_is_in_a_regions_maximum(table, tmp_path):
    report = interrupted(tmp_path, "REGIONS", *table).report
    region = report.timings["control"]
    assert region.minimum / INSTRUCTION == pytest.approx(3001, abs=30)
    assert region.maximum / INSTRUCTION == pytest.approx(3001, abs=90)
    assert "handler_untimed" not in report.diagnoses


def test_without_hooks_a_maximum_is_called_elapsed_time(tmp_path):
    run = interrupted(tmp_path, "REGIONS TIMING_VECTORS=OFF")
    assert run.report.timings["control"].maximum / INSTRUCTION == pytest.approx(21000, rel=0.01)
    assert "SysTick_Handler took" in run.report.diagnoses["handler_untimed"]
    text = gmonreport(run.elf, run.gmon, "--format", "timing").stdout
    assert "Elapsed time of one call" in text and "One call, with its children" not in text


def test_a_handler_that_reads_its_frame_finds_it(tmp_path):
    assert interrupted(tmp_path, "REGIONS", "-DREADS_FRAME").said["strange_frames"] == 0


def test_the_hooks_of_a_brief_handler_are_overhead_and_not_masked_time(tmp_path):
    """The handler has 8 of each 6,250 instructions."""
    sizes = {"REGION_TURNS": 500000, "HANDLER_TURNS": 1, "TICK_PERIOD": 5000, "TICKS": 10000}
    report = interrupted(tmp_path, **sizes).report
    firmware = report.summary.firmware_seconds
    assert report.summary.masked_seconds / firmware < 0.003
    assert report.share("main") > 0.993
    assert report.timings["control"].mean / INSTRUCTION == pytest.approx(1e6, rel=0.002)


def test_the_largest_core_has_a_vector_for_every_interrupt():
    """No machine of QEMU's has more than 240 interrupts, and a Cortex-M33 may have 480."""
    table = Symbols(build_firmware("mps2-an505", "timing/stopped_counter.c", "REGIONS"))
    assert table["bareprof_vectors"].size >= 4 * (16 + 480)
    assert table["bareprof_vectors"].address % table["bareprof_vectors"].size == 0


@pytest.mark.parametrize(
    "order", ["1,2,0", *(pytest.param(o, marks=SLOW) for o in ["0,1,2", "2,1,0"])]
)
def test_fibres_have_their_shares_with_no_word_from_their_switch(order, tmp_path):
    run = run_own(tmp_path, "timing/fibres.c", f"TIMING {CYCLES}", [f"-DORDER={order}"])
    own = [run.report.timings[f"{size}_work"].own for size in ("large", "medium", "small")]
    assert [time / sum(own) for time in own] == pytest.approx([0.6, 0.3, 0.1], abs=0.04)
    assert sum(own) / INSTRUCTION == pytest.approx(300 * 160_000, rel=0.02)
    assert "bareprof_task_switch" in run.report.diagnoses["timings_estimated"]


def test_a_switch_that_is_announced_makes_each_call_exact(tmp_path):
    run = run_own(tmp_path, "timing/fibres.c", f"TIMING {CYCLES}", ["-DORDER=2,1,0", "-DANNOUNCE"])
    for size, instructions in [("large", 96000), ("medium", 48000), ("small", 16000)]:
        timing = run.report.timings[f"{size}_work"]
        extremes = [timing.minimum / INSTRUCTION, timing.maximum / INSTRUCTION]
        assert extremes == pytest.approx([instructions] * 2, abs=200)
    assert not run.report.diagnoses


@pytest.mark.parametrize(
    "board, timed", [("virt-rv32", 100), ("virt-a15", 100), ("mps2-an385", 11)]
)
def test_a_stopped_counter_is_restarted_or_its_calls_left_out(board, timed, tmp_path):
    elf = build_firmware(board, "timing/stopped_counter.c", "TIMING")
    gmonpull(elf, "--qemu", board, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    work = report.timings["work"]
    assert work.hits == timed
    assert 300 * 10 <= work.minimum * 1e9 / 2 ** describe_board(board).shift < 300 * 20
    assert work.maximum < 1.4 * work.minimum
    assert ("was restarted" if timed == 100 else "89 calls") in report.diagnoses["timings_lost"]


@pytest.mark.parametrize("keywords", [f"TIMING {CYCLES}", "REGIONS", "TIMELINE"])
def test_unprivileged_code_is_left_alone(keywords, tmp_path):
    report = run_own(tmp_path, "timing/unprivileged.c", keywords).report
    assert "faulted" not in report.diagnoses
    assert report.share("leaf") > 0.9
    if keywords != "TIMELINE":
        assert "unprivileged" in report.diagnoses["timings_lost"]
        assert "inside" not in report.timings
        assert report.timings["tick"].mean / INSTRUCTION == pytest.approx(201, abs=10)


@pytest.mark.parametrize("keywords", ["", "STACKS", f"TIMING {CYCLES}", "REGIONS", "TIMELINE"])
def test_nothing_holds_an_interrupt_off_for_long(keywords, tmp_path):
    """The goal of 200 instructions is the benchmark's. A request obeyed in one step takes 500."""
    assert longest_wait(tmp_path, keywords) < 300
