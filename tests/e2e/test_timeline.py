"""The timeline, from the runtime's hooks through every source to the report."""

import re
import subprocess

import pytest
from support.debug_servers import openocd, virtual_probe
from support.firmware import build_firmware, describe_board, run_firmware
from support.inversion import BOARD, KEYWORDS, SOURCES, inversion
from support.own import INSTRUCTION, run_own
from support.processes import read_until, started, wait_until
from support.realtime.firmware import WAKER
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull, gmonreport, run

EXPLAINED = re.compile(
    r"control took [23]\.\d\d ms at \d\.\d+ s: \d+ us running.*?, "
    r"[12]\.\d\d ms waiting for fs_mutex while logger ran flash_write"
)


def tracks(report):
    (timeline,) = report.timelines
    return {track.name: track for track in timeline.tracks}


def assert_explained(elf, gmon):
    """Returns the timeline."""
    report = load(elf, gmon)
    worst = tracks(report)["control"].worst
    assert EXPLAINED.match(worst.text), worst.text
    assert "timeline_partial" not in report.diagnoses
    return report.timelines[0]


def pull_log(elf, folder):
    """Runs it with no host, and reads what it has written to its UART."""
    run_firmware(BOARD, elf, *WAKER, "-serial", "file:uart.log", cwd=folder)
    gmonpull(elf, "--file", "uart.log", cwd=folder)
    return folder / "gmon.out"


def test_a_timeline_that_qemu_cannot_send_says_how_to_get_all_of_it(tmp_path):
    elf = inversion(tmp_path, "go_on")
    pull = [elf, "--qemu", BOARD, "--duration=100ms"]
    assert "SEMIHOSTING" not in gmonpull(*pull, cwd=tmp_path).stderr
    run("arm-none-eabi-objcopy", "--strip-symbol=bareprof_launch", elf)
    assert "build with SEMIHOSTING or give --exact" in gmonpull(*pull, cwd=tmp_path).stderr


