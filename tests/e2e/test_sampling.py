"""Sampled time, on firmware whose use of time is known by construction."""

import pytest
from pytest import approx

from support.accuracy import compare, noise
from support.firmware import build_firmware, describe_board
from support.report import load
from support.scenarios import choose, sources
from support.tools import gmonpull, gmonreport, run

# One of each timer width and instruction set.
BOARDS = ["mps2-an385", "microbit"]
every_board = pytest.mark.parametrize("board", BOARDS)


@pytest.fixture
def board():
    return BOARDS[0]


@pytest.fixture
def firmware(board, tmp_path):
    elf = build_firmware(board, sources("sampling"), "CALLS")
    return lambda scenario: choose(elf, board, scenario, tmp_path)


@pytest.fixture
def profile(firmware, board, tmp_path):
    def run_scenario(scenario, *options):
        elf = firmware(scenario)
        pull = gmonpull(elf, "--qemu", board, *options, cwd=tmp_path, timeout=60)
        report = load(elf, tmp_path / "gmon.out")
        report.elf, report.printed, report.said = elf, pull.stdout, pull.stderr
        return report

    return run_scenario


def seconds(report, name):
    return report.share(name) * report.summary.firmware_seconds


@every_board
def test_work_in_step_with_the_sampling_rate_gets_its_share(profile):
    report = profile("work_in_step_with_the_tick", "--rate", 1000)
    assert report.share("first") == approx(0.19, abs=noise(0.19, 2000))
    assert report.summary.seconds == approx(2, abs=0.004)


@every_board
def test_sleep_is_shown_as_idle(profile):
    report = profile("work_and_sleep", "--duration", "1s")
    assert report.summary.seconds == approx(1, abs=0.003)
    assert report.share("<idle>") == approx(0.8, abs=0.01)
    assert report.summary.idle_seconds == approx(0.8, abs=0.02)
    assert report.share("work_and_sleep") < 0.005


@every_board
@pytest.mark.parametrize("rate", [1000, 10000])
def test_masked_time_is_kept_and_shown_with_where_it_ended(profile, rate):
    report = profile("mask_3_ms_in_10", "--rate", rate)
    assert report.summary.firmware_seconds == approx(3, rel=0.01)
    assert report.summary.masked_seconds == approx(0.9, abs=0.045)
    assert report.share("<masked>") == approx(0.3, abs=0.015)
    assert report.share("second") == approx(0.7, abs=0.015)
    assert report.masked_ends[0].name == "critical_section"
    assert report.masked_ends[0].seconds == approx(report.summary.masked_seconds, rel=0.02)


@every_board
def test_a_whole_second_of_masked_time_is_kept(profile):
    report = profile("mask_for_a_second", "--rate", 10000, "--no-drain")
    assert report.summary.masked_seconds == approx(1, abs=0.001)


@every_board
def test_other_handlers_are_sampled(profile):
    report = profile("work_in_a_handler", "--rate", 5000)
    assert report.share("SysTick_Handler") == approx(0.3, abs=noise(0.3, 2500))
    assert report.contexts["SysTick_Handler"].share == approx(0.3, abs=noise(0.3, 2500))
    assert report.summary.masked_seconds < 0.001


def test_more_than_65535_samples_at_one_address(profile):
    report = profile("stay_at_one_address", "--rate", 50000, "--duration", "2s", "--no-drain")
    assert report.summary.events > 65535
    assert report.share("stay_at_one_address") > 0.999
    assert report.summary.seconds == approx(2, abs=0.001)


@every_board
def test_a_rate_too_high_for_the_chip_does_not_stop_the_firmware(profile):
    report = profile("try_many_rates", "--rate", 100000, "--no-drain")
    assert seconds(report, "first") == approx(0.3, rel=0.05)


@every_board
@pytest.mark.parametrize("rate", [50, 1000, 7919])
def test_a_run_of_two_seconds_takes_two_seconds(profile, rate):
    summary = profile("run_two_seconds", "--rate", rate).summary
    # Each move of a CMSDK timer's deadline loses the ticks between a read and a write.
    drift = 3 * summary.samples / summary.timer_hz
    assert summary.seconds == approx(2, abs=0.001 + 1 / rate + drift)
    assert summary.rate_hz == approx(rate, rel=0.001)
    assert summary.masked_seconds == 0


@every_board
def test_a_change_of_rate_keeps_seconds_and_shares(firmware, board, tmp_path):
    both = compare(firmware("change_rate_midway"), board, tmp_path)
    assert both.report.summary.seconds == approx(2, abs=0.003)
    for name, rate in (("first_until", 1000), ("second_until", 8000)):
        true = both.truth.instructions()[name] * both.instruction_seconds
        assert both.report.functions[name].events == approx(true * rate, rel=0.02)
        assert seconds(both.report, name) == approx(true, rel=0.015)


def test_rate_zero_and_a_fifth_rate_are_refused(profile):
    report = profile("try_many_rates")
    assert "nyyyny" in report.printed
    assert seconds(report, "first") == approx(0.3, abs=0.005)
    assert report.summary.events == approx(50 * (1 + 2 + 3 + 4 + 4 + 2), rel=0.03)


@every_board
def test_nothing_is_gathered_between_stop_and_start(profile):
    report = profile("stop_and_start")
    assert "second" not in report.functions
    assert (report.calls("first"), report.calls("third")) == (1, 2)
    assert seconds(report, "first") == approx(0.1, abs=0.003)
    assert seconds(report, "third") == approx(0.2, abs=0.004)


@every_board
def test_windows_shorter_than_a_period_add_up(profile):
    report = profile("profile_short_windows")
    assert "second" not in report.functions
    assert report.calls("first") == 2000
    assert seconds(report, "first") == approx(0.2, abs=2 * noise(0.1, 2000))


@every_board
@pytest.mark.parametrize("options", [[], ["--no-drain"]])
def test_reset_forgets_and_keeps_the_state(profile, options):
    report = profile("reset_midway", *options)
    assert not {"first", "second"} & set(report.functions)
    assert report.arcs() == {("reset_midway", "third"): 1}
    assert report.summary.firmware_seconds == approx(0.2, abs=0.002)


def test_samples_outside_every_function_have_a_row(profile):
    report = profile("run_code_outside_every_function")
    assert report.share("<outside>") == approx(0.25, abs=0.01)
    assert report.share("first") == approx(0.75, abs=0.01)
    assert sum(function.share for function in report.functions.values()) == approx(1)


@pytest.mark.parametrize("scenario", ["lose_the_interrupt", "lose_the_timers_clock"])
def test_a_timer_that_never_fires_leaves_call_counts_and_a_cause(profile, scenario, tmp_path):
    report = profile(scenario)
    assert (report.calls("first"), report.calls("second")) == (1, 1)
    assert "timer_never_fired" in report.diagnoses
    assert "gmon.out: 0 samples" in report.said
    text = gmonreport(report.elf, "-b", cwd=tmp_path)
    assert "timer" in text.stdout + text.stderr
    assert "nan" not in text.stdout.lower().split()


def test_firmware_runs_on_when_nobody_serves_semihosting(firmware, board, tmp_path):
    qemu = [*describe_board(board).qemu, "-no-reboot", "-serial", "stdio"]
    done = run(*qemu, "-kernel", firmware("outlive_semihosting"), cwd=tmp_path, timeout=30)
    assert done.stdout == "alive\n"
