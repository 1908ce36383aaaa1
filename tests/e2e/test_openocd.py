"""Pulls from the runtime through the real OpenOCD, which drives QEMU through the virtual probe."""

import math
import shutil
from collections import namedtuple

import pytest

from support import rounds
from support.debug_servers import openocd, virtual_probe
from support.marks import slow
from support.processes import finish, started, wait_until
from support.report import load
from support.rounds import M0, M3, assert_as_found, assert_whole_rounds, control, ending, firmware
from support.symbols import Symbols
from support.tools import GMONPULL, gmonpull

Bench = namedtuple("Bench", "probe server")


@pytest.fixture
def bench():
    with virtual_probe(M3, firmware()) as probe, openocd(probe) as server:
        wait_until(lambda: control(server, firmware()).events)
        yield Bench(probe, server)


def pull(elf, server, gmon, *options, **keywords):
    return gmonpull(elf, "--openocd", server.tcl, "-o", gmon, *options, **keywords)


def pull_enough(elf, server, gmon):
    rounds.pull_enough(elf, "--openocd", server.tcl, "-o", gmon)


def gathering(elf, server, gmon, *options):
    return rounds.gathering(elf, "--openocd", server.tcl, "-o", gmon, *options)


@pytest.mark.parametrize("board", [slow(M3), M0])
def test_endless_firmware_is_drained_with_no_halt(board, gmon):
    elf = firmware(board)
    with virtual_probe(board, elf) as probe, openocd(probe) as server:
        pull(elf, server, gmon, "--duration", "700ms", "--rate", "2500")
        assert_as_found(server, elf)
        counts = probe.counts()
    assert (counts.halts, counts.stray_writes) == (0, 0)
    report = load(elf, gmon)
    assert_whole_rounds(report)
    assert report.calls("early") == 0, "the profile is a fresh one"
    assert math.isclose(report.summary.rate_hz, 2500, rel_tol=0.001)


@pytest.mark.parametrize("board", [M3, slow(M0)])
def test_flashing_keeps_every_call_and_sample_from_boot(board, tmp_path, gmon):
    elf = ending(tmp_path, "stop", 3000, firmware(board))
    with virtual_probe(board, elf, blank=board == M3) as probe:
        # QEMU's nRF51 takes no plain writes to flash, so that one comes programmed.
        with openocd(probe, *["init; proc load_image {file} {}"] * (board == M0)) as server:
            assert "stopped its profile" in pull(elf, server, gmon, "--flash").stderr
            state = control(server, elf)
    report = load(elf, gmon)
    assert report.arcs()["main", "early"] == 1
    assert report.arcs()["one_round", "hot"] == 9000
    assert report.arcs()["one_round", "warm"] == 3000
    assert report.summary.events == state.events
    assert state.tail > 0, "it was drained on the way"
    assert_whole_rounds(report)


def test_one_command_from_elf_to_profile_with_semihosting(tmp_path, gmon):
    """Every name is one that Tcl would run, if it were pasted into a script."""
    folder = tmp_path / 'a} [exec touch pwned] {$b "é\\'
    folder.mkdir()
    elf = shutil.copy(ending(tmp_path, "exit", 500), folder / "}[exec touch pwned]{.elf")
    flash = folder / "flash.cfg"
    flash.write_text(
        "init\n"
        "rename flash {}\n"
        "proc flash {verb args} {if {$verb ne {list}} {load_image [lindex $args end]}; list bank}\n"
    )
    with virtual_probe(M3, elf, blank=True) as probe:
        options = ["--openocd-config", probe.script, flash, "--flash"]
        done = gmonpull(elf, *options, cwd=tmp_path, status=3)
    assert done.stdout == "all rounds done\n"
    assert load(elf, gmon).calls("hot") == 1500
    assert not list(tmp_path.rglob("pwned")) and not list(tmp_path.rglob("bareprof.dump"))


def test_the_runtime_writes_its_own_dump_through_openocd(tmp_path, gmon):
    elf = ending(tmp_path, "exit", 500)
    with virtual_probe(M3, elf, run=False) as probe:
        with openocd(probe) as server:
            server.ask("arm semihosting enable; resume")
            server.process.wait(60)
        gmonpull(elf, "--file", probe.script.parent / "bareprof.dump", "-o", gmon)
    assert load(elf, gmon).calls("hot") == 1500