@pytest.mark.parametrize("board", [BOARD, "microbit"])
def test_the_inversion_is_explained_under_qemu(board, tmp_path):
    elf = build_firmware(board, SOURCES, KEYWORDS if board == BOARD else "TIMELINE RATE 2000")
    gmonpull(elf, "--qemu", board, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    found = tracks(report)
    assert "waiting for fs_mutex while logger ran flash_write" in found["control"].worst.text
    assert not report.timelines[0].gaps
    assert found["SysTick_Handler"].elapsed.count == pytest.approx(1000, abs=1)
    assert found["motor"].elapsed.count == pytest.approx(200, abs=1)
    assert found["control"].period == pytest.approx(0.005, rel=0.001)
    assert (found["flush"].marks, found["buffered"].values) == (7, 59)
    for name in ("SysTick_Handler", "motor", "control", "logger"):
        assert found[name].whole_run.count == pytest.approx(found[name].elapsed.count, abs=1)
        assert found[name].whole_run.maximum == found[name].elapsed.maximum
    gmonreport(elf, "--budget", "control=2ms", "--format", "timeline", cwd=tmp_path, status=3)
    gmonreport(elf, "--budget", "control=9ms", "--format", "timeline", cwd=tmp_path, status=0)


def test_the_inversion_is_explained_through_a_uart(tmp_path):
    elf = inversion(tmp_path, "flush")
    assert assert_explained(elf, pull_log(elf, tmp_path)).events > 2000


def test_a_slow_link_loses_events_and_never_truth(tmp_path):
    elf = inversion(tmp_path, "flush_seldom")
    report = load(elf, pull_log(elf, tmp_path))
    (timeline,), tick = report.timelines, tracks(report)["SysTick_Handler"]
    assert len(timeline.gaps) >= 4 and timeline.lost_events > 2000
    assert 0 < tick.elapsed.count < 250 and tick.whole_run.count == 500
    assert tick.elapsed.maximum < 200e-6 and tick.period == pytest.approx(0.001, rel=0.02)
    assert report.summary.firmware_seconds > 0.45, "samples are never lost"
    # The longest pass of the whole run settles these, whatever was lost.
    gmonreport(elf, "--budget", "control=2ms", "--format", "timeline", cwd=tmp_path, status=3)
    gmonreport(elf, "--budget", "control=9ms", "--format", "timeline", cwd=tmp_path, status=0)
    sampler = "<profiler>=1s"  # which the target does not count
    gmonreport(elf, "--budget", sampler, "--format", "timeline", cwd=tmp_path, status=4)


def test_lines_that_never_came_are_a_gap(tmp_path):
    elf = inversion(tmp_path, "flush")
    whole = load(elf, pull_log(elf, tmp_path))
    lines = (tmp_path / "uart.log").read_text().splitlines(keepends=True)
    (tmp_path / "cut.log").write_text(
        "".join(lines[: len(lines) // 2] + lines[len(lines) // 2 + 20 :])
    )
    gmonpull(elf, "--file", "cut.log", cwd=tmp_path)
    cut = load(elf, tmp_path / "gmon.out")
    assert len(cut.timelines[0].gaps) == len(whole.timelines[0].gaps) + 1
    assert cut.timelines[0].end == whole.timelines[0].end
    assert tracks(cut)["control"].worst.start == tracks(whole)["control"].worst.start


def assert_flight_recorded(elf, gmon):
    """The first pass over the budget ends at 0.262 s."""
    timeline = assert_explained(elf, gmon)
    assert [trigger.cause for trigger in timeline.triggers] == ["budget"]
    assert timeline.triggers[0].time == pytest.approx(0.262, abs=0.001)
    control = next(track for track in timeline.tracks if track.name == "control")
    assert control.whole_run.count > 52 and control.whole_run.over_budget >= 1
    return control


def test_a_dump_has_what_led_up_to_the_first_miss(tmp_path):
    elf = inversion(tmp_path, "dump")
    control = assert_flight_recorded(elf, pull_log(elf, tmp_path))
    assert control.whole_run.over_budget == 2
    assert control.whole_run.count == pytest.approx(100, abs=1)


def test_an_image_of_ram_after_a_fault_has_it_too(tmp_path):
    elf = inversion(tmp_path, "fault")
    symbols = Symbols(elf)
    state = symbols["bareprof_control"].address
    command = [*describe_board(BOARD).qemu, *WAKER, "-monitor", "stdio", "-serial", "null"]
    with started(*command, "-kernel", elf, stdin=subprocess.PIPE, cwd=tmp_path) as qemu:

        def has_faulted():
            qemu.stdin.write(b"info registers\n")
            qemu.stdin.flush()
            pc = re.search(rb"R15=(\w+)", read_until(qemu.stdout, b"XPSR"))[1]
            return symbols.name_at(int(pc, 16)) == "board_fault"

        wait_until(has_faulted)
        size = symbols["board_heap_start"].address - (state & ~0xFFFFFFF)
        qemu.communicate(
            f"memsave {state & ~0xFFFFFFF} {size} ram.bin\nquit\n".encode(), timeout=60
        )
    gmonpull(elf, "--file", "ram.bin", cwd=tmp_path, status=None)
    assert_flight_recorded(elf, tmp_path / "gmon.out")


def test_openocd_reads_a_frozen_recorder_and_then_a_live_timeline(tmp_path):
    elf = build_firmware(
        BOARD, [*SOURCES, "timeline/output.c"], KEYWORDS, ["-O2", f"-I{SOURCES[0].parent}"]
    )
    gmon = tmp_path / "gmon.out"
    ticks = Symbols(elf)["kernel_ticks"].address
    pace = "shift=5,align=on,sleep=on"
    with virtual_probe(BOARD, elf, icount=pace) as probe, openocd(probe) as server:
        wait_until(lambda: server.words(ticks, 1)[0] > 450)
        assert "frozen" in gmonpull(elf, "--openocd", server.tcl, "-o", gmon).stderr
        frozen = load(elf, gmon)
        gmonpull(elf, "--openocd", server.tcl, "-o", gmon, "--duration", "1s")
        counts = probe.counts()
    assert (counts.halts, counts.stray_writes) == (0, 0)
    assert "fs_mutex while logger ran flash_write" in tracks(frozen)["control"].worst.text
    assert len(frozen.timelines[0].triggers) == 1
    assert (
        load(elf, tmp_path / "gmon.out.earlier").timelines[0].triggers
        == frozen.timelines[0].triggers
    )
    live = load(elf, gmon)
    assert live.timelines[0].events > 1000
    assert tracks(live)["motor"].whole_run.count >= tracks(live)["motor"].elapsed.count > 0


def scene(folder, name, *pull):
    run = run_own(folder, "timeline/calls.c", "TIMELINE", [f"-DSCENE={name}"], pull)
    return run, tracks(run.report)


def values(run):
    text = gmonreport(run.elf, run.gmon, "--format", "perfetto").stdout
    return [int(value) for value in re.findall(r'"name":"number".*?:(-?\d+)}', text)]


def test_counts_and_maxima_cover_the_whole_run(tmp_path):
    run, found = scene(tmp_path, "endless", "--no-drain")
    assert 30 < found["pass"].elapsed.count < 100 and found["pass"].whole_run.count == 5000
    assert 10000 < found["pass"].whole_run.maximum / INSTRUCTION < 11500
    assert found["SysTick_Handler"].whole_run.count == run.said["ticks"]
    assert values(run)[-3:] == [-4997, -4998, -4999]
    assert run.report.timelines[0].end == pytest.approx(run.report.summary.seconds, rel=0.02)
    gmonreport(run.elf, run.gmon, "--budget", "pass=100us", "--format", "timeline", status=3)


def test_the_first_trigger_keeps_what_led_up_to_it(tmp_path):
    run, found = scene(tmp_path, "triggered", "--no-drain")
    assert values(run)[-30:] == list(range(2971, 3001))
    assert [trigger.cause for trigger in run.report.timelines[0].triggers] == ["call"]
    assert found["pass"].whole_run.count == 5000


def test_with_a_host_a_trigger_only_marks_the_moment(tmp_path):
    run, _ = scene(tmp_path, "triggered")
    assert values(run) == list(range(5000))
    assert len(run.report.timelines[0].triggers) == 2


def test_a_pass_over_its_budget_is_a_trigger(tmp_path):
    run, found = scene(tmp_path, "over_budget", "--no-drain")
    assert values(run)[-1] == 999
    assert found["pass"].budget == pytest.approx(100e-6, rel=0.001)
    assert (found["pass"].whole_run.count, found["pass"].whole_run.over_budget) == (5000, 5)
    assert "pass" in run.report.timelines[0].triggers[0].text


def test_times_hold_across_long_sleeps_and_wraps_of_the_counter(tmp_path):
    _, found = scene(tmp_path, "long_sleeps")
    assert found["night"].elapsed.maximum == pytest.approx(180, abs=0.001)
    assert found["SysTick_Handler"].period == pytest.approx(0.6, abs=2e-6)
    assert found["SysTick_Handler"].elapsed.count == 300


def test_names_beyond_the_slots_are_spelled_out(tmp_path):
    run, found = scene(tmp_path, "crowded")
    for letter in "abcdefghijklmnop":
        assert [found[f"{letter}{n}"].elapsed.count for n in "123"] == [3, 3, 3]
        assert [found[f"{letter}4"].marks, found[f"{letter}5"].marks] == [3, 3]
        assert found[f"{letter}6"].values == 3
    assert "TIMELINE_SLOTS" in run.report.diagnoses["timeline_partial"]


def test_two_calls_give_tasks_their_passes_and_regions(tmp_path):
    _, found = scene(tmp_path, "two_calls")
    for name, instructions in [("slow", 20000), ("quick", 4000)]:
        assert found[name].whole_run.count == 9 and found[name].elapsed.count >= 8
        assert 0 < found[name].elapsed.minimum / INSTRUCTION - instructions < 1400
        assert 0 < found[name].whole_run.maximum / INSTRUCTION - instructions < 3000
    assert 0 < found["slow"].ready_to_running.minimum / INSTRUCTION - 2000 < 100
    shared = found["shared"]
    assert shared.elapsed.count == shared.whole_run.count == 20
    assert shared.whole_run.maximum == shared.elapsed.maximum > 18000 * INSTRUCTION


def test_no_pass_is_measured_across_a_stop(tmp_path):
    run, found = scene(tmp_path, "stopped")
    assert [gap.paused for gap in run.report.timelines[0].gaps] == [True]
    assert found["whole"].elapsed.count == 2
    assert found["whole"].elapsed.maximum < 10000 * INSTRUCTION, "the stopped one takes 100,000"
    assert found["broken"].whole_run.count == 0
