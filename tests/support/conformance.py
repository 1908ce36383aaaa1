"""Runs tests/firmware/conformance on a board under QEMU or on a chip's emulator, and checks it.

A run has its `report`, the firmware's `output` and `errors`, and what gmonpull `said`. On a board
it also has QEMU's `truth`, and on a chip the `seconds` of the emulator's own clock. The `check_`
functions need neither, and are the same for every rig.
"""

import re
from types import SimpleNamespace

from pytest import approx

from support import chips
from support.accuracy import noise, rate_for
from support.firmware import build_firmware, describe_board
from support.processes import wait_until
from support.report import load
from support.symbols import Symbols
from support.tools import run
from support.truth import pull_with_truth

SOURCES = ["conformance/main.c", "conformance/cpu.c"]
SCENARIOS = ["work", "preemption", "masked", "idle", "fault", "overflow", "library", "unheard"]
FAULTS = {"fault", "overflow"}
INSTRUCTIONS_A_SAMPLE = 2500
ROUNDS = 20
STEPS = {"light": 2000, "heavy": 10000, "in_ram": 5000}  # of one loop, in each round

# What the runtime does before its timer starts and after it stops.
UNTIMED = re.compile(r"bareprof_(start|sum|put_(dump|memory)|launch_dump|clean_range)")


def build(board, enable="CALLS", **options):
    return build_firmware(board, SOURCES, enable, **options)


def rate(board):
    return rate_for(board, INSTRUCTIONS_A_SAMPLE)


def prepare(elf, board, folder, scenario, **values):
    values.update(scenario=SCENARIOS.index(scenario))
    values.update(instruction_ns=1 << describe_board(board).shift)
    return Symbols(elf).patched(folder / "app.elf", **values)


def profile(elf, board, folder, scenario, **values):
    """A run under `gmonpull --qemu`."""
    elf = prepare(elf, board, folder, scenario, **values)
    status = 1 if scenario in FAULTS else exit_status(scenario)
    truth = pull_with_truth(elf, board, folder, "--rate", rate(board), status=status)
    return SimpleNamespace(
        board=board,
        elf=elf,
        folder=folder,
        truth=truth,
        report=load(elf, folder / "gmon.out"),
        output=truth.pull.stdout,
        errors=truth.pull.stderr,
        said=truth.pull.stderr,
        depth=truth.hooked().get("bottomless"),
    )


def exit_status(scenario):
    return 7 if scenario == "library" else 0


def build_for_chip(chip, folder):
    keywords = f"CALLS RATE={chip.hz // INSTRUCTIONS_A_SAMPLE} CHIP={chip.part}"
    return chips.build(chip, folder, keywords, ["chips/system.c", *SOURCES], low_stack_bytes=2048)


def profile_chip(emulator, chip, elf, folder, scenario):
    """A run under `gmonpull --gdb`. In `unheard`, that connects only after the firmware's end."""
    unheard = scenario == "unheard"
    symbols = Symbols(elf)
    elf = symbols.patched(
        folder / "app.elf",
        scenario=SCENARIOS.index(scenario),
        instruction_ns=round(1e9 / chip.hz),
        semihosted=unheard,
        host_is_awaited=not (unheard or emulator.has_breakpoints),
    )

    def read(name):
        return emulator.read(symbols[name].address, symbols[name].size)

    def number(name):
        return int.from_bytes(read(name), "little")

    with emulator.loaded(chip, elf):
        emulator.stamp(symbols["main"].address, symbols["began_us"].address)
        emulator.stamp(symbols["_exit"].address, symbols["ended_us"].address)
        if unheard:
            emulator.start()
            wait_until(lambda: number("exited"))
        pull = emulator.pull(elf, status=int(scenario in FAULTS))
        assert number("exited") == (scenario not in FAULTS)
        assert number("exit_status") == exit_status(scenario)
        return SimpleNamespace(
            report=load(elf, folder / "gmon.out"),
            output=read("standard_output").rstrip(b"\0").decode(),
            errors=read("standard_error").rstrip(b"\0").decode(),
            said=pull.stderr,
            depth=number("deepest") + 1,
            seconds=(number("ended_us") - number("began_us")) / 1e6,
        )


