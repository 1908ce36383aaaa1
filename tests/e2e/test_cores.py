"""The runtime on two cores. The expected values are the arithmetic of firmware/cores/main.c."""

import contextlib
import hashlib
import itertools
import json
import os
import pty
import re
import termios
from dataclasses import dataclass, replace

import pytest

from support.debug_servers import QUIET, address_of, listen, openocd, virtual_probe
from support.firmware import CACHE, FIRMWARE, build_firmware, locked, product_digest
from support.manual import follow
from support.marks import slow
from support.processes import finish, started, wait_until
from support.report import load
from support.tools import BUILD, GMONPULL, ROOT, gmonpull, gmonreport, run

SOURCES = FIRMWARE / "cores"
PASSES = 2000
LOADS = (0.2, 0.5)
OWN = ("steer", "listen")
CALLS = "CORES=2 CALLS"
STACKS = "CORES=2 STACKS"
HOOKS = "CORES=2 TIMING TIMELINE"
INSTRUCTION = 32e-9
SAMPLERS_WAY_IN = 110  # the most by which timing's allowance for it can be off
WORK = (2 * 625 + 1, 2 * 1562 + 1)  # the instructions of one call of work() on each core


@dataclass(frozen=True)
class Machine:
    compiler: str
    cpu: str
    places: tuple[int, int]
    keywords: str
    qemu: str
    name: str
    arguments: str = ""


SSE = (0x10000000, 0x38000000), "TIMER=SYSTICK TIMER_HZ=20000000 CORE_ADDRESS=0x5001f000"
AN521 = "qemu-system-arm", "mps2-an521"
MACHINES = {
    "m33": Machine("arm-none-eabi-gcc", "-mcpu=cortex-m33", *SSE, *AN521),
    "m0": Machine("arm-none-eabi-gcc", "-mcpu=cortex-m0plus", *SSE, *AN521),  # an RP2040's code
    "rv32": Machine(
        "riscv64-unknown-elf-gcc",
        "-march=rv32imac -mabi=ilp32 -misa-spec=2.2",
        (0x80000000, 0x80100000),
        "TIMER=CLINT TIMER_BASE=0x02000000 TIMER_HZ=10000000",
        "qemu-system-riscv32",
        "virt",
        "-smp 2 -bios none",
    ),
}


