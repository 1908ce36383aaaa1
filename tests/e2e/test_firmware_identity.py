"""A profile is tied to all of its ELF's code, with a linker script that knows nothing of us."""

import itertools
import socket

import pytest

from support.debug_servers import qemu_gdb
from support.firmware import FIRMWARE, run_firmware
from support.own import BOARD, RUNTIME, SCRIPT, link_own
from support.scripted_servers import PacketSocket, packet
from support.symbols import Symbols
from support.tools import ROOT, gmonpull, run

pytestmark = pytest.mark.host

SCRIPTS = {
    "constants in .text": SCRIPT.read_text(),
    "sections apart": SCRIPT.read_text().replace(
        ".text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH",
        """.isr_vector : { KEEP(*(.vectors)) } > FLASH
           .code : ALIGN(256) { *(.text*) _etext = .; } > FLASH
           .rodata : { *(.rodata*) } > FLASH""",
    ),
}


def build(folder, script, order, answer):
    """Two answers give two programs in which every symbol has the same address."""
    (folder / "app.ld").write_text(SCRIPTS[script])
    (folder / "other.c").write_text(f"int other(void) {{ return {answer}; }}\n")
    parts = {
        "main": FIRMWARE / "flush" / "main.c",
        "runtime": RUNTIME,
        "other": folder / "other.c",
    }
    inputs = ["-fno-reorder-functions", "-Wl,-u,other", *(parts[name] for name in order)]
    elf = link_own(folder / "linked.elf", "CALLS", inputs, folder / "app.ld")
    steps = dict(rounds=2, flush_step=0, dump_step=0, reset_step=0)
    return Symbols(elf).patched(folder / f"{answer}.elf", **steps)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize(
    "order", itertools.permutations(["main", "runtime", "other"]), ids="-".join
)
def test_a_change_in_any_file_is_noticed_in_any_order_of_linking(script, order, tmp_path):
    elf = build(tmp_path, script, order, 1)
    run_firmware(BOARD, elf, cwd=tmp_path)
    gmonpull(elf, "--file", "bareprof.dump", cwd=tmp_path)
    changed = build(tmp_path, script, order, 2)
    refused = gmonpull(changed, "--file", "bareprof.dump", cwd=tmp_path, status=1)
    assert "2.elf is not the firmware that ran: its code" in refused.stderr


@pytest.mark.parametrize("keywords, read", [("CALLS", True), ("CALLS EXECUTE_ONLY", False)])
def test_execute_only_code_is_never_read(keywords, read, tmp_path):
    """QEMU's Cortex-M has no such memory, so a watchpoint on a function stands for it."""
    sources = [FIRMWARE / "flush" / "main.c", RUNTIME]
    elf = link_own(tmp_path / "app.elf", keywords, sources)
    symbols = Symbols(elf)
    watch = b"Z3,%x,4" % (symbols["bareprof_stop"].address & ~3)
    with qemu_gdb(BOARD, elf, at_reset=True) as address:
        with socket.create_connection(address.split(":"), timeout=60) as connection:
            stub = PacketSocket(connection)
            for request in watch, b"Z1,%x,2" % symbols["heavy"].address, b"c":
                connection.sendall(packet(request))
                reply = stub.receive()
    assert reply.startswith(b"T05") and (b"rwatch" in reply) == read


def test_a_file_of_debug_data_alone_is_refused(tmp_path):
    elf = build(tmp_path, "sections apart", ["main", "runtime", "other"], 1)
    run_firmware(BOARD, elf, cwd=tmp_path)
    run("arm-none-eabi-objcopy", "--only-keep-debug", elf, tmp_path / "app.debug")
    refused = gmonpull("app.debug", "--file", "bareprof.dump", cwd=tmp_path, status=1)
    assert "no code" in refused.stderr


@pytest.mark.parametrize("source", [["--qemu", BOARD], ["--gdb"]], ids=["qemu", "gdb"])
def test_firmware_of_format_1_must_be_rebuilt_for_a_live_pull(source, tmp_path):
    elf = ROOT / "tests" / "fixtures" / "0.1.0" / "histogram.elf"
    with qemu_gdb(BOARD, elf, at_reset=True) as address:
        options = source + [address] * (source == ["--gdb"])
        assert "rebuild" in gmonpull(elf, *options, cwd=tmp_path, status=1).stderr
