"""Sleep, late samples and the CPU's load: made-up captures of hand-written code."""

import pytest
from pytest import approx

from support import capture as made
from support.capture import (
    EXACT,
    BEHIND_HANDLER,
    HANDLER_APART,
    LATE,
    MAIN_THREAD,
    PERHAPS_BEHIND,
    Capture,
)
from support.images import A9, M3, RV32, link
from support.labelled import Firmware
from support.tools import gmonreport

pytestmark = pytest.mark.host
EMULATED = 32
SVC, PENDSV, SYSTICK, UART, UNUSED_IRQ, TIMER_IRQ = 11, 14, 15, 16, 17, 18


@pytest.fixture(scope="module", params=[M3, A9, RV32], ids=["thumb", "arm", "riscv"])
def sleeps(request, tmp_path_factory):
    elf = link(request.param, ["sleeps.S", "macros.h"])
    return Firmware(elf, tmp_path_factory.mktemp("sleeps"))


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    elf = link(M3, ["kernel.c"], "-O1", "-Wl,--section-start=.vectors=0", entry="main")
    return Firmware(elf, tmp_path_factory.mktemp("kernel"))


def row_for(firmware, label, flags=0, stack=()):
    features = HANDLER_APART | (made.STACKS if stack else 0)
    stack = [getattr(firmware, frame) for frame in stack]
    rows = firmware.events(getattr(firmware, label), features=features, flags=flags, stack=stack)
    return next(iter(rows), None)


def labels(firmware, start):
    found = [symbol.name for symbol in firmware.symbols.all if symbol.name.startswith(start)]
    assert len(found) >= 5
    return found


@pytest.mark.parametrize("flags", [0, LATE, LATE | PERHAPS_BEHIND])
def test_a_sample_where_a_masked_sleep_ends_is_idle(sleeps, flags):
    rows = {label: row_for(sleeps, label, flags) for label in labels(sleeps, "woke")}
    assert rows == dict.fromkeys(rows, "<idle>")


def test_a_late_sample_where_a_critical_section_ends_is_masked(sleeps):
    rows = {label: row_for(sleeps, label, LATE) for label in labels(sleeps, "unmasked")}
    assert rows == dict.fromkeys(rows, "<masked>")
    assert not any(row_for(sleeps, label).startswith("<") for label in rows)


def test_a_late_sample_elsewhere_is_the_chips_own_delay(sleeps):
    assert row_for(sleeps, "awake_three_later", LATE) == "with_hooks"
    assert row_for(sleeps, "in_hook", LATE) == "hook"
    assert row_for(sleeps, "after_plain_sleep", LATE) == "<idle>"
    capture = Capture(features=HANDLER_APART)
    capture.sample(sleeps.in_hook, 1000, flags=LATE)
    report = sleeps.report(capture)
    assert report.summary.samples == 1000 and not report.diagnoses


def test_a_sample_that_the_profiler_held_off_is_overhead(sleeps):
    assert row_for(sleeps, "in_profiler", LATE) is None


def test_a_loop_that_follows_the_unmask_keeps_its_own_time(sleeps):
    assert row_for(sleeps, "in_loop") == "into_a_loop"
    assert row_for(sleeps, "in_loop", LATE) == "<idle>"


@pytest.mark.parametrize("target", [M3, RV32], ids=["thumb", "riscv"])
def test_a_sleep_under_the_priority_mask(target, tmp_path):
    firmware = Firmware(link(target, ["sleeps.S", "macros.h"]), tmp_path)
    assert row_for(firmware, "after_priority_sleep", LATE) == "<idle>"
    assert row_for(firmware, "after_priority_sleep") == "by_priority"


@pytest.mark.parametrize(
    "stack, row",
    [
        (["after_sleepers_exit", "after_restore_mask"], "<idle>"),
        (["after_by_tail_call"], "<idle>"),
        (["after_sections_exit", "after_restore_mask"], "<masked>"),
        ([], "<idle or masked>"),
    ],
)
def test_callers_tell_what_a_shared_routine_ended(sleeps, stack, row):
    assert row_for(sleeps, "in_shared_routine", LATE, stack) == row


