"""Runs tests/firmware/conformance, and holds its profile against the ground truth."""

import re
from types import SimpleNamespace

from support.accuracy import noise, rate_for
from support.firmware import build_firmware, describe_board
from support.report import load
from support.symbols import Symbols
from support.tools import run
from support.truth import pull_with_truth

SOURCES = ["conformance/main.c", "conformance/cpu.c"]
SCENARIOS = ["work", "preemption", "masked", "idle", "fault", "overflow", "library", "unheard"]
INSTRUCTIONS_A_SAMPLE = 2500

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


def profile(elf, board, folder, scenario, status=0, **values):
    """A run under `gmonpull --qemu`: its truth, its report, and what the firmware printed."""
    elf = prepare(elf, board, folder, scenario, **values)
    truth = pull_with_truth(elf, board, folder, "--rate", rate(board), status=status)
    report = load(elf, folder / "gmon.out")
    return SimpleNamespace(
        board=board, elf=elf, folder=folder, truth=truth, report=report, output=truth.pull.stdout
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
