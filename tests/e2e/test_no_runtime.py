"""Firmware that has no runtime is sampled by the host."""

import math

import pytest

from support import rounds
from support.debug_servers import REAL_TIME, openocd, qemu_gdb, virtual_probe
from support.processes import wait_until
from support.report import load
from support.rounds import M0, M3, ending, firmware
from support.scripted_servers import SERVERS, LaterOpenOCD, Quirks, QuirkyServer, serving
from support.symbols import Symbols
from support.tools import gmonpull


def sample(elf, gmon, *source):
    """Until there are some hundreds, however slow the machine. Returns what gmonpull said."""
    with rounds.gathering(elf, *source, "-o", gmon) as run:
        rounds.interrupt(run)
    return run.said


@pytest.mark.parametrize("board, has_pcsr", [(M3, True), (M0, False)])
def test_openocd_samples_pcsr_or_else_halts(board, has_pcsr, gmon):
    elf = firmware(board, None)
    # Held to real time, QEMU takes longer and longer over each stop, until a read times out.
    with virtual_probe(board, elf, icount=None) as probe, openocd(probe) as server:
        if not has_pcsr:
            probe.command("no-pcsr")
        said = sample(elf, gmon, "--openocd", server.tcl)
        assert server.state() == "running"
        counts = probe.counts()
    report = load(elf, gmon)
    rounds.assert_three_to_one(report, least_samples=90)
    assert ("sampling by halting" in said) != has_pcsr
    assert counts.halts == (0 if has_pcsr else report.summary.samples)
    assert counts.bytes_written == 0


def test_the_file_has_the_measured_rate(gmon):
    elf = firmware(M3, None)
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        gmonpull(elf, "--openocd", server.tcl, "-o", gmon, "--duration", "1s", "--rate", "20")
    summary = load(elf, gmon).summary
    assert 0.8 < summary.seconds < 10 and 0 < summary.rate_hz < 22
    assert math.isclose(summary.samples, summary.seconds * summary.rate_hz, rel_tol=0.01)


@pytest.mark.parametrize("board", [M3, "virt-a15", "virt-rv64"])
def test_stacks_by_halting(board, gmon):
    elf = firmware(board, None)
    with qemu_gdb(board, elf) as qemu, serving(QuirkyServer(qemu, Quirks())) as address:
        sample(elf, gmon, "--gdb", address, "--stacks")
    report = load(elf, gmon)
    rounds.assert_three_to_one(report, least_samples=90)
    whole = [s for path, s in report.stacks().items() if path[-3:-1] == ("main", "one_round")]
    assert sum(whole) > 0.85 * report.summary.seconds


def test_qemus_own_stub_is_refused_for_the_exact_count(gmon):
    elf = firmware(M3, None)
    with qemu_gdb(M3, elf) as address:
        said = gmonpull(elf, "--gdb", address, "-o", gmon, status=1).stderr
    assert "the host's time" in said and f"gmonpull {elf} --qemu MACHINE" in said
    assert not gmon.exists()


def test_stacks_through_openocd_from_flashing_to_exit(tmp_path, gmon):
    elf = ending(tmp_path, "exit", 500, firmware(M3, None))
    with virtual_probe(M3, elf, blank=True) as probe:
        options = ["--openocd-config", probe.script, "--flash", "--stacks", "-o", gmon]
        assert gmonpull(elf, *options, status=3).stdout == "all rounds done\n"
    assert ("main", "one_round", "hot") in {path[-3:] for path in load(elf, gmon).stacks()}


def test_other_code_or_a_halted_core_is_refused(tmp_path, gmon):
    elf = firmware(M3, None)
    other = Symbols(elf).patched(tmp_path / "other.elf", warm=0xBF00BF00)
    with virtual_probe(M3, elf) as probe, openocd(probe) as server:
        source = ["--openocd", server.tcl, "-o", gmon]
        assert "code of warm" in gmonpull(other, *source, status=1).stderr
        server.ask("halt")
        assert "must be running" in gmonpull(elf, *source, status=1).stderr
        assert server.state() == "halted" and not gmon.exists()


def test_a_bkpt_during_a_burst_is_not_skipped(tmp_path, gmon):
    """OpenOCD's `profile` would resume the core, and step over the BKPT to do so."""
    elf = ending(tmp_path, "break", 1000, firmware(M3, None))
    assertion = Symbols(elf)["failed_assertion"].address
    with virtual_probe(M3, elf, blank=True) as probe, openocd(probe) as server:
        probe.command("bkpt", assertion)
        said = gmonpull(elf, "--openocd", server.tcl, "-o", gmon, "--flash").stderr
        assert f"halted at 0x{assertion:08x}, in main" in said
        assert server.state() == "halted" and server.ask("bp") == ""
    assert load(elf, gmon).summary.samples > 0


@pytest.mark.slow  # on a busy machine, reads are too slow for any burst
def test_bursts_begin_after_a_hitch_and_go_on_with_several_histograms(gmon):
    elf = firmware(M3, None)
    with virtual_probe(M3, elf, icount=None) as probe, openocd(probe) as server:
        later = LaterOpenOCD(server, stall=1)
        with serving(later) as address:
            with rounds.gathering(elf, "--openocd", address, "-o", gmon) as run:
                wait_until(lambda: len(later.bursts) > 1 or later.single_reads)
                rounds.interrupt(run)
    assert later.bursts[0] > 1 and later.single_reads == 0
    rounds.assert_three_to_one(load(elf, gmon), least_samples=1000)


@pytest.mark.host
def test_a_server_that_halts_in_a_rhythm_of_its_own_is_refused(gmon):
    elf = firmware(M3, None)
    with qemu_gdb(M3, elf, icount=REAL_TIME) as qemu:
        server = QuirkyServer(qemu, SERVERS["st-util"])
        with serving(server) as address:
            assert "Use --openocd" in gmonpull(elf, "--gdb", address, "-o", gmon, status=1).stderr
    assert server.running and not gmon.exists()
