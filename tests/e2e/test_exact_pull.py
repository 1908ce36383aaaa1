"""gmonpull on firmware that knows nothing of bareprof, its reports and its gate."""

import csv
import io
import json
import os
import re
import signal

import pytest

from support.capture import TASK
from support.exact import count
from support.firmware import build_firmware
from support.processes import children, finish, read_until, started
from support.report import load
from support.symbols import Symbols
from support.tools import BUILD, GMONPULL, gmonpull, gmonreport, run
from support.vendor import FLASH, MACHINE, firmware

PASSES = 160  # of the control loop, one a millisecond
DURATION = ("--duration", f"{PASSES + 0.5}ms")
SPIN = 2 * 1000 + 1  # instructions of spin() for filter(): two a step, and the return
GATE_FAILED = 3


def profiled(folder, name="app", *options, story="PERIODIC", status=0, **values):
    elf = firmware(folder / f"{name}.elf", story, **values)
    gmonpull(elf, "--qemu", MACHINE, "-o", folder / name, *(options or DURATION), status=status)
    return elf, folder / name


@pytest.fixture(scope="module")
def periodic(tmp_path_factory):
    return profiled(tmp_path_factory.mktemp("periodic"))


@pytest.mark.parametrize("machine", ["lm3s6965evb", "stm32vldiscovery"])
def test_two_commands_of_an_installed_copy_give_a_flame_graph(machine, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "my, tools")
    tools = tmp_path / "my, tools" / "bin"
    elf = firmware(tmp_path / "app.elf", machine=machine)
    run(tools / "gmonpull", elf, "--qemu", machine, "--duration", "50ms", cwd=tmp_path)
    run(tools / "gmonreport", elf, "-o", "report.html", cwd=tmp_path)
    assert "log_state" in (tmp_path / "report.html").read_text()
    folded = run(tools / "gmonreport", elf, "--format=folded", cwd=tmp_path).stdout
    spent = int(re.search(r"(?m)^main;Reset_Handler;main;control;filter;spin (\d+)$", folded)[1])
    assert spent >= 20 * SPIN and spent % SPIN == 0


def test_counts_calls_and_idle_time_are_those_of_the_source(periodic):
    report = load(*periodic)
    assert report.summary.seconds == pytest.approx((PASSES + 0.5) / 1000, abs=1e-7)
    assert report.calls("control") == report.calls("SysTick_Handler") == PASSES
    log_steps = PASSES // 16 * 100 + PASSES * 15 // 16
    assert report.functions["spin"].instructions == PASSES * SPIN + 2 * log_steps + PASSES
    busy = report.summary.instructions * 32e-9
    assert report.summary.idle_seconds == pytest.approx(report.summary.seconds - busy, abs=1e-4)
    assert set(report.contexts) == {"main", "SysTick_Handler"}

    calls = report.timings["spin"]
    assert [round(time / 32e-9) for time in (calls.minimum, calls.maximum)] == [3, SPIN]
    control = report.functions["control"]
    parts = (report.functions[name] for name in ("control", "filter", "log_state", "spin"))
    assert control.total_cycles == sum(part.cycles for part in parts)


@pytest.mark.parametrize(
    "cpu, branch, leave",
    [(None, 2, 3), ("cortex-m4", 2, 3), ("cortex-m0", 3, 3), ("Cortex-M0+", 2, 2)],
)
def test_cycles_of_a_loop_are_those_of_the_manual(cpu, branch, leave, tmp_path):
    options = ["--duration", "5ms", *(["--cpu", cpu] if cpu else [])]
    longest = load(*profiled(tmp_path, "app", *options)).timings["spin"].maximum_cycles
    assert longest == 1000 + 999 * branch + 1 + leave