def test_time_that_may_be_idle_or_masked_gives_a_range_of_loads(sleeps):
    capture = Capture(features=HANDLER_APART)
    capture.sample(sleeps.in_shared_routine, 90_000, flags=LATE)
    capture.sample(sleeps.in_hook, 10_000)
    report = sleeps.report(capture)
    assert (report.summary.load.low, report.summary.load.high) == approx((0.1, 1), abs=0.003)
    assert "STACKS" in report.diagnoses["idle_unsure"]
    assert gmonreport(sleeps.elf, sleeps.path).stdout.startswith("CPU load  between 9.8% and 100")


def test_in_an_rtos_only_the_idle_task_sleeps(sleeps):
    capture = Capture(features=HANDLER_APART | made.TASKS)
    for events, name in [(70, b"IDLE"), (30, b"net")]:
        task = capture.context(made.TASK, 0x20000000 + events, name)
        capture.sample(sleeps.in_shared_routine, events, context=task, flags=LATE)
    report = sleeps.report(capture)
    assert (report.share("<idle>"), report.share("<masked>")) == approx((0.7, 0.3))


@pytest.mark.parametrize("features", [HANDLER_APART, EXACT])
def test_a_loop_around_a_sleep_that_ends_at_once_is_idle(sleeps, features):
    places = sleeps.before_poll, sleeps.in_poll, sleeps.at_end_of_poll, sleeps.after_poll
    assert sleeps.events(*places, features=features) == {"<idle>": 2, "polls": 2}


def test_a_timer_that_was_held_off_until_the_stop_never_fired(sleeps):
    capture = Capture(features=HANDLER_APART)
    capture.sample(sleeps.unmasked_never, 500, flags=LATE)
    assert list(sleeps.report(capture).diagnoses) == ["timer_never_fired"]
    capture.sample(sleeps.in_hook, 500)
    assert not sleeps.report(capture).diagnoses


def test_a_blind_runtime_is_late_at_a_direct_wake_only_behind_a_handler(sleeps):
    capture = Capture(features=HANDLER_APART)
    capture.rival(40)
    capture.sample(sleeps.woke_in_caller, 600)
    capture.sample(sleeps.woke_in_caller, 100, flags=LATE | PERHAPS_BEHIND)
    capture.sample(sleeps.woke_tickless, 300, flags=LATE | PERHAPS_BEHIND)
    report = sleeps.report(capture)
    assert report.summary.load.share == approx(0.1)
    assert "may be too low" in report.diagnoses["load_unsure"]


@pytest.mark.parametrize("features, load", [(EMULATED, 0.3), (0, 0)])
def test_only_a_handler_makes_an_emulator_wake_late(sleeps, features, load):
    capture = Capture(features=HANDLER_APART | features)
    capture.rival(40)
    capture.sample(sleeps.woke_in_caller, 700)
    capture.sample(sleeps.woke_in_caller, 300, flags=LATE)
    assert sleeps.report(capture).summary.load.share == approx(load)


def test_a_scheduler_that_spins_is_idle(sleeps):
    assert row_for(sleeps, "in_scheduler_wait") == "<idle>"
    assert row_for(sleeps, "after_scheduler_wait", LATE) == "<idle>"
    assert row_for(sleeps, "thread_ready") == "scheduler"


def behind(kernel, rivals, label="work", flags=BEHIND_HANDLER):
    capture = Capture(features=HANDLER_APART)
    for number in rivals:
        capture.rival(number)
    capture.sample(kernel.work, 890)
    capture.sample(getattr(kernel, label), 110, flags=flags)
    return capture


@pytest.mark.parametrize(
    "rivals, label, row",
    [
        ([SVC, PENDSV, SYSTICK, UNUSED_IRQ, TIMER_IRQ], "work", "<in SysTick_Handler>"),
        ([UART, SYSTICK], "work", "<in SysTick_Handler or uart_handler>"),
        ([SYSTICK], "asleep", "<in SysTick_Handler>"),
        ([SYSTICK], "unmasked", "<masked or in SysTick_Handler>"),
        ([TIMER_IRQ], "work", "<in a handler>"),
    ],
)
def test_time_behind_a_handler_goes_to_a_row_that_names_the_suspects(kernel, rivals, label, row):
    report = kernel.report(behind(kernel, rivals, label))
    assert {name: each.share for name, each in report.functions.items()} == approx(
        {"work": 0.89, row: 0.11}
    )
    assert report.contexts["main"].share == approx(0.89)
    assert report.summary.load.share == 1
    assert "lower priority" in report.diagnoses["handlers_unseen"]


