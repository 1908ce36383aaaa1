"""What every board must pass. For one board: pytest tests/e2e/test_conformance.py -k BOARD"""

import re
from types import SimpleNamespace

import pytest

from support import conformance
from support.conformance import ROUNDS
from support.debug_servers import qemu_gdb
from support.firmware import BOARDS, describe_board
from support.report import load
from support.tools import gmonpull, run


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


def test_shares_are_within_sampling_noise(work):
    conformance.assert_shares_are_within_noise(work)


def test_seconds_are_right(work):
    conformance.assert_seconds_are_right(work)


def test_the_work_is_untouched_and_follows_its_source(work):
    conformance.check_work(work)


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
    conformance.check_preemption(done)
    share = done.truth.shares()["handler_work"]
    assert done.report.share("handler_work") == pytest.approx(share, abs=0.1)
    conformance.assert_seconds_are_right(done)


def test_masked_time_is_kept_and_shown(board, elf, tmp_path):
    done = conformance.profile(elf, board, tmp_path, "masked", rounds=10)
    conformance.check_masked(done)
    summary = done.report.summary
    share = done.truth.shares()["heavy"]
    assert summary.masked_seconds / summary.firmware_seconds == pytest.approx(share, abs=0.05)
    conformance.assert_seconds_are_right(done)


@pytest.mark.parametrize("scenario", ["idle", "fault", "overflow", "library"])
def test_scenario(board, elf, scenario, tmp_path):
    conformance.CHECKS[scenario](conformance.profile(elf, board, tmp_path, scenario))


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
    conformance.check_unheard(SimpleNamespace(report=load(elf, tmp_path / "gmon.out")))