def test_every_format_works_and_none_shows_an_interval(periodic):
    formats = re.findall(r"(?m)^  (\S+)", gmonreport("--help=all").stdout.partition("Formats:")[2])
    assert len(formats) > 15
    for name in set(formats) - {"stack-use"}:
        options = ["--bytes=1k"] * (name == "placement")
        gmonreport(*periodic, "--format", name, "-o", periodic[1].with_name("out"), *options)
        if name not in ("html", "pprof", "autofdo"):
            assert not re.search(r"interval|\(95%\)", periodic[1].with_name("out").read_text())
    rows = csv.DictReader(io.StringIO(gmonreport(*periodic, "--format=csv").stdout))
    spin, listed = load(*periodic).functions["spin"], next(r for r in rows if r["name"] == "spin")
    assert (int(listed["instructions"]), int(listed["cycles"])) == (spin.instructions, spin.cycles)
    assert "an estimate for a cortex-m3 that leaves out" in gmonreport(*periodic).stdout
    flat = run("arm-none-eabi-gprof", "-b", "-p", *periodic).stdout
    assert re.search(rf" {2 * PASSES} .* spin\n", flat)


def test_a_run_gives_the_same_bytes_whether_or_not_it_is_watched(periodic, tmp_path):
    _, again = profiled(tmp_path, "app", *DURATION, "--live")
    assert (
        again.with_suffix(".capture").read_bytes()
        == periodic[1].with_suffix(".capture").read_bytes()
    )


def test_ctrl_c_saves_and_so_does_the_loss_of_qemu(tmp_path):
    elf = firmware(tmp_path / "app.elf")
    for stop_qemu in (False, True):
        with started(GMONPULL, elf, "--qemu", MACHINE, "--live", cwd=tmp_path) as pull:
            assert b"Instructions" in read_until(pull.stderr, b"Ctrl-C")
            if stop_qemu:
                (qemu,) = (p for p in children(pull) if "qemu" in os.readlink(f"/proc/{p}/exe"))
                os.kill(int(qemu), signal.SIGKILL)
            else:
                pull.send_signal(signal.SIGINT)
            assert ("end of the run is missing" in finish(pull, int(stop_qemu))) == stop_qemu
        report = load(elf, tmp_path / "gmon.out")
        assert 0 <= report.calls("SysTick_Handler") - report.calls("filter") <= 1
        assert report.calls("filter") > 0 and "stopped" in report.summary.features
        (tmp_path / "gmon.out").unlink()


def test_a_loop_of_wfe_is_idle_although_qemu_spins_in_it(periodic, tmp_path):
    waiting = load(*profiled(tmp_path, "app", "--duration=32.5ms", story="WAIT_FOR_EVENT"))
    assert waiting.summary.load.share == pytest.approx(load(*periodic).summary.load.share, rel=0.05)


def test_a_handler_that_is_installed_at_run_time_is_one_too(tmp_path):
    elf = firmware(tmp_path / "app.elf", "VECTORS_IN_RAM")
    counted = count(elf, MACHINE, tmp_path, *DURATION)
    assert counted.handlers() == {"tick_in_ram_table"}
    assert counted.arcs()["<interrupt>", "tick_in_ram_table"] == PASSES


def test_exact_counts_sleeping_firmware_that_has_the_runtime(tmp_path):
    """The runtime sends an interrupted sleep on a detour, which is no task."""
    elf = build_firmware("mps2-an385", "exact/ticks.c", "RATE 100")
    counted = count(elf, "mps2-an385", tmp_path, "--exact")
    assert counted.arcs()["<interrupt>", "SysTick_Handler"] == 2000
    assert "bareprof_sleep_again" in counted.handlers()
    assert not any(c.kind == TASK or "<cut>" in path for c, path in counted.stacks())
    report = load(elf, tmp_path / "gmon.out")
    assert "exact" in report.summary.features and report.summary.overhead_seconds > 0


# ---- Endless firmware ----


def test_tail_calls_without_end_do_not_deepen_the_stack(tmp_path):
    counted = count(firmware(tmp_path / "app.elf", "STATES"), MACHINE, tmp_path, "--duration=50ms")
    assert counted.arcs()["state_off", "state_on"] > 100_000
    assert [path[-3:] for path in counted.paths_to("state_off")] == [
        ("go_wrong", "state_on", "state_off")
    ]


