"""The Windows programs under Wine, which `tests/run wine` builds and starts."""

import contextlib
import gzip
import os
import pty
import re
import shutil
import signal
import subprocess
import termios
import zipfile
from pathlib import Path

import pytest

from support import endings, rounds, wine
from support.debug_servers import REAL_TIME, openocd, qemu_gdb, virtual_probe
from support.endings import BOARD, calls, calls_of
from support.firmware import DEMO, build_firmware
from support.processes import finish, read_until, started, wait_until
from support.report import load
from support.symbols import Symbols
from support.tools import GMONREPORT, gmonpull, gmonreport, run
from support.workloads import WORKLOADS, build_workload

ODD = "dé 漢字"
FORMATS = gmonreport("--format=?", status=2).stderr.split("choose from ")[1].split(" (")[0]
SYSTEM_LIBRARIES = {"advapi32", "iphlpapi", "kernel32", "msvcrt", "user32", "userenv", "ws2_32"}


def windows(name, *arguments, **options):
    return run(*wine.tool(name, *arguments), **options)


def outcome(*command, cwd):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, timeout=120
    )
    # The header of a gzip file names the system that made it.
    text = gzip.decompress(done.stdout) if done.stdout[:2] == b"\x1f\x8b" else done.stdout
    return done.returncode, done.stderr, text


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ODD).mkdir()
    return tmp_path / ODD


