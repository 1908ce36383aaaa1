"""What every board must pass. For one board: pytest tests/e2e/test_conformance.py -k BOARD"""

import re

import pytest

from support import conformance
from support.debug_servers import qemu_gdb
from support.firmware import BOARDS, describe_board
from support.report import load
from support.tools import gmonpull, run

ROUNDS = 20


@pytest.fixture(scope="module", params=BOARDS)
def board(request):
    return request.param


@pytest.fixture(scope="module")
def elf(board):
    return conformance.build(board)


@pytest.fixture(scope="module")
def work(board, elf, tmp_path_factory):
    return conformance.profile(elf, board, tmp_path_factory.mktemp("work"), "work", rounds=ROUNDS)


def test_gmonpull_lists_the_board(board):
    assert re.search(rf"^ *{board} ", gmonpull("--list-boards").stdout, re.MULTILINE)


def test_arcs_are_exact(work):
    conformance.assert_arcs_are_exact(work)
    assert conformance.work_arcs(ROUNDS).items() <= work.report.arcs().items()


def test_shares_are_within_sampling_noise(work):
    conformance.assert_shares_are_within_noise(work)
    assert work.report.summary.masked_seconds < 0.005 * work.report.summary.seconds


def test_seconds_are_right(work):
    conformance.assert_seconds_are_right(work)


def test_arguments_and_naked_functions_are_untouched(work):
    assert work.output == f"intact {ROUNDS * 50}, naked 42\n"


def test_runtime_uses_no_floating_point_register(board, elf):
    conformance.assert_runtime_has_no_floating_point(board, elf)


def test_gnu_gprof_reads_the_profile(work):
    gprof = describe_board(work.board).tools + "gprof"
    flat = run(gprof, "-b", "-p", work.elf, work.folder / "gmon.out").stdout
    rows = re.findall(r"(?m)^ *([\d.]+) +\S+ +\S+ +(\d+) +\S+ +\S+ +(\w+)$", flat)
    rows = {name: (float(percent), int(calls)) for percent, calls, name in rows}
    for name in ("light", "heavy", "in_ram", "crowded", "leaf"):
        assert rows[name][1] == work.report.calls(name)
    ratio = work.report.share("heavy") / work.report.share("in_ram")
    assert rows["heavy"][0] / rows["in_ram"][0] == pytest.approx(ratio, rel=0.02)


def test_counts_are_exact_under_preemption_and_handlers_are_sampled(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "preemption")
    ticks = int(done.output.split()[1])
    assert ticks > 1000
    assert done.report.arcs()["shared", "leaf"] == 30000 + ticks
    assert done.report.calls("on_tick") == ticks
    handlers = [each for name, each in done.report.contexts.items() if name.endswith("_Handler")]
    assert len(handlers) == 1
    share = done.truth.shares()["handler_work"]
    assert done.report.share("handler_work") == pytest.approx(share, abs=0.1)
    conformance.assert_seconds_are_right(done)


def test_masked_time_is_kept_and_shown(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "masked", rounds=10)
    summary = done.report.summary
    share = done.truth.shares()["heavy"]
    assert summary.masked_seconds / summary.firmware_seconds == pytest.approx(share, abs=0.05)
    conformance.assert_seconds_are_right(done)


def test_sleep_is_idle_time(board, elf, tmp_path):
    summary = conformance.profile(elf, board, tmp_path, "idle").report.summary
    assert summary.idle_seconds > 0.95 * summary.firmware_seconds


def test_fault_is_named(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "fault", status=1)
    assert "crash" in done.truth.pull.stderr and "overflowed" not in done.truth.pull.stderr
    assert done.report.arcs()["crash", "light"] == 1


def test_stack_overflow_leaves_the_profile_whole(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "overflow", status=1)
    assert done.report.summary.fault is not None
    assert "overflowed its stack" in done.report.diagnoses["faulted"]
    assert done.report.calls("bottomless") == pytest.approx(
        done.truth.hooked()["bottomless"], abs=1
    )


def test_c_library_works(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "library", status=7)
    assert done.output == "bottles, missing 1, constructed 3, huge 0"
    assert "to stderr\n" in done.truth.pull.stderr
    assert done.report.arcs()["construct", "leaf"] == 1


def test_pull_over_the_gdb_port(board, elf, tmp_path):
    elf = conformance.prepare(elf, board, tmp_path, "work", rounds=ROUNDS)
    with qemu_gdb(board, elf, at_reset=True) as address:
        gmonpull(elf, "--gdb", address, "--rate", conformance.rate(board), cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert conformance.work_arcs(ROUNDS).items() <= report.arcs().items()
    assert report.share("heavy") > report.share("in_ram") > report.share("light") > 0


def test_firmware_runs_on_with_no_debugger(board, elf, tmp_path):
    elf = conformance.prepare(elf, board, tmp_path, "unheard")
    with qemu_gdb(board, elf, "-semihosting-config", "enable=off", at_reset=True) as address:
        gmonpull(elf, "--gdb", address, "--duration", "30s", cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert report.summary.fault is None
    assert report.arcs()["main", "light"] == 1