@pytest.mark.slow
def test_ever_new_stacks_take_bounded_room_and_keep_their_counts(tmp_path):
    sizes = []
    for seconds in (1, 8):
        elf, gmon = profiled(tmp_path, "app", f"--duration={seconds}", story="TANGLE")
        sizes.append(gmon.with_suffix(".capture").stat().st_size)
    assert sizes[1] < 3 * sizes[0] < 600e6
    report = load(elf, gmon)
    tangles = report.edges["go_wrong", "left"].calls
    assert 0 <= 201 * tangles - report.calls("left") - report.calls("right") < 201
    assert "stacks_folded" in report.diagnoses and report.total_share("go_wrong") > 0.99


# ---- Bad input ----


@pytest.mark.parametrize(
    "story, target, words",
    [
        ("WILD_JUMP", 0x70000001, r"wild jump from 0x\w+, in go_wrong, to an address that holds"),
        ("WILD_JUMP", 0x20001001, r"wild jump from 0x\w+, in go_wrong, to 0x20001000\."),
        ("WILD_JUMP", 1, r"wild jump from 0x\w+, in go_wrong"),
        ("BAD_READ", 0, r"at 0x\w+, in go_wrong, left the firmware stuck .* in Default_Handler"),
        ("LOCK_UP", 0, r"locked up after 0x\w+, in Default_Handler"),
        ("RESET", 0, r"reset the chip.* reboot=reset"),
    ],
)
def test_a_crash_gets_one_message_and_keeps_the_counts(story, target, words, qemu_env, tmp_path):
    elf = firmware(tmp_path / "app.elf", story, wild_target=target)
    said = gmonpull(elf, "--qemu", MACHINE, cwd=tmp_path, env=qemu_env, status=1).stderr
    (message,) = re.findall(r"gmonpull: (?!wrote).*", said)
    assert "R15" not in said
    assert re.search(words, message)
    assert load(elf, tmp_path / "gmon.out").calls("control") == 10


def test_a_trap_with_no_handler_is_seen_although_nothing_runs(qemu_env, tmp_path):
    (tmp_path / "jump.S").write_text(
        ".global _start\n.type _start, @function\n_start: li t0, 0x70000000\njalr t0\n"
    )
    flags = ["-march=rv32imac", "-mabi=ilp32", "-nostdlib", "-Wl,-Ttext=0x20400000"]
    run("riscv64-unknown-elf-gcc", *flags, "jump.S", "-o", "app.elf", cwd=tmp_path)
    said = gmonpull("app.elf", "--qemu", "sifive_e", cwd=tmp_path, env=qemu_env, status=1).stderr
    assert "2 instructions" in said and "wild jump from 0x20400004, in _start" in said


def test_a_run_can_go_on_past_resets(tmp_path):
    options = ["--duration=35ms", "--", "-action", "reboot=reset"]
    report = load(*profiled(tmp_path, "app", *options, story="RESET"))
    assert report.calls("go_wrong") == 3 and report.calls("main") == 4
    assert set(report.contexts) == {"main", "SysTick_Handler"}


@pytest.mark.parametrize(
    "options, words",
    [
        ("--qemu stm32vl", "no machine 'stm32vl'; the nearest are stm32vldiscovery, "),
        ("--qemu STM32F405RG", "the nearest are netduinoplus2, "),
        ("--qemu LM3S6965-EVB", "the nearest are lm3s6965evb, "),
        ("--qemu sifive_e", "another CPU than that of sifive_e"),
        ("--qemu xilinx-zynq-a9", "another CPU (a Cortex-M) than the cortex-a9"),
        ("--qemu microbit", "another CPU"),
        ("--qemu lm3s6965evb", "is it linked for the memory of lm3s6965evb?"),
        (f"--qemu {MACHINE} --rate 5k", "--rate has no bearing on an exact profile"),
        (f"--qemu {MACHINE} -- -icount shift=auto", "takes a shift from 0 to 10"),
    ],
)
def test_what_cannot_run_gets_one_message(options, words, tmp_path):
    elf = firmware(tmp_path / "app.elf")
    said = gmonpull(elf, *options.split(), cwd=tmp_path, status=1).stderr
    (message,) = (line for line in said.splitlines() if line.startswith("gmonpull"))
    assert words in message and not (tmp_path / "gmon.out").exists()


