"""What gmonpull refuses: one message, a non-zero status, and the earlier profile as it was."""

import itertools
import os
import re
import resource
import signal

import pytest

from support.endings import BOARD, SOURCE, calls, calls_of, firmware
from support.firmware import BOARDS
from support.report import load
from support.tools import GMONPULL, gmonpull, run

pytestmark = pytest.mark.host
EARLIER = {"gmon.out": "earlier", "gmon.out.capture": "its capture"}


@pytest.fixture
def elf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in EARLIER.items():
        (tmp_path / name).write_text(text)
    yield firmware(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.glob("gmon.out*")} == EARLIER


def refused(*arguments, status=1, **options):
    done = gmonpull(*arguments, status=status, **options)
    assert done.stdout == "" and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def test_a_file_that_is_no_usable_elf(elf):
    run("arm-none-eabi-strip", elf, "-o", "stripped.elf")
    elf.with_name("cut.elf").write_bytes(elf.read_bytes()[:3000])
    for path, words in [
        ("missing.elf", "such file"),
        (".", "directory"),
        (SOURCE, "ELF"),
        ("cut.elf", "cut short"),
        ("stripped.elf", "strip"),
    ]:
        message = refused(path, "--qemu", BOARD)
        assert message.startswith(f"gmonpull: {path}") and words in message


def test_an_unknown_or_a_wrong_board(elf):
    assert "no machine 'mps2'; the nearest are mps2-an385, " in refused(elf, "--qemu", "mps2")
    assert f"built for {BOARD}, not microbit" in refused(elf, "--qemu", "microbit")


def test_a_missing_qemu(elf):
    message = refused(elf, "--qemu", BOARD, env=os.environ | {"PATH": "/nowhere"})
    assert "cannot run qemu-system-arm: it is not installed" in message


@pytest.mark.parametrize("words", [["-nonsense"], ["-device", "nonsense"]])
def test_arguments_that_qemu_refuses(elf, words):
    errors = gmonpull(elf, "--qemu", BOARD, "--", *words, status=1).stderr
    assert "nonsense" in errors and "ended before it ran the firmware" in errors


def test_no_room_for_temporary_files(elf):
    assert "TMPDIR" in refused(elf, "--qemu", BOARD, env=os.environ | {"TMPDIR": "/nowhere"})


@pytest.mark.parametrize("output", ["missing/gmon.out", ".", "/proc/gmon.out", "app.elf"])
def test_an_output_that_cannot_be_written_is_found_before_the_run(elf, output):
    endless = firmware(elf.parent, "ENDLESS")
    assert f"gmonpull: {output}" in refused(endless, "--qemu", BOARD, "-o", output)


@pytest.mark.parametrize("room", [0, 0.5, 0.999])
def test_a_disk_that_fills_during_the_write(elf, room):
    gmonpull(elf, "--qemu", BOARD, "-o", "good")
    limit = int(room * max(os.path.getsize(name) for name in ("good", "good.capture")))

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "cannot be written" in refused(elf, "--file", "good.capture", preexec_fn=fill_the_disk)


@pytest.mark.parametrize(
    "call, nth", [("write", 1), *itertools.product(["fsync", "rename"], [1, 2])]
)
def test_a_kill_during_the_write(tmp_path, call, nth):
    elf = firmware(tmp_path)
    gmonpull(elf, "--qemu", BOARD, cwd=tmp_path)
    gmonpull(firmware(tmp_path, amount=7), "--qemu", BOARD, "-o", "next", cwd=tmp_path)
    killer = ["strace", "-o", os.devnull, f"--inject=/^{call}:signal=KILL:when={nth}"]
    run(*killer, GMONPULL, elf, "--file", "next.capture", cwd=tmp_path, status=-signal.SIGKILL)
    assert calls(load(elf, tmp_path / "gmon.out")) == calls_of()


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", "ELF"),
        ("app.elf", "name a source"),
        ("app.elf other.elf --file x", "one word too many"),
        ("app.elf --qemu", "needs MACHINE"),
        ("app.elf --qemu microbit --file x", "two sources"),
        ("app.elf --file x --file y", "given twice"),
        ("app.elf --file x --live", "--file does not take --live"),
        ("app.elf --qemu microbit --flash", "--qemu does not take --flash"),
        ("app.elf --serial x -- -S", "does not take arguments after --"),
        *((f"app.elf --qemu x --duration {t}", "--duration") for t in "0 -1s 5y nan 9e9h".split()),
        *((f"app.elf --qemu x --rate {hz}", "--rate") for hz in "0 fast 2000k inf".split()),
    ],
)
def test_a_wrong_command_line(arguments, words):
    assert words in refused(*arguments.split(), status=2)


def test_help_and_the_list_of_boards():
    assert "--duration TIME" in gmonpull("--help").stdout
    assert sorted(re.findall(r"(?m)^\S+", gmonpull("--list-boards").stdout)) == BOARDS