def test_timings_are_pulled_and_survive_a_lost_cable(gmon):
    elf = firmware(M3, "TIMING TIMING_SLOTS 16")
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        wait_until(lambda: control(server, elf).events > 0)  # the hooks are calibrated first
        pull_enough(elf, server, gmon)
        whole = load(elf, gmon).timings
        with gathering(elf, server, gmon) as run:
            probe.command("unplug")
            finish(run, 1)
    assert "early" not in whole and abs(whole["hot"].hits - 3 * whole["warm"].hits) <= 3
    for timings in (whole, load(elf, gmon).timings):
        assert math.isclose(timings["hot"].mean, 800 * 128e-9, rel_tol=0.05)


def test_no_drain_reads_once_and_leaves_the_profile(bench, gmon):
    source = ["--openocd", bench.server.tcl, "-o", gmon, "--no-drain"]
    with started(GMONPULL, firmware(), *source) as run:
        wait_until(lambda: control(bench.server, firmware()).acknowledged == 2)
        wait_until(lambda: control(bench.server, firmware()).events > 500)
        rounds.interrupt(run)
    report = load(firmware(), gmon)
    assert_whole_rounds(report)
    assert_as_found(bench.server, firmware())
    state = control(bench.server, firmware())
    assert state.serial == 4 and state.events >= report.summary.events


def test_ctrl_c_saves_and_restores(bench, gmon):
    with gathering(firmware(), bench.server, gmon, "--rate", 2000) as run:
        rounds.interrupt(run)
    assert_whole_rounds(load(firmware(), gmon))
    assert_as_found(bench.server, firmware())


@pytest.mark.parametrize("event, message", [("unplug", "OpenOCD"), ("reset", "was reset")])
def test_losing_the_target_saves_what_was_gathered(bench, gmon, event, message):
    with gathering(firmware(), bench.server, gmon) as run:
        bench.probe.command(event)
        assert message in finish(run, 1)
    report = load(firmware(), gmon)
    rounds.assert_three_to_one(report)
    assert report.calls("hot") > 0 and report.calls("early") == 0


@pytest.mark.parametrize("mode", [1, 2], ids=["ring", "paused"])
def test_what_a_killed_gmonpull_left_is_put_right(bench, gmon, mode):
    owner = rounds.field_address(firmware(), "owner")
    bench.server.ask(f"write_memory {owner} 32 {{{0x81234500 * (mode == 1)} {mode} 0 0 255}}")
    wait_until(lambda: control(bench.server, firmware()).acknowledged == 255)
    pull_enough(firmware(), bench.server, gmon)
    assert_whole_rounds(load(firmware(), gmon))
    assert_as_found(bench.server, firmware())


@pytest.mark.parametrize(
    "kind, status, message",
    [
        ("stop", 0, "stopped its profile"),
        ("fault", 1, "main"),
        ("hang_masked", 0, "timer has stopped"),
        ("never", 0, "halted at"),
    ],
)
def test_a_post_mortem_writes_nothing(tmp_path, gmon, kind, status, message):
    elf = ending(tmp_path, kind, 500)
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        if kind == "never":
            wait_until(lambda: control(server, elf).events > 700)
            server.ask("halt")
        else:
            wait_until(lambda: server.words(Symbols(elf)["rounds_done"].address, 1) == [1])
        found = server.state()
        assert message in pull(elf, server, gmon, status=status).stderr
        assert probe.counts().bytes_written == 0 and server.state() == found
        events = control(server, elf).events
    report = load(elf, gmon)
    assert report.calls("early") == 1 and abs(report.summary.events - events) <= 1
    assert kind == "never" or report.calls("hot") == 1500
    assert_whole_rounds(report)


def test_calls_are_read_as_they_grow_when_the_timer_is_dead(bench, gmon):
    nvic_disable = 0xE000E180
    bench.server.ask(f"write_memory {nvic_disable} 32 0xffffffff")
    assert "timer has stopped firing" in pull(firmware(), bench.server, gmon).stderr
    assert bench.probe.counts().bytes_written == 0
    report = load(firmware(), gmon)
    assert report.calls("early") == 1 and report.calls("hot") > report.calls("warm") > 0


def test_the_firmware_resets_its_profile_during_a_pull(tmp_path, gmon):
    elf = ending(tmp_path, "forget", 600)
    with virtual_probe(M3, elf, blank=True) as probe, openocd(probe) as server:
        with gathering(elf, server, gmon, "--flash") as run:
            wait_until(lambda: (now := control(server, elf)).generation and now.events > 500)
            rounds.interrupt(run)
    report = load(elf, gmon)
    assert report.calls("early") == 0
    assert_whole_rounds(report)