def test_a_stack_beyond_the_machines_ram_is_named_as_the_cause(tmp_path):
    elf = firmware(tmp_path / "app.elf")
    assert "no RAM" not in gmonpull(elf, "--qemu", MACHINE, *DURATION, cwd=tmp_path).stderr
    table = Symbols(elf).file_offset(FLASH[MACHINE])
    content = elf.read_bytes()
    elf.write_bytes(content[:table] + (0x20020000).to_bytes(4, "little") + content[table + 4 :])
    said = gmonpull(elf, "--qemu", MACHINE, *DURATION, cwd=tmp_path, status=1).stderr
    assert f"starts at 0x20020000, where {MACHINE} has no RAM" in said


def test_a_stripped_elf_and_an_unknown_core_are_refused(tmp_path):
    elf = firmware(tmp_path / "app.elf")
    assert "cortex-m0plus" in gmonpull(elf, "--qemu", MACHINE, "--cpu=cortex-m7", status=2).stderr
    run("arm-none-eabi-strip", elf)
    assert "strip" in gmonpull(elf, "--qemu", MACHINE, cwd=tmp_path, status=1).stderr


def test_a_qemu_without_plugins_is_named(tmp_path):
    """The words are those of QEMU's stub for -plugin, in include/qemu/plugin.h."""
    qemu = tmp_path / "qemu-system-arm"
    qemu.write_text('#!/bin/sh\necho "plugin interface not enabled in this build" >&2\nexit 1\n')
    qemu.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    done = gmonpull(firmware(tmp_path / "app.elf"), "--qemu", MACHINE, env=env, status=1)
    assert done.stderr.count("\n") == 1 and "built without plugins" in done.stderr


# ---- The gate ----


def test_three_parts_in_a_thousand_are_seen_every_time(periodic, tmp_path):
    for _ in range(3):
        slower = *profiled(tmp_path, filter_steps=1003), "--diff", *periodic
        done = gmonreport(*slower, "--fail-above=0.2%", status=GATE_FAILED)
        assert f"rise is in spin (+{round(3 * 3 * PASSES / 0.1605):,} cycles" in done.stderr
        assert "passed" in gmonreport(*slower, "--fail-above=0.5%").stdout


def test_code_that_has_only_moved_costs_the_same(periodic, tmp_path):
    moved = profiled(tmp_path, flags=["-falign-functions=64"])
    assert load(*moved).functions["control"].address != load(*periodic).functions["control"].address
    assert "no change: " in gmonreport(*moved, "--diff", *periodic, "--fail-above=0%").stdout


def test_limits_for_a_function_and_for_its_longest_call(periodic, tmp_path):
    """One pass in sixteen gets slower, which hardly shows in the total."""
    against = *profiled(tmp_path, rare_steps=150), "--diff", *periodic, "--fail-above=1%"
    gmonreport(*against, "--fail-above=filter=0%", "--fail-above=control=1%")
    said = gmonreport(*against, "--fail-above=log_state=10%", status=GATE_FAILED).stderr
    assert "failed: log_state with its callees went from" in said

    done = gmonreport(*against, "--fail-longest=control=2%", "--format=json", status=GATE_FAILED)
    total, longest = json.loads(done.stdout)["gates"]
    assert (total["verdict"], longest["verdict"]) == ("passed", "failed")
    assert longest["new_cost"] - longest["old_cost"] == 50 * 3
    assert "the longest call of control" in done.stderr
    assert "inlined" in gmonreport(*against, "--fail-above=nobody=1%", status=1).stderr
