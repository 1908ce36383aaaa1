"""Pulls from the runtime through GDB servers: QEMU's, OpenOCD's, and the manners of others."""

import contextlib
import socket

import pytest

from support import rounds
from support.debug_servers import REAL_TIME, openocd, qemu_gdb, virtual_probe
from support.report import load
from support.rounds import M0, M3, RATE, assert_as_found, assert_whole_rounds, ending, firmware
from support.scripted_servers import SERVERS, PacketSocket, Quirks, QuirkyServer, packet, serving
from support.symbols import Symbols
from support.tools import gmonpull


def pull(elf, address, gmon, *options, **keywords):
    return gmonpull(elf, "--gdb", address, "-o", gmon, *options, **keywords)


def pull_enough(elf, address, gmon, *options):
    rounds.pull_enough(elf, "--gdb", address, "-o", gmon, *options)


@contextlib.contextmanager
def watched_qemu(board, elf, folder):
    """Gives the address of QEMU's stub, and a function that says whether the machine runs."""
    path = folder / "monitor"

    def is_running():
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(path))
            monitor.sendall(b"info status\n")
            lines = monitor.makefile("rb")
            return b"running" in next(line for line in lines if b"VM status" in line)

    monitor = ["-monitor", f"unix:{path},server=on,wait=off"]
    with qemu_gdb(board, elf, *monitor, icount=REAL_TIME) as address:
        yield address, is_running


@pytest.mark.parametrize("board", [M3, M0])
def test_qemu_runs_on_after_each_pull(board, gmon):
    elf = firmware(board)
    with watched_qemu(board, elf, gmon.parent) as (address, is_running):
        for rate in (RATE, 2000):
            pull_enough(elf, address, gmon, "--rate", rate)
            report = load(elf, gmon)
            assert_whole_rounds(report)
            assert round(report.summary.rate_hz) == rate
        assert is_running()


def test_from_reset_to_exit_with_semihosting(tmp_path, gmon):
    """With the board's own table of arcs, which takes several steps to search."""
    elf = ending(tmp_path, "exit", 2000, firmware(M3, f"CALLS RATE {RATE}"))
    with qemu_gdb(M3, elf, at_reset=True, icount=REAL_TIME) as address:
        assert pull(elf, address, gmon, status=3).stdout == "all rounds done\n"
    report = load(elf, gmon)
    assert (report.calls("early"), report.calls("hot"), report.calls("warm")) == (1, 6000, 2000)
    assert_whole_rounds(report)


def test_a_large_table_of_arcs_is_cleared_for_a_fresh_profile(gmon):
    elf = firmware(M3, f"CALLS RATE {RATE}")
    with qemu_gdb(M3, elf, icount=REAL_TIME) as address:
        for _ in range(2):
            pull_enough(elf, address, gmon)
    report = load(elf, gmon)
    assert report.calls("early") == 0
    assert_whole_rounds(report)


def test_stacks_are_drained_too(gmon):
    elf = firmware(M3, f"STACKS RATE {RATE}")
    with qemu_gdb(M3, elf, icount=REAL_TIME) as address:
        pull_enough(elf, address, gmon)
    report = load(elf, gmon)
    rounds.assert_three_to_one(report)
    assert report.total_share("one_round") > 0.98


def test_qemu_at_a_breakpoint_is_read_as_it_stands(tmp_path, gmon):
    elf = ending(tmp_path, "break", 500)
    with qemu_gdb(M3, elf, at_reset=True, icount=REAL_TIME) as address:
        with socket.create_connection(("127.0.0.1", int(address.split(":")[1]))) as connection:
            debugger = PacketSocket(connection)
            for request in (b"Z1,%x,2" % Symbols(elf)["failed_assertion"].address, b"c"):
                connection.sendall(packet(request))
                debugger.receive()
        for _ in range(2):
            assert "halted at" in pull(elf, address, gmon).stderr
            assert load(elf, gmon).calls("hot") == 1500


def test_openocds_gdb_port_with_few_halts(gmon):
    with virtual_probe(M3, firmware()) as probe, openocd(probe) as server:
        pull(firmware(), server.gdb, gmon, "--duration", "1s")
        assert_as_found(server, firmware())
        counts = probe.counts()
    assert counts.stray_writes == 0 and counts.halts < 25
    assert_whole_rounds(load(firmware(), gmon))


def test_ctrl_c_saves_and_resumes(gmon):
    with watched_qemu(M3, firmware(), gmon.parent) as (address, is_running):
        with rounds.gathering(firmware(), "--gdb", address, "-o", gmon) as run:
            rounds.interrupt(run)
        assert is_running()
    assert_whole_rounds(load(firmware(), gmon))


@pytest.mark.host
@pytest.mark.parametrize("name", SERVERS)
def test_the_manners_of_each_server(name, gmon):
    with qemu_gdb(M3, firmware(), icount=REAL_TIME) as qemu:
        server = QuirkyServer(qemu, SERVERS[name])
        with serving(server) as address:
            pull_enough(firmware(), address, gmon)
    assert server.running and server.reads > SERVERS[name].fail_every
    assert_whole_rounds(load(firmware(), gmon))


def behind_a_boot_rom(qemu):
    """As on an RP2040, whose flash cannot be read at reset or while the ROM writes it."""
    return serving(QuirkyServer(qemu, Quirks(boot_rom=True, fail_every=10**9)))


def test_flash_that_a_boot_rom_has_yet_to_map(tmp_path, gmon):
    elf = ending(tmp_path, "stop", 500)
    with qemu_gdb(M3, elf, at_reset=True) as qemu, behind_a_boot_rom(qemu) as address:
        pull(elf, address, gmon)
    report = load(elf, gmon)
    assert (report.calls("early"), report.calls("hot")) == (1, 1500)


def test_another_build_behind_a_boot_rom_is_refused(tmp_path, gmon):
    other = Symbols(firmware()).patched(tmp_path / "other.elf", warm=0xBF00BF00)
    with qemu_gdb(M3, firmware(), at_reset=True) as qemu, behind_a_boot_rom(qemu) as address:
        assert "code of warm" in pull(other, address, gmon, status=1).stderr
    assert not gmon.exists()


def test_flash_that_is_off_while_the_firmware_writes_it(gmon):
    with qemu_gdb(M3, firmware(), icount=REAL_TIME) as qemu:
        pull(firmware(), qemu, gmon, "--duration", "50ms")  # so the runtime has started
        with behind_a_boot_rom(qemu) as address:
            pull_enough(firmware(), address, gmon)
    assert_whole_rounds(load(firmware(), gmon))


@pytest.mark.host
def test_a_dropped_connection_saves_what_was_gathered(gmon):
    with qemu_gdb(M3, firmware(), icount=REAL_TIME) as qemu:
        with serving(QuirkyServer(qemu, Quirks(fail_every=1000, reads_until_drop=60))) as address:
            assert address in pull(firmware(), address, gmon, status=1).stderr
    rounds.assert_three_to_one(load(firmware(), gmon), least_samples=30)
