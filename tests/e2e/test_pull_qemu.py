"""gmonpull --qemu, with firmware that ends in every way."""

import contextlib
import os
import pty
import re
import signal
from pathlib import Path

import pytest

from support.endings import BOARD, ROUNDS, calls, calls_of, firmware
from support.processes import children, finish, is_running, read_until, started, wait_until
from support.report import load
from support.tools import GMONPULL, ROOT, gmonpull, run


def pull(elf, *options, **more):
    return gmonpull(elf, "--qemu", BOARD, *options, cwd=elf.parent, **more)


def pulling(elf, *options, **more):
    return started(GMONPULL, elf, "--qemu", BOARD, *options, cwd=elf.parent, **more)


def saved(elf):
    return load(elf, elf.parent / "gmon.out")


def saved_bytes(elf):
    return [(elf.parent / name).read_bytes() for name in ("gmon.out", "gmon.out.capture")]


def assert_whole_rounds(report):
    rounds, heavy, light = calls(report)
    assert rounds >= ROUNDS and 0 <= rounds - heavy <= 1 and 0 <= 2 * rounds - light <= 2


def without_semihosting(elf):
    run("arm-none-eabi-objcopy", "--strip-symbol=bareprof_launch", elf)
    return elf


def test_the_demo_explains_a_missed_deadline_in_a_screenful(tmp_path):
    done = run(ROOT / "qemu" / "demo", cwd=tmp_path, timeout=600)
    assert done.stdout.startswith("CPU load") and len(done.stdout.splitlines()) < 20
    assert re.search(r"control took .* for fs_mutex while logger ran flash_write", done.stdout)
    assert "fs_mutex" in Path(done.stdout.rpartition("browser: ")[2].strip()).read_text()


def test_the_gprof_demo_has_exact_calls_and_a_caller_five_times_as_hot(tmp_path):
    done = run(ROOT / "qemu" / "demo", "--gprof", cwd=tmp_path, timeout=600)
    assert done.stdout.startswith("fibonacci(19) = 4181, 8 times over\n")
    assert re.search(r" 2400/2880 +hot_caller", done.stdout)
    assert re.search(r" 480/2880 +warm_caller", done.stdout)
    page = Path(done.stdout.rpartition("browser: ")[2].strip())
    assert "hot_caller" in page.read_text() and not os.listdir(tmp_path)
    report = load(page.with_name("demo.elf"), page.with_name("gmon.out"))
    ratio = report.total_share("hot_caller") / report.total_share("warm_caller")
    assert ratio == pytest.approx(5, rel=0.1)


def test_a_plain_run_says_one_line_and_leaves_two_files(tmp_path):
    done = pull(firmware(tmp_path))
    assert re.fullmatch(
        r"gmonpull: wrote gmon.out: \d+ samples in \S+ ms, 8\d\d calls\n", done.stderr
    )
    assert sorted(os.listdir(tmp_path)) == ["app.elf", "gmon.out", "gmon.out.capture"]


@pytest.mark.parametrize("ending", ["ENDLESS", "SLEEP"])
def test_a_duration_is_target_time_and_gives_the_same_bytes_every_time(tmp_path, ending):
    elf = firmware(tmp_path, ending)
    pull(elf, "--duration", "300ms")
    first = saved_bytes(elf)
    assert saved(elf).summary.seconds == pytest.approx(0.3, abs=0.0005)
    assert_whole_rounds(saved(elf))

    elsewhere = tmp_path / "a much longer name, with a comma and an é"
    elsewhere.mkdir()
    pull(elf, "--duration", "0.3", env=os.environ | {"TMPDIR": str(elsewhere)})
    assert saved_bytes(elf) == first
    assert not os.listdir(elsewhere)


def test_the_rate_is_set_from_the_host(tmp_path):
    elf = firmware(tmp_path, "ENDLESS")
    pull(elf, "--duration", "200ms", "--rate", "2.5k")
    summary = saved(elf).summary
    assert summary.rate_hz == pytest.approx(2500)
    assert summary.events == pytest.approx(2500 * (0.2 - summary.handler_seconds), abs=2)
    too_fast = pull(elf, "--duration", "5ms", "--rate", "100k", "--", "-icount", "shift=10")
    assert "not the 100000 Hz" in too_fast.stderr


