"""The sampler leaves real-time firmware as it is, and is charged to none of it."""

import pytest
from pytest import approx

from support.accuracy import noise
from support.firmware import build_firmware, describe_board, run_firmware
from support.report import load
from support.scenarios import choose, sources
from support.tools import gmonpull

M3, M0 = "mps2-an385", "microbit"
SYSTICK = "TIMER SYSTICK TIMER_HZ 25000000"


@pytest.fixture
def profile(tmp_path):
    def run(scenario, *options, board=M3, enable="", source="real_time"):
        elf = choose(build_firmware(board, sources(source), enable), board, scenario, tmp_path)
        pull = gmonpull(elf, "--qemu", board, *options, cwd=tmp_path, timeout=60)
        report = load(elf, tmp_path / "gmon.out")
        report.printed = pull.stdout
        return report

    return run


@pytest.mark.parametrize("board, enable", [(M3, ""), (M3, "STACKS"), (M0, "")])
@pytest.mark.parametrize("options", [[], ["--no-drain"]])
def test_a_sample_does_not_end_a_sleep(profile, board, enable, options):
    report = profile("pass_for_each_wake_up", *options, board=board, enable=enable)
    assert report.printed == "200 passes\n"
    assert report.summary.seconds == approx(2, abs=0.01)
    assert report.summary.load.share == approx(0.1, abs=0.015)
    assert report.summary.masked_seconds < 0.003


def test_no_event_is_so_soon_that_it_ends_a_sleep(profile):
    assert profile("sleep_very_often", "--rate", 40000).printed == "0 empty\n"


@pytest.mark.parametrize("board", [M3, M0])
def test_a_sleep_that_goes_on_keeps_every_register(profile, board):
    assert profile("keep_registers_in_sleep", board=board).printed == f"{20 * 27} kept\n"


def test_a_core_that_nothing_wakes_is_still_profiled_for_its_duration(profile):
    summary = profile("sleep_for_ever", "--duration", "2.5s").summary
    assert summary.seconds == approx(2.5, abs=0.005)
    assert summary.load.share == approx(0.004, abs=0.002)


@pytest.mark.parametrize("board", [M3, M0])
@pytest.mark.parametrize("options", [[], ["--no-drain"]])
def test_a_handler_at_the_timers_priority_is_named(profile, board, options):
    report = profile("tick_at_the_timers_priority", "--rate", 4000, *options, board=board)
    # Two turns of 50 instructions, and about 20 around them, every 50 us.
    share = 120 * 2 ** describe_board(board).shift / 50e3
    assert report.share("SysTick_Handler") == approx(share, abs=noise(share, 4000))
    assert report.share("shallow") == approx(1 - share, abs=0.01 + noise(share, 4000))


@pytest.mark.parametrize("board, rate", [(M3, 10000), (M0, 1000)])
def test_the_walk_is_charged_to_neither_deep_nor_shallow_code(profile, board, rate):
    report = profile("work_deep_and_shallow", "--rate", rate, board=board, enable="STACKS")
    for name in ("deep", "shallow"):
        # Each of the 200 stretches may gain or lose a sample at either end.
        assert report.functions[name].self == approx(0.406, abs=2.5 * 200**0.5 / rate)


@pytest.mark.parametrize("enable", ["", "STACKS STACK_BYTES 1024"])
def test_another_interrupt_does_not_wait_for_the_samplers_work(enable, tmp_path):
    """With no host, as on a chip. A walk and an eviction take thousands of instructions."""
    elf = build_firmware(M3, sources("real_time"), f"{enable} RATE 10000")
    done = run_firmware(M3, choose(elf, M3, "measure_latency", tmp_path), cwd=tmp_path)
    ticks = int((done.stdout + done.stderr).split()[0])
    assert 20 < ticks * 40 / 32 < 400


def test_a_request_is_obeyed_soon_after_a_host_has_restarted_a_long_profile(tmp_path):
    elf = build_firmware(M3, sources("real_time"), "RATE 10000")
    done = run_firmware(M3, choose(elf, M3, "ask_after_a_long_run", tmp_path), cwd=tmp_path)
    assert 0 < int((done.stdout + done.stderr).split()[0]) < 100, "the runtime promises 64"


def test_a_handler_within_the_first_sample_is_not_taken_for_the_profiler(profile):
    report = profile("preempt_the_first_sample", enable="STACKS")
    assert report.functions["<in any handler>"].self == approx(0.05, abs=0.003)
    assert report.summary.overhead_seconds < 0.005


@pytest.mark.parametrize("options", [[], ["--no-drain"]])
def test_a_handler_may_reset_or_stop_the_profile_in_mid_sample(profile, options):
    enable = "STACKS STACK_BYTES 1024"
    report = profile("control_from_a_handler", "--rate", 20000, *options, enable=enable)
    assert report.functions["shallow"].self == approx(0.1, rel=0.05)
    assert "deep" not in report.functions


@pytest.mark.parametrize("scenario", ["stop_with_an_event_pending", "dump_with_an_event_pending"])
def test_systick_can_be_stopped_with_its_exception_pending(profile, scenario):
    report = profile(scenario, enable=SYSTICK, source="systick_timer")
    assert report.printed == "survived\n"
    assert report.summary.masked_seconds == approx(0.1, abs=0.002)


def test_systick_that_an_earlier_boot_left_running_is_still_ours(profile):
    report = profile("restart_by_a_jump", enable=SYSTICK, source="systick_timer")
    assert report.printed == "survived\n"
    assert report.functions["work"].self == approx(0.2, abs=0.025)


@pytest.mark.parametrize("options", [[], ["--no-drain"]])
def test_high_interrupt_numbers_have_their_own_contexts(tmp_path, options):
    elf = build_firmware("virt-rv32", "accuracy/high_interrupt.c")
    gmonpull(elf, "--qemu", "virt-rv32", *options, cwd=tmp_path)
    contexts = load(elf, tmp_path / "gmon.out").contexts
    assert len(contexts) == 4
    assert {451, 901} < {context.id for context in contexts.values()}
    assert [context.share for context in contexts.values()] == approx([0.25] * 4, abs=0.03)