def test_firmware_that_profiles_only_a_region(tmp_path, gmon):
    elf = ending(tmp_path, "blink", 0)
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        pull_enough(elf, server, gmon)
        assert_as_found(server, elf)
    report = load(elf, gmon)
    assert report.calls("early") == 0 and report.share("early") == 0
    assert abs(report.calls("hot") - 3 * report.calls("warm")) <= 3 < report.calls("warm")


@pytest.mark.parametrize("fault", [slow("zeros"), "junk", "stale", slow("errors")])
def test_spoiled_reads_are_repeated(tmp_path, gmon, fault):
    elf = ending(tmp_path, "fault", 2000)
    with virtual_probe(M3, elf, blank=True) as probe, openocd(probe) as server:
        probe.command(fault, 2000 if fault == "errors" else 150)
        pull(elf, server, gmon, "--flash", status=1)
        assert probe.command("sound").spoiled_words > 0
        events = control(server, elf).events
    report = load(elf, gmon)
    assert (report.calls("hot"), report.calls("warm")) == (6000, 2000)
    assert report.summary.events == events
    assert report.share("hot") + report.share("warm") > 0.98
    assert_whole_rounds(report)


@pytest.mark.parametrize(
    "fault, message", [("zeros", "reads as zeros"), ("junk", "agree"), ("errors", "could not read")]
)
def test_memory_that_never_reads_right_is_an_error(bench, gmon, fault, message):
    gmon.write_text("earlier")
    bench.probe.command(fault, 1)
    assert message in pull(firmware(), bench.server, gmon, status=1).stderr
    assert gmon.read_text() == "earlier" and bench.probe.counts().bytes_written == 0


@pytest.mark.parametrize(
    "field, value, message",
    [("magic", 0, "never started"), ("address", 0x20000000, "damaged"), ("size", 8192, "damaged")],
)
def test_a_bad_control_block_is_not_acted_on(bench, gmon, field, value, message):
    """The address and the size are the histogram's."""
    symbols = Symbols(firmware())
    block = symbols["bareprof_control"]
    words = bench.server.words(block.address, block.size // 4)
    entry = words.index(symbols["bareprof_samples"].address)
    address = block.address + 4 * {"magic": 0, "address": entry, "size": entry + 1}[field]
    bench.server.ask(f"write_memory {address} 32 {value}")
    assert message in pull(firmware(), bench.server, gmon, status=1).stderr
    assert bench.probe.counts().bytes_written == 4 and not gmon.exists()


def test_another_build_is_refused(bench, tmp_path, gmon):
    other = Symbols(firmware()).patched(tmp_path / "other.elf", warm=0xBF00BF00)
    assert "code of warm" in pull(other, bench.server, gmon, status=1).stderr
    assert bench.probe.counts().bytes_written == 0 and not gmon.exists()


def test_a_wrong_clock_is_diagnosed(gmon):
    """Its time runs at a tenth of the speed, and on a busy machine slower still."""
    timer = "TIMER CMSDK TIMER_BASE 0x40001000 TIMER_IRQ 9 TIMER_HZ 250000000"
    elf = firmware(M3, f"RATE 40000 {timer}")
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        said = pull(elf, server, gmon, "--duration", "1500ms").stderr
    assert "disagrees with the host's" in said and "not 250 MHz" in said


def test_the_debugger_is_made_to_see_a_data_cache(gmon):
    """The Cortex-M7 of this board has the same memory and timers as the M3."""
    with virtual_probe("mps2-an500", firmware()) as probe, openocd(probe) as server:
        pull(firmware(), server, gmon, "--duration", "100ms")
        assert int(server.ask("chip.dap apcsw").split()[-1], 16) & 1 << 27


def test_a_script_that_silences_the_log_does_not_hide_the_port(tmp_path, gmon):
    quiet = tmp_path / "quiet.cfg"
    quiet.write_text("log_output openocd.log\ndebug_level 0\n")
    elf = ending(tmp_path, "exit", 500)
    with virtual_probe(M3, elf, blank=True) as probe:
        gmonpull(elf, "--openocd-config", probe.script, quiet, "--flash", cwd=tmp_path, status=3)
    assert load(elf, gmon).calls("hot") == 1500


def test_a_script_that_fails_is_quoted(tmp_path, gmon):
    script = tmp_path / "bad.cfg"
    script.write_text("adapter driver no_such_probe\n")
    for name, message in [(script, "no_such_probe"), (tmp_path / "absent.cfg", "absent.cfg")]:
        done = gmonpull(firmware(), "--openocd-config", name, "-o", gmon, status=1)
        assert message in done.stderr
