"""A pull through a probe harms neither the profile that it finds nor another pull."""

import dataclasses
import signal

import pytest

from support import rounds
from support.debug_servers import REAL_TIME, openocd, qemu_gdb, virtual_probe
from support.firmware import build_firmware
from support.processes import finish, wait_until
from support.realtime.firmware import WAKER
from support.report import load
from support.rounds import M3, assert_as_found, assert_whole_rounds, control, ending, firmware
from support.scripted_servers import SERVERS, QuirkyServer, serving
from support.symbols import Symbols
from support.tools import ROOT, gmonpull


@pytest.fixture
def server():
    with virtual_probe(M3, firmware()) as probe, openocd(probe) as server:
        wait_until(lambda: control(server, firmware()).events > 500)
        yield server


def earlier(gmon, elf=None):
    return load(elf or firmware(), gmon.with_name("gmon.out.earlier"))


@pytest.mark.parametrize("port, halted", [("tcl", False), ("gdb", True)])
def test_the_profile_since_boot_is_saved_before_a_fresh_one(server, gmon, port, halted):
    if halted:
        server.ask("halt")
    events = control(server, firmware()).events
    source = ["--gdb", server.gdb] if port == "gdb" else ["--openocd", server.tcl]
    said = gmonpull(firmware(), *source, "-o", gmon, "--duration", "100ms").stderr
    assert f"held as {gmon}.earlier" in said and load(firmware(), gmon).calls("early") == 0
    report = earlier(gmon)
    assert report.calls("early") == 1
    if halted:  # perhaps in mid-sample, between counting it and filing it
        assert abs(report.summary.events - events) <= 1
    else:
        assert report.summary.events >= events
    assert_whole_rounds(report)


def test_the_profile_is_saved_before_the_chip_is_programmed(tmp_path, gmon):
    elf = ending(tmp_path, "fault", 300)
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        wait_until(lambda: control(server, elf).fault_pc)
        gmonpull(elf, "--openocd", server.tcl, "-o", gmon, "--flash", status=1)
    assert earlier(gmon, elf).calls("hot") == 900


@pytest.mark.host
def test_a_server_that_resets_the_chip_loses_no_profile(gmon):
    with qemu_gdb(M3, firmware(), icount=REAL_TIME) as qemu:
        for _ in range(2):  # the first may catch the boot, and then keeps `early`
            gmonpull(firmware(), "--gdb", qemu, "-o", gmon, "--duration", "100ms", "--no-drain")
        left = load(firmware(), gmon).calls("hot")
        quirks = dataclasses.replace(SERVERS["st-util"], poll_seconds=0)
        server = QuirkyServer(qemu, quirks)
        server.halt_and_count(rounds.field_address(firmware(), "events"))  # as in mid-sample
        with serving(server) as address:
            gmonpull(firmware(), "--gdb", address, "-o", gmon, "--duration", "100ms")
    assert earlier(gmon).calls("early") == 0 and earlier(gmon).calls("hot") >= left > 0


def test_a_profile_that_cannot_be_saved_is_not_erased(server, gmon):
    gmon.with_name("gmon.out.earlier").mkdir()
    source = ["--openocd", server.tcl, "-o", gmon]
    assert "was left as it is" in gmonpull(firmware(), *source, status=1).stderr
    wait_until(lambda: control(server, firmware()).mode == 0)
    assert_as_found(server, firmware())
    server.ask("halt")
    gmonpull(firmware(), *source)
    assert load(firmware(), gmon).calls("early") == 1


def test_a_second_pull_is_refused_and_the_first_goes_on(server, tmp_path, gmon):
    source = [firmware(), "--openocd", server.tcl]
    with rounds.gathering(*source, "-o", gmon) as first:
        for options in ([], ["--flash"]):
            said = gmonpull(*source, *options, cwd=tmp_path, status=1).stderr
            assert "another gmonpull is reading" in said
        rounds.interrupt(first)
    assert_whole_rounds(load(firmware(), gmon))
    assert_as_found(server, firmware())


def test_a_suspended_pull_gives_way_to_the_one_that_took_over(server, tmp_path, gmon):
    source = [firmware(), "--openocd", server.tcl]
    with rounds.gathering(*source, "-o", tmp_path / "first.out") as first:
        mark = control(server, firmware()).owner
        wait_until(lambda: control(server, firmware()).owner != mark)
        first.send_signal(signal.SIGSTOP)
        with rounds.gathering(*source, "-o", gmon) as second:
            first.send_signal(signal.SIGCONT)
            assert "another gmonpull has taken over" in finish(first, 1)
            rounds.interrupt(second)
    rounds.assert_three_to_one(load(firmware(), tmp_path / "first.out"))
    assert_whole_rounds(load(firmware(), gmon))


def test_firmware_that_sleeps_has_the_load_that_an_exact_count_gives(tmp_path, gmon):
    source = ROOT / "examples" / "periodic" / "main.c"
    bare = build_firmware(M3, source, enable=None)
    gmonpull(bare, "--qemu", M3, "-o", gmon, "--duration", "500ms")
    exact = load(bare, gmon).summary.load.share

    elf = build_firmware(M3, source, "RING_BYTES 1024")
    with qemu_gdb(M3, elf, *WAKER, at_reset=True) as address:
        gmonpull(elf, "--gdb", address, "-o", gmon)
    assert 0.1 < exact < 0.9
    assert load(elf, gmon).summary.load.share == pytest.approx(exact, abs=0.04)


def misrouted(folder, target):
    """The timer's vector leads to another function."""
    symbols = Symbols(firmware())
    vector = symbols.file_offset(4 * (16 + 9))
    content = bytearray(symbols.content)
    content[vector : vector + 4] = (symbols[target].address | 1).to_bytes(4, "little")
    (folder / "misrouted.elf").write_bytes(content)
    return folder / "misrouted.elf"


def test_a_vector_that_never_reaches_the_runtime_is_named(tmp_path, gmon):
    elf = misrouted(tmp_path, "warm")
    words = "does not reach the runtime: the vector of IRQ 9, at 0x00000064, is warm."
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        assert words in gmonpull(elf, "--openocd", server.tcl, "-o", gmon).stderr
    assert words in gmonpull(elf, "--qemu", M3, "-o", gmon, "--duration", "1ms").stderr


def test_a_vector_that_ends_the_firmware_is_found_in_the_elf(tmp_path, gmon):
    said = gmonpull(
        misrouted(tmp_path, "HardFault_Handler"), "--qemu", M3, "-o", gmon, status=1
    ).stderr
    assert "no entry of the vector table at 0x00000000 is bareprof_timer_handler" in said