def test_draining_keeps_addresses_that_a_small_table_would_merge(tmp_path):
    elf = firmware(tmp_path, amount=1000, drained=True)
    sizes = []
    for options in ([], ["--no-drain"]):
        pull(elf, *options)
        assert calls(saved(elf)) == calls_of(1000)
        assert saved(elf).share("heavy") == pytest.approx(2 / 3, abs=0.2 if options else 0.05)
        sizes.append(len(saved_bytes(elf)[1]))
    assert sizes[0] > 4 * sizes[1]


@pytest.mark.host
def test_the_firmware_has_the_users_streams_and_folder_whatever_the_paths(tmp_path):
    folder = tmp_path / "mes données, v2"
    folder.mkdir()
    elf = firmware(folder, "TALK", name="-é, 1.elf")
    elf.chmod(0o444)
    done = pull(elf, "-o", "prôfile, 1.out", input="forty-two\n")
    assert sorted(done.stdout.splitlines()) == ["on stdout", "on the UART"]
    assert done.stderr.startswith("on stderr\ngmonpull: wrote prôfile, 1.out: ")
    assert (folder / "answer.txt").read_text() == "forty-two\n"
    assert calls(load(elf, folder / "prôfile, 1.out")) == calls_of()


def test_extra_arguments_reach_qemu_and_override_ours(tmp_path):
    elf = firmware(tmp_path, "TALK")
    pull(elf)
    seconds = saved(elf).summary.seconds
    done = pull(elf, "--", "-serial", "file:uart.log", "-icount", "shift=4")
    assert done.stdout == "on stdout\n"
    assert (tmp_path / "uart.log").read_text() == "on the UART\n"
    assert saved(elf).summary.seconds == pytest.approx(seconds / 2, rel=0.1)


@pytest.mark.host
@pytest.mark.parametrize(
    "ending, status, words",
    [("FAIL", 42, "exited with status 42"), ("FAULT", 1, "crash"), ("RESET", 1, "reset the chip")],
)
def test_a_failure_shows_in_the_status_and_keeps_the_profile(tmp_path, ending, status, words):
    elf = firmware(tmp_path, ending)
    assert words in pull(elf, status=status).stderr
    assert calls(saved(elf)) == calls_of()


def test_a_run_past_resets_adds_up_its_boots(tmp_path):
    elf = firmware(tmp_path, "RESET", amount=2000)
    pull(elf, status=1)
    one_boot = saved(elf).summary.events
    with pulling(elf, "--live", "--", "-action", "reboot=reset") as process:
        shown = 0
        while shown < 3 * one_boot:
            line = re.search(rb"gmonpull: ([\d,]+) samples", read_until(process.stderr, b"Ctrl-C"))
            shown = int(line[1].replace(b",", b"")) if line else 0
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert b"reset the chip" not in errors
    boots = int(re.search(rb"the sum of (\d+) windows or boots", errors)[1])
    assert 0.95 * (boots - 1) < saved(elf).summary.events / one_boot < boots + 0.01


@pytest.mark.parametrize(
    "ending, words", [("LOCK_UP", "locked up at 0x.* \\(crash\\)"), ("BARE_EXIT", "no profile")]
)
def test_a_run_that_leaves_nothing_says_why_and_keeps_the_old_profile(tmp_path, ending, words):
    (tmp_path / "gmon.out").write_text("earlier")
    errors = pull(firmware(tmp_path, ending), status=1).stderr
    assert re.fullmatch(f"gmonpull: .*{words}.*\n", errors)
    assert (tmp_path / "gmon.out").read_text() == "earlier"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_the_loss_of_qemu_keeps_what_was_gathered(tmp_path, number):
    elf = firmware(tmp_path, "ENDLESS", amount=0)
    with pulling(elf, "--live") as process:
        read_until(process.stderr, b"heavy")
        qemu = [pid for pid in children(process) if "qemu" in Path(f"/proc/{pid}/comm").read_text()]
        os.kill(int(qemu[0]), number)
        assert re.search("QEMU was ended .*missing from the profile", finish(process, status=1))
    assert saved(elf).calls("heavy") > 0


