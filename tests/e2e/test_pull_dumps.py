"""gmonpull --file and --serial: dumps that the firmware made by itself, as users bring them."""

import contextlib
import os
import pty
import re
import resource
import signal
import subprocess
import termios
from types import SimpleNamespace

import pytest

from support.endings import BOARD, RAM, ROUNDS, calls, calls_of, console_log, firmware
from support.endings import ram_image, symbols
from support.firmware import DEMO, build_firmware, describe_board
from support.processes import finish, read_until, started, wait_until
from support.report import load
from support.tools import GMONPULL, gmonpull

pytestmark = pytest.mark.host


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """One profile in every form, and a log of a shorter run."""
    folder = tmp_path_factory.mktemp("made")
    short_log, log = console_log(folder, amount=5), console_log(folder)
    elf = folder / "app.elf"
    gmonpull(elf, "--file", "uart.log", cwd=folder)
    assert calls(load(elf, folder / "gmon.out")) == calls_of()
    return SimpleNamespace(
        elf=elf,
        short_log=short_log,
        log=log,
        lines=log.splitlines(),
        dump=(folder / "bareprof.dump").read_bytes(),
        ram=ram_image(folder),
        gmon=(folder / "gmon.out").read_bytes(),
        capture=(folder / "gmon.out.capture").read_bytes(),
    )


@pytest.fixture
def convert(made, tmp_path):
    """Returns gmonpull's words, having checked what it left."""

    def convert(content, status=0, elf=made.elf):
        (tmp_path / "input").write_bytes(content)
        (tmp_path / "gmon.out").write_bytes(b"earlier")
        errors = gmonpull(elf, "--file", "input", cwd=tmp_path, status=status).stderr
        assert (tmp_path / "gmon.out").read_bytes() == (b"earlier" if status else made.gmon)
        assert not status or (errors.startswith("gmonpull: input: ") and errors.count("\n") == 1)
        return errors

    return convert


def test_a_capture_and_a_semihosting_file(made, convert):
    convert(made.capture)
    convert(made.dump)


def test_a_dump_made_under_gmonpull_is_whole(tmp_path):
    """The histogram is too small for this run, so none of it may go to the host instead."""
    elf = firmware(tmp_path, "DUMP")
    (tmp_path / "uart.log").write_text(gmonpull(elf, "--qemu", BOARD, cwd=tmp_path).stdout)
    gmonpull(elf, "--file", "uart.log", "-o", "log.out", cwd=tmp_path)
    pulled, logged = (load(elf, tmp_path / name).summary for name in ("gmon.out", "log.out"))
    assert logged.events == pytest.approx(pulled.events, rel=0.01)


def test_a_pipe(made, tmp_path):
    gmonpull(made.elf, "--file", "/dev/stdin", cwd=tmp_path, input=made.log.decode())
    assert (tmp_path / "gmon.out").read_bytes() == made.gmon


def test_a_long_log_takes_little_memory(made, tmp_path):
    """256 MiB of other text, with one dump split by it."""
    noise = b"[ 12.345] motor: nothing to report\n" * 30000
    first, rest = made.log.split(made.lines[2], 1)
    command = ["/usr/bin/time", "-f", "%M", GMONPULL, made.elf, "--file", "-"]
    with started(*command, stdin=subprocess.PIPE, cwd=tmp_path) as process:
        for piece in (first, *[noise] * 256, made.lines[2], rest):
            process.stdin.write(piece)
        kibibytes = int(finish(process).split()[-1])
    assert kibibytes < 128 << 10 and (tmp_path / "gmon.out").read_bytes() == made.gmon