def test_a_sole_suspect_can_be_chosen_as_a_handler(kernel):
    report = kernel.report(behind(kernel, [SYSTICK]), "--handler", "SysTick_Handler")
    assert report.summary.firmware_seconds == approx(0.11)


@pytest.mark.parametrize(
    "rivals, label, row",
    [([UART], "work", "<in uart_handler>"), ([UART], "unmasked", "<masked>"), ([], "work", "work")],
)
def test_a_delay_that_the_runtime_cannot_explain(kernel, rivals, label, row):
    report = kernel.report(behind(kernel, rivals, label, LATE | PERHAPS_BEHIND))
    assert report.share(row) == approx(1 if row == "work" else 0.11)


@pytest.mark.parametrize("prompt, idle", [(0, 1), (800, 0.8)])
def test_a_chip_that_is_slow_to_wake_is_still_idle(kernel, prompt, idle):
    capture = Capture(features=HANDLER_APART)
    capture.rival(UART)
    capture.sample(kernel.asleep, prompt)
    capture.sample(kernel.asleep, 200, flags=LATE | PERHAPS_BEHIND)
    assert kernel.report(capture).share("<idle>") == approx(idle)


@pytest.mark.parametrize("format", ["lines", "files", "callgrind", "folded", "tree", "dot"])
def test_each_format_has_the_suspects_row(kernel, format):
    path = behind(kernel, [SYSTICK]).write(kernel.path)
    text = gmonreport(kernel.elf, path, "--format", format, "--no-summary").stdout
    assert "<in SysTick_Handler>" in text


def with_overhead(kernel, busy, idle, hooks):
    """A further 1% of the run is in the timer's handler."""
    assert busy + idle + hooks == 990
    capture = Capture(features=HANDLER_APART, handler_ticks=10_000)
    capture.sample(kernel.work, busy)
    capture.sample(kernel.asleep, idle)
    capture.sample(kernel.bareprof_timer_handler, hooks)
    return capture


def test_each_core_bears_its_own_samplers_time(kernel):
    capture = with_overhead(kernel, busy=210, idle=780, hooks=0)
    second = capture.context(MAIN_THREAD, 0, core=1)
    capture.sample(kernel.work, 500, context=second)
    capture.sample(kernel.asleep, 300, context=second)
    capture.cores.append((1, 200_000))
    cores = kernel.report(capture).summary.cores
    assert [core.seconds for core in cores] == approx([1, 1])
    assert [core.load.share for core in cores] == approx([0.21, 0.5])
    assert [core.load.with_profiler for core in cores] == approx([0.22, 0.7])


def test_the_profilers_time_goes_back_to_idle(kernel):
    report = kernel.report(with_overhead(kernel, busy=210, idle=500, hooks=280))
    summary = report.summary
    assert (summary.seconds, summary.overhead_seconds) == approx((1, 0.29))
    assert (summary.load.share, summary.load.with_profiler) == approx((0.21, 0.5))
    assert (report.share("work"), report.share("<idle>")) == approx((0.21, 0.79))
    assert report.contexts["main"].idle_seconds == approx(0.79)
    assert not report.diagnoses
    assert gmonreport(kernel.elf, kernel.path).stdout.startswith(
        "CPU load  21.0% (18.5 to 23.6%) without the profiler, 50.0% with it\n"
    )


@pytest.mark.parametrize("idle", [0, 2])
def test_firmware_that_hardly_waits_just_ran_longer(kernel, idle):
    report = kernel.report(with_overhead(kernel, busy=500 - idle, idle=idle, hooks=490))
    assert report.summary.load.share == approx(1 - idle / 500)
    assert report.summary.returned_seconds == 0


def test_a_load_is_in_doubt_where_the_profiler_took_nearly_all_idle_time(kernel):
    report = kernel.report(with_overhead(kernel, busy=570, idle=30, hooks=390))
    assert report.summary.load.share == approx(0.57)
    assert "up to 95.0%" in report.diagnoses["load_unsure"]