@pytest.fixture
def profiled(folder):
    """A folder that holds app.elf and its gmon.out."""
    gmonpull(endings.firmware(folder), "--qemu", BOARD, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def holder(tmp_path_factory):
    program = tmp_path_factory.mktemp("holder") / "holder.exe"
    run("x86_64-w64-mingw32-gcc", Path(__file__).with_name("holder.c"), "-o", program)
    return program


def test_the_zip_is_all_that_a_user_needs(tmp_path):
    (archive,) = wine.FOLDER.glob("bareprof-*.zip")
    zipfile.ZipFile(archive).extractall(tmp_path)
    (top,) = tmp_path.iterdir()
    for name in wine.PROGRAMS:
        program = top / "bin" / f"{name}.exe"
        assert run(*wine.command(program, "--version")).stdout.startswith(f"{name} (bareprof)")
        headers = run("x86_64-w64-mingw32-objdump", "-p", program).stdout
        assert set(re.findall(r"dll name: (\S+)\.dll", headers.lower())) <= SYSTEM_LIBRARIES
        assert "DYNAMIC_BASE" in headers
    for part in "target/include/bareprof.h boards/microbit cmake/bareprof-config.cmake".split():
        assert (top / "share" / "bareprof" / part).exists()
    for part in "docs/install.md licences/dwarfutils.txt licences/LGPL-2.1".split():
        assert (top / "share" / "doc" / "bareprof" / part).exists()


@pytest.mark.parametrize("workload", WORKLOADS)
def test_every_format_has_the_same_bytes(workload, folder):
    elf = f"{ODD}/{ODD}.elf"
    shutil.copy(build_workload(workload, BOARD, "CALLS STACKS"), folder.parent / elf)
    files = [elf, f"{ODD}/{ODD}.out"]
    gmonpull(elf, "--qemu", BOARD, "--rate", "10k", "-o", files[1], cwd=folder.parent)
    reports = [["--format", name] for name in FORMATS.split(", ")] + [["--diff", *files], []]
    written = 0
    for options in reports:
        native = outcome(GMONREPORT, *files, *options, cwd=folder.parent)
        there = outcome(*wine.tool("gmonreport", *files, *options), cwd=folder.parent)
        assert there == native, options
        written += native[0] == 0
    assert written >= 18


def test_a_name_with_accents_and_cjk_opens_and_prints_so(profiled):
    (profiled / "app.elf").rename(profiled / "dé漢.elf")
    files = [wine.path(profiled / name) for name in ("dé漢.elf", "gmon.out")]
    windows("gmonreport", *files, "-o", "résumé漢.json", cwd=profiled)
    assert "dé漢.elf" in (profiled / "résumé漢.json").read_text()
    assert "gmonreport: là漢.elf: No such" in windows("gmonreport", "là漢.elf", status=1).stderr


def test_a_console_shows_utf_8(folder):
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with started(*wine.tool("gmonreport", "dé漢.elf"), cwd=folder, **streams) as process:
        assert "dé漢".encode() in read_until(screen, b"directory")
        finish(process, 1)
    os.close(screen)
    os.close(terminal)


def test_a_reader_that_leaves_is_not_complained_of(profiled):
    reader, closed = os.pipe()
    os.close(reader)
    with started(*wine.tool("gmonreport", "app.elf"), cwd=profiled, stdout=closed) as process:
        assert finish(process, 1) == ""
    os.close(closed)


def test_a_pattern_is_expanded_without_a_shell(profiled):
    gmonpull(endings.firmware(profiled), "--qemu", BOARD, "--rate=2k", "-o", "2.out", cwd=profiled)
    both = gmonreport("app.elf", "2.out", "gmon.out", "--format=csv", cwd=profiled).stdout
    assert windows("gmonreport", "app.elf", "*.out", "--format=csv", cwd=profiled).stdout == both


def test_drives_and_backslashes_in_debug_data_and_options(folder):
    mapping = f"-fdebug-prefix-map={DEMO.parent}=C:/Users/Zoë/app"
    built = build_firmware(BOARD, DEMO, "CALLS", ["-O2", "-g", mapping]).read_bytes()
    elf = folder / "app.elf"
    elf.write_bytes(built.replace("C:/Users/Zoë/app".encode(), "C:\\Users\\Zoë\\app".encode()))
    gmonpull(elf, "--qemu", BOARD, cwd=folder)
    (folder / "src").mkdir()
    (folder / "src" / DEMO.name).write_text(DEMO.read_text().replace("\n", " /* found */\r\n"))

    def source(*options):
        return windows("gmonreport", "app.elf", "--format=source", *options, cwd=folder).stdout

    assert "/* found */" not in source()
    assert "/* found */" in source("-I", f"C:\\nowhere;{wine.path(folder / 'src')}")
    assert "/* found */" in source("--prefix-map", "c:\\users\\Zoë\\app=.\\src")


@contextlib.contextmanager
def holding(holder, path, sharing):
    with started(*wine.command(holder, path.name, sharing, "ready"), cwd=path.parent):
        wait_until((path.parent / "ready").exists)
        yield


def test_a_file_that_a_viewer_has_open_is_replaced(holder, profiled):
    page = profiled / "report.txt"
    page.write_text("earlier, and longer than the report " * 10000)
    with holding(holder, page, "shared"):
        windows("gmonreport", "app.elf", "-o", page.name, cwd=profiled)
    assert page.read_text() == gmonreport("app.elf", cwd=profiled).stdout
    assert not list(profiled.glob("*.tmp"))


def test_a_file_that_a_viewer_has_locked_is_left_whole(holder, profiled):
    table = profiled / "table.csv"
    table.write_text("earlier")
    with holding(holder, table, "locked"):
        said = windows("gmonreport", "app.elf", "-o", table.name, cwd=profiled, status=1).stderr
    assert "another program has it open" in said and table.read_text() == "earlier"


def test_a_linker_gets_its_response_file_and_ends_with_its_parent(holder, tmp_path):
    def holders():
        found = 0
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                words = path.read_bytes().split(b"\0")
                found += words[0].endswith(b"holder.exe") and bytes(tmp_path / "held") in words
        return found

    (tmp_path / "held").touch()
    (tmp_path / "link.rsp").write_text("-o\r\napp.elf\r\n")
    link = [holder, tmp_path / "held", "shared", "ready", "@link.rsp"]
    with started(*wine.tool("gmonstacks", "--link", *link), cwd=tmp_path):
        wait_until((tmp_path / "ready").exists)
        assert holders() == 1
    wait_until(lambda: holders() == 0)


def test_gmonstacks_as_a_step_after_the_link(folder):
    symbols = Symbols(build_firmware(BOARD, DEMO, "STACKS"))
    table = symbols["bareprof_unwind_table"]
    start = symbols.file_offset(table.address)
    elf = folder / f"{ODD}.elf"
    elf.write_bytes(
        symbols.content[:start] + bytes(table.size) + symbols.content[start + table.size :]
    )
    windows("gmonstacks", wine.path(elf))
    assert elf.read_bytes() == symbols.content


def test_a_log_from_a_file(folder):
    (folder / f"{ODD}.log").write_bytes(endings.console_log(folder))
    windows("gmonpull", "app.elf", "--file", f"{ODD}.log", "-o", f"{ODD}.out", cwd=folder)
    assert calls(load(folder / "app.elf", folder / f"{ODD}.out")) == calls_of()


def test_a_com_port_above_9(folder):
    log = endings.console_log(folder)
    board, port = pty.openpty()
    device = wine.FOLDER / "wine" / "dosdevices" / "com42"
    device.unlink(missing_ok=True)
    device.symlink_to(os.ttyname(port))
    command = wine.tool("gmonpull", "app.elf", "--serial", "COM42:57600")
    with open(board, "wb", buffering=0) as wire, started(*command, cwd=folder) as process:
        wait_until(lambda: termios.tcgetattr(port)[4] == termios.B57600 or process.poll())
        wire.write(log)
        finish(process)
    os.close(port)
    assert calls(load(folder / "app.elf", folder / "gmon.out")) == calls_of()


def interrupted_pull(folder, *source):
    command = wine.tool(
        "gmonpull", rounds.firmware(), *source, "-o", wine.path(folder / "gmon.out")
    )
    with rounds.gathering(program=command) as process:
        process.send_signal(signal.SIGINT)
        finish(process)
    return load(rounds.firmware(), folder / "gmon.out")


def test_ctrl_c_saves_a_pull_through_gdb(folder):
    with qemu_gdb(rounds.M3, rounds.firmware(), icount=REAL_TIME) as address:
        rounds.assert_whole_rounds(interrupted_pull(folder, "--gdb", address))


def test_ctrl_c_saves_a_pull_through_openocd(folder):
    with virtual_probe(rounds.M3, rounds.firmware()) as probe, openocd(probe) as server:
        rounds.assert_whole_rounds(interrupted_pull(folder, "--openocd", server.tcl))
        assert probe.counts().halts == 0