def test_ram_far_into_a_pipe(made, tmp_path):
    with started(GMONPULL, made.elf, "--file", "-", stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(bytes(20 << 20) + made.ram)
        finish(process)
    assert calls(load(made.elf, tmp_path / "gmon.out")) == calls_of()


def each_line(pattern):
    return lambda lines: b"".join(pattern.replace(b"@", line) for line in lines)


def as_text(encoding):
    return lambda lines: ("\ufeffnaïve ✓\r\n" + b"\r\n".join(lines).decode()).encode(encoding)


LOGS = {
    "LF": each_line(b"@\n"),
    "CR": each_line(b"@\r"),
    "CR CR LF": each_line(b"@\r\r\n"),
    "no line ends": each_line(b"@"),
    "timestamps": each_line(b"[12:00:01.250] #3 <inf> app: @\r\n"),
    "colours": each_line(b"\x1b[1;32m@\x1b[0m\r\n"),
    "a prompt": each_line(b"\x1b[2Kuart:~# @\n"),
    "a hash right before": each_line(b"#@\n"),
    "other lines between": each_line(b"@\nsensor: #bp 21.5 \xff\x00\n"),
    "a mention of the prefix": lambda lines: b"\n".join([*lines, b"dump: sends #bp: lines."]),
    "JSON": each_line(b'{"text": "@\\r\\n"}\n'),
    "a search's highlights": lambda lines: b"\n".join(lines).replace(
        b"A", b"\x1b[31mA\x1b[m\x1b(B"
    ),
    "wrapped": lambda lines: re.sub(rb"(.{40})", rb"\1\r\n", b"\n".join(lines)),
    "joined in mid dump": lambda lines: b"\n".join(lines[3:] + lines),
    "after a dump that a reset cut": lambda lines: b"\n".join(lines[:3])[:-9]
    + b"\n".join(lines[1:]),
    **{encoding: as_text(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")},
}


@pytest.mark.parametrize("form", LOGS)
def test_a_log_as_terminals_save_it(made, convert, form):
    assert convert(LOGS[form](made.lines)).count("\n") == 1


def test_the_dumps_of_two_boots_add_up(made, tmp_path):
    (tmp_path / "log").write_bytes(made.short_log + made.log)
    assert "2 windows or boots" in gmonpull(made.elf, "--file", "log", cwd=tmp_path).stderr
    assert calls(load(made.elf, tmp_path / "gmon.out")) == calls_of(ROUNDS + 5)


def test_a_dump_that_is_cut_short_leaves_those_before_it(made, convert):
    number = len(made.lines) + 4
    cut = b"\n".join(made.short_log.splitlines()[:4])
    assert f"line {number}: the dump is cut short" in convert(made.log + cut)


DAMAGE = {
    "changed": lambda line: line[:15] + (b"B" if line[15:16] == b"A" else b"A") + line[16:],
    "dropped": lambda line: line[:15] + line[17:],
    "added": lambda line: line[:15] + b"abcd" + line[15:],
    "interrupted": lambda line: line[:15] + b"irq: 7!" + line[15:],
    "cut": lambda line: line[:15],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("number", [2, 4])
def test_a_damaged_line_is_named(made, convert, damage, number):
    lines = list(made.lines)
    lines[number - 1] = DAMAGE[damage](lines[number - 1])
    assert f"line {number}: " in convert(b"\r\n".join(lines), status=1)


def test_a_lost_or_repeated_line_is_noticed(made, convert):
    for lines in (made.lines[:4] + made.lines[5:], made.lines[:5] + made.lines[4:]):
        assert f"line {len(lines) - 1}: " in convert(b"\n".join(lines), status=1)


def test_an_image_of_ram_is_placed_by_its_control_block(made, convert):
    convert(made.ram)
    convert(b"any header" + made.ram + made.short_log)


def test_an_image_that_lacks_a_table_says_what_to_save(made, convert):
    control = made.ram.index(
        b"bPrf\2\0\0\0" + symbols()["bareprof_control"].address.to_bytes(4, "little")
    )
    assert "save all of RAM" in convert(made.ram[control : control + 256], status=1)


def test_an_image_whose_table_has_lost_samples_is_refused(made, convert):
    table = symbols()["bareprof_samples"]
    image = bytearray(made.ram)
    image[table.address - RAM : table.address - RAM + table.size] = bytes(table.size)
    assert "holds 0 samples of the" in convert(image, status=1)


@pytest.mark.parametrize("form", ["capture", "dump", "log", "ram"])
def test_the_wrong_elf(made, convert, form):
    other = build_firmware(BOARD, DEMO, "CALLS")
    assert other.name in convert(getattr(made, form), status=1, elf=other)


@pytest.mark.parametrize("form", ["capture", "dump"])
def test_a_damaged_binary_file(made, convert, form):
    content = getattr(made, form)
    middle = len(content) // 2
    assert "cut short" in convert(content[:middle], status=1)
    convert(content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :], status=1)
    convert(content[:middle] + b"\r" + content[middle:], status=1)
    convert(content[4:], status=1)


def test_a_file_with_no_profile(made, convert):
    assert "empty" in convert(b"", status=1)
    assert "bareprof_dump()" in convert(b"Booting\r\n", status=1)
    assert "after bareprof_start()" in convert(bytes(4096), status=1)
    assert "objcopy" in convert(b":020000042000DA\n", status=1)
    assert "no profile" in convert(made.elf.read_bytes(), status=1)
    assert "gmonreport" in convert(made.gmon, status=1)


def test_a_file_past_the_limit_is_refused_at_once(made, tmp_path):
    with open(tmp_path / "huge", "wb") as huge:
        huge.truncate((2 << 30) + 1)

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (2, 2))
        if b"__asan_init" not in GMONPULL.read_bytes():
            resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))

    done = gmonpull(made.elf, "--file", "huge", cwd=tmp_path, status=1, preexec_fn=cap)
    assert "larger than the limit of 2048 MiB" in done.stderr


