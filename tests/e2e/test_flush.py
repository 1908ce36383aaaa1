"""bareprof_flush, and dumps of several windows, from firmware that sleeps and takes interrupts."""

import functools
import os
import pty
import signal
import termios

import pytest
from pytest import approx

from support.debug_servers import qemu_gdb
from support.firmware import FIRMWARE, WAKER, run_firmware
from support.own import BOARD, RUNTIME, link_own
from support.processes import finish, read_until, started, wait_until
from support.report import load
from support.symbols import Symbols
from support.tools import GMONPULL, gmonpull

ROUNDS = 300
SECONDS_A_ROUND = {"heavy": 0.003, "light": 0.001, "on_tick": 0.0005}
PLAIN, STACKS = "CALLS", "CALLS STACKS"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @functools.cache
    def build(keywords):
        elf = tmp_path_factory.mktemp("built") / "app.elf"
        sources = [FIRMWARE / "flush" / "main.c", RUNTIME]
        return Symbols(link_own(elf, keywords, sources))

    return build


@pytest.fixture
def firmware(built, tmp_path):
    def patch(keywords=PLAIN, flush=0, dump=0, reset=0, rounds=ROUNDS):
        steps = dict(flush_step=flush, dump_step=dump, reset_step=reset, rounds=rounds)
        return built(keywords).patched(tmp_path / "app.elf", **steps)

    return patch


def uart_lines(elf):
    run_firmware(BOARD, elf, *WAKER, "-serial", "file:uart.log", cwd=elf.parent)
    return (elf.parent / "uart.log").read_bytes().splitlines(keepends=True)


def read_log(elf, lines):
    (elf.parent / "console.log").write_bytes(b"".join(lines))
    said = gmonpull(elf, "--file", "console.log", cwd=elf.parent).stderr
    return load(elf, elf.parent / "gmon.out"), said


def assert_rounds(report, rounds=ROUNDS):
    """Calls are exact, and the samples cover the same rounds."""
    assert (report.calls("heavy"), report.calls("light")) == (rounds, rounds)
    for name, seconds in SECONDS_A_ROUND.items():
        # Each stretch of work may gain or lose a sample at either end.
        noise = 0.001 * 2.5 * rounds**0.5
        assert report.functions[name].self == approx(rounds * seconds, abs=noise), name
    assert report.summary.load.share == approx(0.45, abs=0.03)


@pytest.mark.parametrize("keywords", [PLAIN, STACKS])
@pytest.mark.parametrize("step", [2, 50], ids=["the ring has room", "the ring overflows"])
def test_flushes_give_the_whole_profile(firmware, keywords, step):
    elf = firmware(keywords, flush=step)
    report, said = read_log(elf, uart_lines(elf))
    assert_rounds(report)
    assert report.summary.lost_events == 0 and said.count("\n") == 1
    assert report.share("send") < 0.005
    if keywords == STACKS:
        assert ("reset", "main", "heavy") in report.stacks()


def test_a_flush_sends_only_what_is_new(firmware):
    short, long = (
        len(b"".join(uart_lines(firmware(flush=10, rounds=rounds)))) for rounds in (300, 600)
    )
    # A sample is 8 bytes, and a line of six has 14 characters for each.
    assert 3000 * 11 < long - short < 3000 * 17