def build(folder, cpu, modes, *definitions, source="main.c", **changes):
    machine = replace(MACHINES[cpu], **changes)
    kernel = f"-I{SOURCES / 'kernel'}" * ("KERNEL" in definitions)
    key = hashlib.sha256(repr([machine, modes, kernel, product_digest()]).encode()).hexdigest()
    workshop = CACHE / "cores" / key[:16]
    workshop.mkdir(parents=True, exist_ok=True)
    flags = ["-Wl,--defsym=ORIGIN_OF_CODE={},--defsym=ORIGIN_OF_DATA={}".format(*machine.places)]
    flags += [f"-D{name}" for name in definitions]
    elf = folder / "app.elf"
    settings = [f"CC={machine.compiler}", f"CPU={machine.cpu} {kernel}", f"FLAGS={' '.join(flags)}"]
    settings += [
        f"BAREPROF={modes} SEMIHOSTING {machine.keywords}",
        f"ELF={elf}",
        f"SOURCE={source}",
    ]
    env = dict(os.environ, PATH=f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with locked(workshop / "lock"):
        run("make", "-rf", SOURCES / "Makefile", *settings, elf, cwd=workshop, env=env, timeout=900)
    return elf


def pull(elf, cpu, *options):
    machine = MACHINES[cpu]
    arguments = ["-icount", "shift=5", *machine.arguments.split()]
    return gmonpull(elf, "--qemu", machine.name, *options, "--", *arguments, cwd=elf.parent)


def qemu(elf, cpu):
    machine = MACHINES[cpu]
    command = [machine.qemu, "-M", machine.name, *machine.arguments.split(), "-kernel", elf]
    command += ["-display", "none", "-monitor", "none", "-serial", "null", "-nic", "none"]
    return command + ["-icount", "shift=5,sleep=off", "-semihosting"]


def profile(elf, *options):
    return load(elf, elf.parent / "gmon.out", *options)


def assert_each_core_has_its_own(elf):
    """QEMU runs one core at a time, so each also waits while the other takes a sample."""
    working = [profile(elf, "--core", core).functions["work"].events for core in (0, 1)]
    assert working == pytest.approx([share * PASSES for share in LOADS], rel=0.2)


def assert_exact_calls(elf):
    arcs = profile(elf).arcs()
    assert arcs["steer", "shared"] == arcs["listen", "shared"] == PASSES
    assert arcs["shared", "work"] == 2 * 5 * PASSES
    assert_each_core_has_its_own(elf)


@pytest.mark.parametrize("cpu", ["m33", "rv32", slow("m0")])
def test_both_cores_have_their_load_and_every_call(cpu, tmp_path):
    elf = build(tmp_path, cpu, CALLS)
    assert "core" not in pull(elf, cpu).stderr
    assert_exact_calls(elf)
    if cpu != "rv32":  # which cannot tell a wait for the other core from a wait for a handler
        loads = [core.load.share for core in profile(elf).summary.cores]
        assert loads == pytest.approx(LOADS, abs=0.06)
    follow("cores.md", "gmonreport", tmp_path)


@pytest.mark.parametrize("cpu", ["m33", slow("rv32")])
def test_each_core_has_its_stacks_and_its_task(cpu, tmp_path):
    elf = build(tmp_path, cpu, STACKS, "KERNEL")
    pull(elf, cpu)
    for core, task in enumerate(("control", "radio")):
        stacks = profile(elf, "--core", core).stacks(contexts=True)
        working = [path for path in stacks if path[-1] == "work"]
        assert {path[-3:] for path in working} == {(OWN[core], "shared", "work")}
        assert {path[0] for path in working} == {f"{task} (core {core})"}


@pytest.mark.parametrize(
    "cpu, modes", [("m33", CALLS), ("rv32", CALLS), ("m33", STACKS), ("m33", HOOKS)]
)
def test_the_cores_share_no_variable_by_accident(cpu, modes, tmp_path):
    elf = build(tmp_path, cpu, modes, "KERNEL" if modes == STACKS else "FLUSHES")
    names = re.findall(r" [bBdDsS] bareprof_(\S+)", run("arm-none-eabi-nm", elf).stdout)
    shared = {name for name in names if not name.endswith("_by_core")}
    assert "control_by_core" in names
    vectors = {"vectors", "vectors_hooked", "takeovers", "hooking", "handler.0"}
    assert shared - vectors <= {
        "asked",
        "wants_turn",
        "context",
        "launch_flags",
        "host_file",
        "file_begun",
    }


def assert_timed(timings, cores):
    """A call that the other core breaks into takes longer under QEMU, so minima are compared."""
    assert timings["work"].hits == len(cores) * 5 * PASSES
    assert timings["pass"].hits == len(cores) * PASSES
    assert timings["work"].minimum / INSTRUCTION == pytest.approx(WORK[0], abs=SAMPLERS_WAY_IN)
    assert [name for name in OWN if name in timings] == [OWN[core] for core in cores]
    for core in cores:
        assert timings[OWN[core]].hits == PASSES
        assert timings[OWN[core]].minimum / INSTRUCTION == pytest.approx(5 * WORK[core], rel=0.03)


def passes_by_core(elf):
    """{core: {track: the figures of its passes}}"""
    document = json.loads(gmonreport(elf, "--format=json", cwd=elf.parent).stdout)
    return {
        timeline["core"]: {
            track["name"].split()[0]: track["elapsed"] for track in timeline["tracks"]
        }
        for timeline in document["timelines"]
    }


@pytest.mark.parametrize(
    "cpu, table", [("m33", ""), ("m33", "ONE_TABLE"), slow("m0", "ONE_TABLE"), slow("rv32", "")]
)
def test_each_core_times_its_calls_and_has_its_timeline(cpu, table, tmp_path):
    elf = build(tmp_path, cpu, HOOKS, *table.split())
    pull(elf, cpu, "--rate=200")
    timings = profile(elf).timings
    assert_timed(timings, [0, 1])
    assert "core 1's timeline" in gmonreport(elf, "--format=timing", cwd=tmp_path).stdout
    passes = passes_by_core(elf)
    for core in (0, 1):
        assert passes[core]["pass"]["count"] == PASSES
        assert 1 < passes[core]["pass"]["minimum"] / INSTRUCTION / (5 * WORK[core]) < 1.8
    if cpu != "rv32":  # whose handler has no hooks here
        ticks = [
            passes[0]["tick"]["count"],
            passes[1]["IRQ"]["count"],
        ]  # unnamed in the first table
        # An entry of a table in RAM gets its hooks at the next sample, so up to 10 ticks late.
        assert min(ticks) >= PASSES - 10
        assert sum(ticks) == pytest.approx(timings["tick"].hits, abs=25)


@pytest.mark.parametrize("cpu, table", [("m33", "ONE_TABLE"), slow("m0", ""), slow("rv32", "")])
def test_a_build_for_one_core_times_that_core_alone(cpu, table, tmp_path):
    elf = build(tmp_path, cpu, "TIMING TIMELINE", "STARTERS=1", *table.split())
    pull(elf, cpu)
    assert_timed(profile(elf).timings, [0])
    assert passes_by_core(elf)[0]["pass"]["count"] == PASSES


@pytest.mark.parametrize("mode", ["CALLS", slow("TIMING")])
def test_a_second_cortex_a_is_left_out(mode, tmp_path):
    elf = build_firmware("virt-a15", "cores/cortex_a.c", mode)
    gmonpull(elf, "--qemu", "virt-a15", "--", "-smp", 2, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert (report.calls("work") if mode == "CALLS" else report.timings["work"].hits) == 1000


def test_a_duration_ends_every_core(tmp_path):
    elf = build(tmp_path, "m33", CALLS, "ENDLESS")
    pull(elf, "m33", "--duration=2")
    report = profile(elf)
    assert [core.seconds for core in report.summary.cores] == pytest.approx([2, 2], rel=0.1)
    assert [report.calls(name) for name in OWN] == pytest.approx([2000, 2000], rel=0.1)


@pytest.mark.parametrize(
    "way, name",
    [("DUMPS", "log"), ("FLUSHES", "log"), ("SAVES_RAM", "ram.bin"), ("", "bareprof.dump")],
)
def test_files_hold_every_core(way, name, tmp_path):
    elf = build(tmp_path, "m33", CALLS, *way.split())
    (tmp_path / "log").write_text(run(*qemu(elf, "m33"), cwd=tmp_path).stderr)
    assert "core" not in gmonpull(elf, "--file", name, cwd=tmp_path).stderr
    assert_exact_calls(elf)


def test_the_lines_of_two_cores_may_be_mixed(tmp_path):
    elf = build(tmp_path, "m33", CALLS, "DUMPS")
    lines = re.findall("#bp:.*\n", run(*qemu(elf, "m33"), cwd=tmp_path).stderr)
    second = next(i for i, line in enumerate(lines) if line.startswith("#bp:EbAD"))
    pairs = itertools.zip_longest(lines[second:], lines[:second], fillvalue="")
    (tmp_path / "log").write_text("".join(itertools.chain(*pairs)))
    gmonpull(elf, "--file", "log", cwd=tmp_path)
    assert_exact_calls(elf)


def test_a_serial_pull_waits_for_the_dump_of_the_last_core(tmp_path):
    elf = build(tmp_path, "m33", CALLS, "DUMPS")
    log = run(*qemu(elf, "m33"), cwd=tmp_path).stderr
    board, port = pty.openpty()
    command = [GMONPULL, elf, "--serial", os.ttyname(port)]
    with open(board, "wb", buffering=0) as wire, started(*command, cwd=tmp_path) as process:
        wait_until(lambda: termios.tcgetattr(port)[4] == termios.B115200)
        os.close(port)
        for line in log.splitlines(keepends=True):
            wire.write(line.encode())
        finish(process)
    assert_exact_calls(elf)


@contextlib.contextmanager
def stub(elf, cpu, *arguments):
    with listen() as listener:
        device = f"socket,id=stub,fd={listener.fileno()},server=on,wait=off,nodelay=on"
        command = qemu(elf, cpu) + ["-chardev", device, "-gdb", "chardev:stub", *arguments]
        with started(*command, pass_fds=[listener.fileno()], cwd=elf.parent, **QUIET):
            yield address_of(listener)


def test_a_probe_keeps_every_call_from_reset(tmp_path):
    elf = build(tmp_path, "rv32", CALLS, "SAVES_RAM")
    with stub(elf, "rv32", "-S") as address:
        gmonpull(elf, "--gdb", address, cwd=tmp_path)
    assert_exact_calls(elf)


def test_a_probe_drains_cores_that_are_running(tmp_path):
    elf = build(tmp_path, "rv32", CALLS, "ENDLESS")
    with stub(elf, "rv32") as address:
        for _ in range(2):
            gmonpull(elf, "--gdb", address, "--duration=1", cwd=tmp_path)
    report = profile(elf)
    for core, name in zip(report.summary.cores, OWN, strict=True):
        assert report.calls(name) == pytest.approx(core.seconds * 1000, rel=0.1, abs=5)
        assert report.calls(name) > 0
    assert len(load(elf, tmp_path / "gmon.out.earlier").summary.cores) == 2


@pytest.mark.parametrize("modes", [CALLS, slow(HOOKS)])
def test_openocd_drains_both_cores_with_no_halt(modes, tmp_path):
    """The probe sees RAM at its address on the system's bus."""
    elf = build(tmp_path, "m33", modes, "ENDLESS", places=(0x10000000, 0x28000000))
    machine = "{} -M {} -display none -monitor none -icount shift=5".format(*AN521).split()
    with virtual_probe(machine, elf, icount=None) as probe, openocd(probe) as server:
        gmonpull(elf, "--openocd", server.tcl, "--duration=2", "--rate=200", cwd=tmp_path)
        counts = probe.counts()
    assert (counts.halts, counts.stray_writes) == (0, 0)
    report = profile(elf)
    for core, name in zip(report.summary.cores, OWN, strict=True):
        passes = report.calls(name) if modes == CALLS else report.timings[name].hits
        assert 0 < passes == pytest.approx(core.seconds * 1000, rel=0.2, abs=20)


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["m33", "m0"])
def test_no_call_is_lost_when_a_task_moves_in_the_hook(cpu, tmp_path):
    timer = "TIMER=CUSTOM CORE_ADDRESS=0x38100000"
    elf = build(tmp_path, cpu, "CALLS CORES=2", source="moving.c", keywords=timer)
    pull(elf, cpu)
    assert profile(elf).arcs()["_start", "leaf"] == 100000


def test_a_core_that_never_starts_is_named(tmp_path):
    elf = build(tmp_path, "m33", CALLS, "STARTERS=1")
    assert "core 1 gave no samples" in pull(elf, "m33").stderr
    assert profile(elf).arcs()["shared", "work"] == 5 * PASSES


@pytest.mark.parametrize("cpu, counted_cores", [("m33", 1), slow("rv32", 2)])
def test_a_build_for_one_core_says_that_there_are_more(cpu, counted_cores, tmp_path):
    elf = build(tmp_path, cpu, "CALLS")
    assert "build with a higher CORES" in pull(elf, cpu).stderr
    report = profile(elf)
    assert report.arcs()["shared", "work"] == counted_cores * 5 * PASSES
    assert report.functions["work"].events == pytest.approx(LOADS[0] * PASSES, rel=0.2)


@pytest.mark.parametrize(
    "definitions, message",
    [
        ("", "needs BAREPROF_CORE_ADDRESS"),
        ("CORE_ADDRESS=4 UNPRIVILEGED", "UNPRIVILEGED serves one core"),
        ("CHIP_NRF52840 CORE_ADDRESS=4", "a timer for each core"),
    ],
)
def test_what_cannot_be_done_for_each_core_fails_the_build(definitions, message):
    flags = [f"-DBAREPROF_{name}" for name in ["CORES=2", *definitions.split()]]
    source = ROOT / "target" / "control.c"
    done = run("arm-none-eabi-gcc", "-mcpu=cortex-m33", "-fsyntax-only", *flags, source, status=1)
    assert message in done.stderr


@pytest.mark.parametrize(
    "definitions, message",
    [
        ("CALLS", "CALLS needs CORE_ADDRESS"),
        ("CORE_ADDRESS=4 REGIONS", "cannot follow the tasks"),
        ("CORE_ADDRESS=4 CORES=2 TIMELINE", "cannot follow the tasks"),
    ],
)
def test_what_an_smp_kernel_would_spoil_fails_the_build(definitions, message):
    flags = [f"-DBAREPROF_{name}" for name in definitions.split()] + [f"-I{SOURCES / 'kernel'}"]
    source = ROOT / "target" / "tasks" / "kernel.c"
    done = run("arm-none-eabi-gcc", "-mcpu=cortex-m33", "-fsyntax-only", *flags, source, status=1)
    assert message in done.stderr