def test_the_uart_of_qemu_on_a_pseudo_terminal(tmp_path):
    elf = firmware(tmp_path, "DUMP_AGAIN", amount=1000)
    semihosting = ["-semihosting-config", "enable=on"]
    with started(
        *describe_board(BOARD).qemu, *semihosting, "-serial", "pty", "-kernel", elf
    ) as qemu:
        device = re.search(rb"/dev/pts/\d+", read_until(qemu.stdout, b"label"))[0].decode()
        done = gmonpull(elf, "--serial", f"{device}:921600", cwd=tmp_path)
    assert "#bp:" not in done.stdout
    counts = calls(load(elf, tmp_path / "gmon.out"))
    assert counts[0] % 1000 == 0 and counts == calls_of(counts[0]) and counts[0] >= 2000


@pytest.fixture
def listening(made, tmp_path):
    """Starts gmonpull --serial, and gives it with the file that plays the firmware."""

    @contextlib.contextmanager
    def listening(*options):
        board, port = pty.openpty()
        command = [GMONPULL, made.elf, "--serial", os.ttyname(port), *options]
        with open(board, "wb", buffering=0) as wire, started(*command, cwd=tmp_path) as process:
            wait_until(lambda: termios.tcgetattr(port)[4] == termios.B115200)
            os.close(port)
            yield process, wire

    return listening


def test_serial_shows_the_console_and_waits_out_a_damaged_dump(made, tmp_path, listening):
    with listening() as (process, wire):
        wire.write(b"# boot\r\n" + b"\r\n".join(made.lines[:3])[:-5] + b"!\r\n")
        assert b"line 4: " in read_until(process.stderr, b"waiting for the next dump")
        wire.write(made.log)
        assert read_until(process.stdout, b"\nbefore the dump\r\nbefore").startswith(b"# boot\r\n")
        finish(process)
    assert (tmp_path / "gmon.out").read_bytes() == made.gmon


@pytest.mark.parametrize("ending", ["interrupt", "cable"])
def test_serial_keeps_the_last_dump_when_it_is_ended(made, tmp_path, listening, ending):
    with listening("--live") as (process, wire):
        wire.write(made.log + b"done\n")
        read_until(process.stdout, b"done")
        read_until(process.stderr, b"heavy")
        process.send_signal(signal.SIGINT) if ending == "interrupt" else wire.close()
        errors = finish(process, status=int(ending == "cable"))
    assert ("went away" in errors) == (ending == "cable")
    assert (tmp_path / "gmon.out").read_bytes() == made.gmon


@pytest.mark.parametrize(
    "sent, words", [(b"hello\n", "must call bareprof_dump()"), (b"\xf8\x80\x00\xfe", "speed")]
)
def test_serial_says_why_no_dump_came(listening, sent, words):
    with listening() as (process, wire):
        wire.write(sent)
        read_until(process.stdout, sent[-1:])
        process.send_signal(signal.SIGINT)
        assert words in finish(process, status=1)


def test_serial_gives_up_after_the_duration(listening):
    with listening("--duration", "100ms") as (process, _):
        assert "nothing arrived" in finish(process, status=1)


def test_serial_refuses_what_is_no_port(made, tmp_path):
    for device, words in [("/dev/ttyNone:9600", "/dev/ttyNone: no such"), (made.elf, "--file")]:
        assert words in gmonpull(made.elf, "--serial", device, cwd=tmp_path, status=1).stderr
