"""Exact timing, against QEMU's instruction counts of the same program built without it."""

from types import SimpleNamespace

import pytest
from support.firmware import DEMO, build_firmware, describe_board, run_firmware
from support.marks import slow_but_for
from support.report import load
from support.tools import gmonpull, gmonreport
from support.truth import pull_with_truth

SOURCES = ["timing/main.c", "conformance/cpu.c"]
BOARDS = ["microbit", "mps2-an385", "virt-a15", "virt-rv32"]
DEPTH = 20

# With no cycle counter and no COUNTER_ADDRESS, time comes from the sampling timer's driver.
NO_COUNTER = "-UBAREPROF_COUNTER_ADDRESS"
SET_UPS = {board: (board, []) for board in BOARDS}
SET_UPS["m3-driver"] = "mps2-an385", [NO_COUNTER]
SET_UPS["m0-driver"] = "mps2-an385", [NO_COUNTER, "-mcpu=cortex-m0"]
SET_UPS["16-bit-counter"] = "mps2-an385", ["-DBAREPROF_COUNTER_MASK=0xffff"]
QUICK_SET_UPS = ["microbit", "mps2-an385", "virt-rv32", "16-bit-counter"]


def flags(board, more=()):
    """An interrupt of about 100 instructions every 2,000."""
    return ["-O2", f"-DTICK_NANOSECONDS={2000 << describe_board(board).shift}", *more]


def timed_firmware(board, more=()):
    return build_firmware(board, SOURCES, f"TIMING TIMING_DEPTH {DEPTH}", flags(board, more))


def pull_timings(elf, board, folder):
    """The report, with the times of its timings in instructions."""
    gmonpull(elf, "--qemu", board, cwd=folder)
    report = load(elf, folder / "gmon.out")
    for timing in report.timings.values():
        for name in ("own", "total", "minimum", "mean", "maximum"):
            setattr(timing, name, getattr(timing, name) * 1e9 / 2 ** describe_board(board).shift)
    return report


@pytest.fixture(scope="module", params=slow_but_for(QUICK_SET_UPS, SET_UPS))
def run(request, tmp_path_factory):
    board, more = SET_UPS[request.param]
    folder = tmp_path_factory.mktemp(request.param)
    truth = pull_with_truth(build_firmware(board, SOURCES, "", flags(board, more)), board, folder)
    report = pull_timings(timed_firmware(board, more), board, folder)
    return SimpleNamespace(
        truth=truth, true=truth.instructions(), report=report, timings=report.timings
    )


def test_hits_are_exact(run):
    hits = {"tiny": 3000, "small": 1000, "medium": 1000, "large": 1002, "mostly_quick": 10000}
    hits |= {"recursive": 500, "after_jump": 100, "outer region": 100, "main": 1}
    assert {name: run.timings[name].hits for name in hits} == hits


def test_small_functions_have_their_true_shares(run):
    names = ["tiny", "small", "medium", "large", "mix"]
    measured = sum(run.timings[name].own for name in names)
    true = sum(run.true[name] for name in names)
    for name in names:
        assert run.timings[name].own / measured == pytest.approx(run.true[name] / true, abs=0.03)
    assert run.timings["mix"].total == pytest.approx(true, rel=0.1)


def test_one_slow_call_among_ten_thousand_is_the_maximum(run):
    true = run.truth.call_cost("mostly_quick")
    timing = run.timings["mostly_quick"]
    assert timing.maximum == pytest.approx(true.worst, rel=0.02)
    assert timing.mean == pytest.approx(true.mean, abs=4)


def test_interrupts_are_not_charged_to_their_victim(run):
    handler = run.timings["on_tick"]
    assert handler.hits > 100
    assert handler.mean == pytest.approx(105, abs=5)
    assert run.timings["interrupted"].own == pytest.approx(run.timings["left_alone"].own, rel=0.005)
    assert run.timings["interrupted"].total == run.timings["interrupted"].own


def test_recursion_counts_once(run):
    timing = run.timings["recursive"]
    assert timing.total == pytest.approx(timing.own)
    assert timing.total == pytest.approx(run.true["recursive"], rel=0.15)


def test_longjmp_ends_the_calls_that_it_leaves(run):
    timings = run.timings
    after = timings["after_jump"]
    assert after.own == pytest.approx(run.true["after_jump"], rel=0.03)
    assert timings["inlined_jumper"].total < after.total / 2
    parts = timings["catcher"].own + timings["inlined_jumper"].total + after.total
    assert timings["catcher"].total == pytest.approx(parts)


def test_calls_beyond_the_depth_limit_are_counted_as_lost(run):
    too_deep = (1 + 41 - DEPTH) + (3 + 41 - DEPTH)  # under main; under catcher and its inline too
    assert run.report.summary.timing_lost_depth == too_deep
    assert run.timings["bottomless"].hits == DEPTH - 1
    assert "TIMING_DEPTH" in run.report.diagnoses["timings_lost"]


def test_regions_nest(run):
    assert run.timings["inner region"].mean == pytest.approx(40, abs=3)
    assert run.timings["outer region"].mean == pytest.approx(140, abs=18)
    assert run.timings["inner region"].kind == "region"


def test_a_long_call_is_whole(run):
    timing = run.timings["long_call"]
    assert timing.maximum == pytest.approx(run.true["long_call"], rel=0.001)
    assert timing.own == pytest.approx(timing.maximum, rel=0.0001)