def work_arcs(rounds):
    """What the source of the work scenario says, by arithmetic."""
    each_round = {
        ("work", "light"): 1,
        ("work", "heavy"): 1,
        ("work", "in_ram"): 1,
        ("work", "arguments_arrive"): 50,
        ("work", "leaf"): 25,
        ("work", "tail_caller"): 25,
        ("tail_caller", "leaf"): 25,
        ("work", "crowded"): 50,
        ("crowded", "leaf"): 250,
        ("work", "fibonacci"): 1,
        ("fibonacci", "fibonacci"): 176,
    }
    return {arc: calls * rounds for arc, calls in each_round.items()} | {("main", "work"): 1}


def check_work(done, rounds=ROUNDS):
    assert done.output == f"intact {rounds * 50}, naked 42\n"
    assert work_arcs(rounds).items() <= done.report.arcs().items()
    spinning = sum(map(done.report.share, STEPS))
    for name, steps in STEPS.items():
        share = steps / sum(STEPS.values())
        error = noise(share, spinning * done.report.summary.events)
        assert done.report.share(name) / spinning == approx(share, abs=error), name
    assert done.report.summary.masked_seconds < 0.005 * done.report.summary.seconds


def check_preemption(done):
    ticks = int(done.output.split()[1])
    assert ticks > 1000
    assert done.report.arcs()["shared", "leaf"] == 30000 + ticks
    assert done.report.calls("on_tick") == ticks
    assert len([name for name in done.report.contexts if name.endswith("_Handler")]) == 1
    assert done.report.share("handler_work") > 0.05


def check_masked(done):
    summary = done.report.summary
    share = STEPS["heavy"] / sum(STEPS.values())
    assert summary.masked_seconds / summary.firmware_seconds == approx(share, abs=0.05)


def check_idle(done):
    summary = done.report.summary
    assert summary.idle_seconds > 0.95 * summary.firmware_seconds


def check_fault(done):
    assert "crash" in done.said and "overflowed" not in done.said
    assert done.report.arcs()["crash", "light"] == 1


def check_overflow(done):
    assert done.report.summary.fault is not None
    assert "overflowed its stack" in done.report.diagnoses["faulted"]
    assert done.depth > 10
    assert done.report.calls("bottomless") == approx(done.depth, abs=1)


def check_library(done):
    assert done.output == "bottles, missing 1, constructed 3, huge 0"
    assert "to stderr\n" in done.errors
    assert done.report.arcs()["construct", "leaf"] == 1


def check_unheard(done):
    assert done.report.summary.fault is None
    assert done.report.arcs()["main", "light"] == 1


CHECKS = {scenario: globals()[f"check_{scenario}"] for scenario in SCENARIOS}


def assert_arcs_are_exact(done):
    arcs = done.report.arcs()
    assert arcs == done.truth.counted_arcs()
    assert done.report.summary.lost_calls == 0


def assert_shares_are_within_noise(done):
    """No function is more than four standard errors, and two samples, from its true share."""
    summary = done.report.summary
    samples = summary.events * summary.firmware_seconds / summary.seconds
    assert samples > 100
    for name, share in done.truth.shares().items():
        assert abs(done.report.share(name) - share) <= noise(share, samples) + 2 / samples, name


def assert_seconds_are_right(done):
    timed = sum(n for name, n in done.truth.instructions().items() if not UNTIMED.match(name))
    seconds = timed * 2 ** describe_board(done.board).shift / 1e9
    assert abs(done.report.summary.seconds / seconds - 1) < 0.01


def assert_runtime_has_no_floating_point(board, elf):
    listing = run(describe_board(board).tools + "objdump", "-d", "--no-show-raw-insn", elf).stdout
    ours = re.findall(r"<(?:bareprof_|_+(?:gnu_)?mcount)\w*>:\n(.*?)\n\n", listing, re.DOTALL)
    assert len(ours) > 10
    assert not re.findall(r":\t(?:v[a-z]|f(?!ence)).*", "\n".join(ours))