def test_a_profile_that_stands_still_is_ended_by_the_host(tmp_path):
    """Side by side, since each waits two seconds."""
    cases = {
        "STOP": (["--duration", "1s"], "samples stopped coming"),
        "DEAD_TIMER": (["--duration", "1s"], "timer"),
        "CLEAN_UP": ([], "wrote gmon.out"),
    }
    with contextlib.ExitStack() as stack:
        runs = []
        for ending, (options, words) in cases.items():
            (tmp_path / ending).mkdir()
            elf = firmware(tmp_path / ending, ending)
            runs.append((elf, words, stack.enter_context(pulling(elf, *options))))
        for elf, words, process in runs:
            assert words in finish(process)
            assert_whole_rounds(saved(elf))


def test_firmware_without_semihosting_is_read_from_memory(tmp_path):
    elf = without_semihosting(firmware(tmp_path, "ENDLESS"))
    pull(elf, "--duration", "200ms")
    assert saved(elf).summary.seconds >= 0.2
    assert_whole_rounds(saved(elf))
    assert "SEMIHOSTING" in pull(elf, "--rate", "100", status=1).stderr

    elf = without_semihosting(firmware(tmp_path, "FAULT"))
    assert "crash" in pull(elf, status=1).stderr
    assert calls(saved(elf)) == calls_of()


@pytest.mark.host
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_ends_the_run_and_saves(tmp_path, number):
    elf = firmware(tmp_path, "ENDLESS")
    with pulling(elf, start_new_session=True) as process:
        read_until(process.stdout, b"running")
        helpers = children(process)
        os.killpg(process.pid, number)
        assert finish(process).count("\n") == 1
    assert helpers and not any(map(is_running, helpers))
    assert_whole_rounds(saved(elf))


def test_a_kill_leaves_no_process_and_no_temporary_file(tmp_path):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    elf = firmware(tmp_path, "ENDLESS")
    with pulling(elf, env=os.environ | {"TMPDIR": str(temporary)}) as process:
        read_until(process.stdout, b"running")
        helpers = children(process)
        assert helpers and os.listdir(temporary)
    wait_until(lambda: not any(map(is_running, helpers)) and not os.listdir(temporary))
    assert sorted(os.listdir(tmp_path)) == ["app.elf", "tmp"]


def test_a_closed_pipe_loses_no_profile(tmp_path):
    elf = firmware(tmp_path, "TALK")
    reader, writer = os.pipe()
    os.close(reader)
    with pulling(elf, stdout=writer, stderr=writer) as process:
        finish(process)
    os.close(writer)
    assert calls(saved(elf)) == calls_of()

    (tmp_path / "gmon.out").unlink()
    run("sh", "-c", '"$@" <&- >&- 2>&-', "sh", GMONPULL, elf, "--qemu", BOARD, cwd=tmp_path)
    assert calls(saved(elf)) == calls_of()


@pytest.mark.host
@pytest.mark.parametrize("options, words", [([], b" calls; Ctrl-C"), (["--live"], b"heavy")])
def test_a_terminal_shows_progress_and_is_left_clean(tmp_path, options, words):
    elf = firmware(tmp_path, "ENDLESS")
    screen, terminal = pty.openpty()
    with pulling(elf, *options, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        read_until(screen, words)
        process.send_signal(signal.SIGINT)
        read_until(screen, b"\r\x1b[Jgmonpull: wrote gmon.out")
        finish(process)
    os.close(screen)
    os.close(terminal)


def test_watching_does_not_change_the_profile(tmp_path):
    elf = firmware(tmp_path, "ENDLESS")
    pull(elf, "--duration", "3s", "--rate", "2k")
    unwatched = saved_bytes(elf)
    assert "\x1b" not in pull(elf, "--duration", "3s", "--rate", "2k", "--live").stderr
    assert saved_bytes(elf) == unwatched