def test_a_log_that_begins_in_mid_run_has_calls_and_samples_of_the_same_time(firmware):
    elf = firmware(flush=5, rounds=600)
    lines = uart_lines(elf)
    report, _ = read_log(elf, lines[len(lines) // 4 :])
    assert 300 < report.calls("heavy") < 450
    assert_rounds(report, report.calls("heavy"))


def test_a_damaged_line_costs_one_flush_and_is_named(firmware):
    elf = firmware(flush=5)
    lines = uart_lines(elf)
    whole = read_log(elf, lines)[0].summary.events
    number = [index for index, line in enumerate(lines) if line.startswith(b"flushing")][30] + 3
    lines[number - 1] = lines[number - 1][:20] + lines[number - 1][24:]
    report, said = read_log(elf, lines)
    assert f"line {number}: " in said
    assert 6 <= report.summary.lost_events <= 50  # one flush has 50
    assert report.summary.events + report.summary.lost_events == whole
    assert report.calls("heavy") == ROUNDS


def test_a_repeated_line_counts_once(firmware):
    elf = firmware(flush=5)
    lines = uart_lines(elf)
    number = [index for index, line in enumerate(lines) if line.startswith(b"flushing")][30] + 2
    whole = read_log(elf, lines)[0].summary.events
    assert read_log(elf, lines[: number + 1] + lines[number:])[0].summary.events == whole


@pytest.mark.parametrize(
    "steps",
    [dict(dump=100, reset=100), dict(dump=50, reset=100)],
    ids=["a dump a window", "two dumps a window"],
)
def test_windows_add_up(firmware, steps):
    elf = firmware(**steps)
    report, said = read_log(elf, uart_lines(elf))
    assert "3 windows" in said
    assert (report.calls("heavy"), report.calls("light")) == (approx(ROUNDS, abs=1),) * 2
    assert report.functions["heavy"].self == approx(0.9, abs=0.04)


def test_a_reset_takes_nothing_from_a_reader_of_flushes(firmware):
    elf = firmware(flush=10, reset=13)
    assert_rounds(read_log(elf, uart_lines(elf))[0])


@pytest.mark.parametrize("steps", [dict(dump=100), dict(flush=10)], ids=["dumps", "flushes"])
def test_boots_add_up(firmware, steps):
    elf = firmware(**steps)
    report, said = read_log(elf, uart_lines(elf) * 2)
    assert "2 windows or boots" in said
    assert_rounds(report, 2 * ROUNDS)


def test_a_window_whose_dump_is_damaged_is_not_dropped_in_silence(firmware):
    elf = firmware(dump=150, reset=150)
    lines = uart_lines(elf)
    report, said = read_log(elf, [lines[0], b"#bp:noise" + lines[1][20:], *lines[2:]])
    assert "line 2: " in said and "window of that dump is missing" in said
    assert report.calls("heavy") == 150


def test_dumps_of_an_earlier_build_in_the_log_are_left_out(firmware):
    earlier = uart_lines(firmware(STACKS, dump=ROUNDS))
    elf = firmware(dump=ROUNDS)
    report, said = read_log(elf, earlier + uart_lines(elf))
    assert "1 of the dumps are left out" in said
    assert_rounds(report)


def test_under_qemu_both_gmonpull_and_the_uart_get_everything(firmware):
    elf = firmware(flush=20)
    uart = gmonpull(elf, "--qemu", BOARD, "-o", "direct.out", cwd=elf.parent).stdout
    assert_rounds(load(elf, elf.parent / "direct.out"))
    assert_rounds(read_log(elf, [uart.encode()])[0])


def test_a_serial_pull_goes_on_until_it_is_ended(firmware):
    elf = firmware(flush=10)
    log = b"".join(uart_lines(elf))
    board, port = pty.openpty()
    command = [GMONPULL, elf, "--serial", os.ttyname(port)]
    with open(board, "wb", buffering=0) as wire, started(*command, cwd=elf.parent) as process:
        wait_until(lambda: termios.tcgetattr(port)[4] == termios.B115200)
        os.close(port)
        for line in [*log.splitlines(keepends=True), b"done\n"]:
            wire.write(line)
        assert b"#bp:" not in read_until(process.stdout, b"done")
        process.send_signal(signal.SIGINT)
        finish(process)
    assert_rounds(load(elf, elf.parent / "gmon.out"))


def test_a_timed_pull_keeps_every_window_after_the_first(firmware):
    elf = firmware(reset=10, rounds=1000)
    gmonpull(elf, "--qemu", BOARD, "--duration", "3.1s", cwd=elf.parent)
    report = load(elf, elf.parent / "gmon.out")
    assert report.calls("heavy") == approx(300, abs=6)
    assert report.functions["heavy"].self == approx(0.003 * report.calls("heavy"), rel=0.05)
    assert not report.diagnoses


def test_a_probe_keeps_every_window_after_the_first(firmware):
    elf = firmware(reset=2, rounds=40)
    with qemu_gdb(BOARD, elf, *WAKER, at_reset=True) as address:
        gmonpull(elf, "--gdb", address, cwd=elf.parent)
    report = load(elf, elf.parent / "gmon.out")
    assert report.calls("heavy") == 38
    assert report.functions["heavy"].self == approx(38 * 0.003, rel=0.15)