def test_calls_under_way_at_a_stop_go_on_afterwards(run):
    timings = run.timings
    assert timings["half_profiled"].total - timings["half_profiled"].own == pytest.approx(
        202, abs=30
    )
    assert timings["main"].total > timings["long_call"].total + timings["mix"].total


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_exceptions_end_the_calls_that_they_leave(compiler, tmp_path):
    elf = build_firmware("mps2-an385", "timing/exceptions.cpp", "TIMING", compiler=compiler)
    timings = pull_timings(elf, "mps2-an385", tmp_path).timings
    assert [timings[name].hits for name in ("thrower", "middle", "after_catch")] == [20] * 3
    assert timings["middle"].maximum < timings["after_catch"].minimum / 2
    parts = timings["main"].own + timings["middle"].total + timings["after_catch"].total
    assert timings["main"].total == pytest.approx(parts, rel=0.001)


def test_a_tiny_recursive_function_has_one_own_time_timed_and_sampled(tmp_path):
    """Its 13 instructions a call become 20 with the calls of the hooks."""
    board = "mps2-an385"
    true = pull_with_truth(build_firmware(board, DEMO), board, tmp_path).instructions()["fibonacci"]
    elf = build_firmware(board, DEMO, "TIMING")
    gmonpull(elf, "--qemu", board, "--rate", 20000, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    seconds = true * 2 ** describe_board(board).shift / 1e9
    assert report.timings["fibonacci"].own == pytest.approx(seconds, rel=0.12)
    assert report.functions["fibonacci"].self == pytest.approx(seconds, rel=0.2)


def test_a_coarse_counter_gives_right_means(tmp_path):
    """QEMU's Cortex-A9 has no cycle counter, and its global timer ticks every five instructions."""
    board = "xilinx-zynq-a9"
    timings = pull_timings(timed_firmware(board), board, tmp_path).timings
    assert timings["large"].mean == pytest.approx(101, abs=3)
    assert timings["long_call"].own == pytest.approx(80_000 * 102, rel=0.001)


def test_other_tasks_are_not_charged_to_their_victim(tmp_path):
    """Tasks get 1, 2 and 4 ticks in turn, and all share spin() with two handlers."""
    board = "mps2-an385"
    sources = ["stacks/scheduler.c"]
    truth = pull_with_truth(build_firmware(board, sources), board, tmp_path)
    elf = build_firmware(board, sources, "TIMING TASK_POINTER running_task")
    timings = pull_timings(elf, board, tmp_path).timings
    longest = truth.exception_cost("TIMER0_IRQHandler").mean * 2  # 1,000 turns against 500
    assert timings["spin"].maximum == pytest.approx(longest, rel=0.03)
    assert timings["TIMER0_IRQHandler"].hits == 700
    assert timings["log_forever"].total / timings["compute"].total == pytest.approx(
        4.5 / 2, rel=0.05
    )
    assert timings["main"].total < 5000


@pytest.mark.parametrize("board", slow_but_for(["mps2-an385", "virt-a15"], BOARDS))
def test_regions_need_no_compiler_flag_and_leave_out_untimed_handlers(board, tmp_path):
    elf = build_firmware(board, SOURCES, "REGIONS", flags(board))
    report = pull_timings(elf, board, tmp_path)
    timings = report.timings
    assert not report.diagnoses
    assert {timing.kind for timing in timings.values()} == {"region"}
    assert timings["inner region"].mean == pytest.approx(40, abs=3)
    assert timings["busy region"].own == pytest.approx(timings["quiet region"].own, rel=0.005)


def test_a_full_table_counts_what_it_loses(tmp_path):
    board = "mps2-an385"
    whole = pull_timings(timed_firmware(board), board, tmp_path)
    elf = build_firmware(
        board, SOURCES, f"TIMING TIMING_DEPTH {DEPTH} TIMING_SLOTS 8", flags(board)
    )
    full = pull_timings(elf, board, tmp_path)
    assert len(full.timings) == 8
    for name, timing in full.timings.items():
        assert timing.hits == whole.timings[name].hits
    assert full.summary.timing_lost_slots > whole.timings["mostly_quick"].hits
    assert "TIMING_SLOTS" in gmonreport(elf, "--format", "timing", cwd=tmp_path).stdout


@pytest.mark.parametrize("board", ["microbit", "mps2-an385"])
def test_a_table_that_is_just_full_keeps_every_call_routine(board, tmp_path):
    """The 32 regions run 100 times before a reset, and then again in the opposite order."""
    elf = build_firmware(board, "timing/crowded.c", "REGIONS TIMING_SLOTS 32")
    truth = pull_with_truth(elf, board, tmp_path)
    detours = truth.call_cost("bareprof_detour_enter").count
    assert detours < 2 * 32 + 100  # the first calls, and the calibration's
    timings = pull_timings(elf, board, tmp_path).timings.values()
    assert [timing.hits for timing in timings] == [100] * 32
    assert [timing.mean for timing in timings] == pytest.approx([20] * 32, abs=8)


def test_the_report_has_its_columns_from_a_saved_dump(tmp_path):
    elf = timed_firmware("mps2-an385")
    run_firmware("mps2-an385", elf, cwd=tmp_path)
    gmonpull(elf, "--file", "bareprof.dump", cwd=tmp_path)
    lines = gmonreport(elf, "--format", "timing", cwd=tmp_path).stdout.splitlines()
    rows = [line.split() for line in lines]
    assert "Func Time % Func+Child Time % Hit Count Function".split() in rows
    assert ["10,000", "mostly_quick"] in [row[-2:] for row in rows]