def test_an_empty_loop_that_ends_main_is_idle(kernel):
    places = kernel.main_waits, kernel.main_waits + 2, kernel.Default_Handler
    assert kernel.events(*places) == {"<idle>": 2, "Default_Handler": 1}


@pytest.mark.parametrize("name", [b"IDLE", b"idle 01", b""])
def test_an_idle_task_that_never_sleeps_is_idle(kernel, name):
    capture = Capture(features=HANDLER_APART | made.TASKS)
    idle = capture.context(made.TASK, 0x20001000, name)
    capture.sample(kernel.prvIdleTask, 200, context=idle)
    capture.sample(kernel.background_job, 400, context=idle)
    capture.sample(kernel.unmasked, 100, context=idle, flags=LATE)
    capture.sample(kernel.work, 300, context=capture.context(made.TASK, 0x20002000, b"idler"))
    report = kernel.report(capture)
    assert (report.summary.load.share, report.share("<idle>")) == approx((0.3, 0.7))
    alone = kernel.report(capture, "--task", name.decode() or "task 0x20001000")
    assert alone.functions["background_job"].self == approx(0.4)


def test_without_tasks_the_idle_tasks_code_is_idle_and_tasks_are_advised(kernel):
    capture = Capture(features=HANDLER_APART, sample_table_bytes=4096)
    capture.sample(kernel.prvIdleTask, 700)
    capture.sample(kernel.work, 300)
    report = kernel.report(capture)
    assert report.summary.load.share == approx(0.3)
    assert "FreeRTOS" in report.diagnoses["no_tasks"]


def on_two_cores(kernel):
    capture = Capture(features=HANDLER_APART)
    for core, busy in enumerate([200, 900]):
        context = capture.context(made.MAIN_THREAD, 0, core=core)
        capture.sample(kernel.work, busy, context=context)
        capture.sample(kernel.asleep, 1000 - busy, context=context)
    return capture


def test_each_core_has_its_load(kernel):
    report = kernel.report(on_two_cores(kernel))
    assert [core.load.share for core in report.summary.cores] == approx([0.2, 0.9])
    assert report.summary.load.share == approx(0.55)
    assert {name: each.core for name, each in report.contexts.items()} == {
        "main (core 0)": 0,
        "main (core 1)": 1,
    }
    lines = gmonreport(kernel.elf, kernel.path).stdout.splitlines()
    assert lines[0].startswith("CPU load  core 0: 20.0%") and "core 1: 90.0%" in lines[1]
    assert "Duration  1.00 s" in lines


def test_one_core_can_be_chosen(kernel):
    report = kernel.report(on_two_cores(kernel), "--core", "1")
    assert (report.share("work"), report.summary.load.share) == approx((0.9, 0.9))
    assert "cores 0 to 1" in gmonreport(kernel.elf, kernel.path, "--core=2", status=1).stderr
    assert "needs a number" in gmonreport(kernel.elf, kernel.path, "--core=x", status=2).stderr


def test_a_fault_before_the_first_sample_does_not_blame_the_timer(kernel):
    report = kernel.report(
        Capture(features=made.FAULTED | made.CALLS | made.TIMING, fault_pc=kernel.work)
    )
    assert list(report.diagnoses) == ["faulted"]


@pytest.mark.parametrize(
    "facts, loss",
    [
        ({"longest_late_ticks": 1000, "timer_range_ticks": 65536}, "none"),
        ({"longest_late_ticks": 30000, "timer_range_ticks": 65536}, "the timer may have wrapped"),
        ({"lost_events": 1200}, "1,200 samples never read"),
        ({"features": made.CALLS_CUT_SHORT}, "the calls just before a reset"),
    ],
)
def test_each_loss_is_stated(kernel, facts, loss):
    capture = Capture(sample_table_bytes=4096, **facts)
    capture.sample(kernel.work, 100)
    report = kernel.report(capture)
    assert report.summary.calls_complete == ("reset" not in loss)
    assert ("timer_wrapped" in report.diagnoses) == ("wrapped" in loss)
    assert f"\nLosses    {loss}" in gmonreport(kernel.elf, kernel.path).stdout
