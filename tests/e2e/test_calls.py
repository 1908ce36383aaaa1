"""Call counts, against arithmetic and against the calls that QEMU saw."""

import re
from collections import Counter

import pytest
from pytest import approx

from support.accuracy import compare, rate_for
from support.firmware import build_firmware, describe_board
from support.marks import slow_but_for
from support.report import load
from support.scenarios import CORTEX_M_BOARDS, build_whole_folder, choose, sources
from support.symbols import Symbols
from support.tools import gmonpull, gmonreport, run
from support.truth import PROFILER

SOURCES = sources("calls", "interrupts", "task")
EVERY_KIND = "make_every_kind_of_call"

# From the source, which also gives the graph where a compiler would make tail calls.
ARCS = {
    ("call_back_to_back", "leaf_a"): 300,
    ("call_back_to_back", "leaf_b"): 100,
    ("call_through_registers", "leaf_c"): 500,
    ("call_through_registers", "leaf_d"): 500,
    (EVERY_KIND, "tail_top"): 100,
    ("tail_top", "tail_middle"): 100,
    ("tail_middle", "leaf_b"): 100,
    (EVERY_KIND, "use_every_register"): 100,
    ("use_every_register", "leaf_c"): 100,
    ("pass_arguments", "take_arguments"): 100,
    (EVERY_KIND, "loop_in_ram"): 100,
    ("loop_in_ram", "leaf_d"): 100,
    ("fibonacci", "fibonacci"): 464,
    ("end_in_a_call", "never_return"): 1,
}
UNPRIVILEGED = {"task_main", "task_work"}


def build(board, *flags):
    return build_firmware(board, SOURCES, "CALLS", flags)


def build_with_long_calls(board, *flags):
    """A function in RAM is then reached through a pointer, which code in RAM might have too."""
    return build_firmware(board, SOURCES, "CALLS HOOKS_IN_RAM", ["-mlong-calls", *flags])


def build_for_unprivileged_code(board, *flags):
    return build_firmware(board, SOURCES, "CALLS UNPRIVILEGED", flags)


def build_as_an_ide_would(board, *flags):
    """The runtime is instrumented like the rest."""
    return build_whole_folder(
        board, SOURCES, "CALLS SEMIHOSTING ARC_SLOTS=128", ["-fprofile", *flags]
    )


BUILDS = {
    **{
        f"{board} {level}": (build, board, level)
        for board in CORTEX_M_BOARDS
        for level in ("-O0", "-O2", "-Os")
    },
    "long calls": (build_with_long_calls, "mps2-an385", "-O2", "-fomit-frame-pointer"),
    "long calls on Thumb-1": (build_with_long_calls, "microbit", "-O2"),
    "by exclusives": (build_for_unprivileged_code, "mps2-an385", "-O2"),
    "link-time optimisation": (build, "mps2-an385", "-O2", "-flto"),
    "-pg on the link line": (build, "mps2-an385", "-O2", "-pg"),
    "instrumented runtime": (build_as_an_ide_would, "mps2-an385", "-O0"),
    "runtime under link-time optimisation": (
        *(build_as_an_ide_would, "mps2-an385"),
        *("-O2", "-flto", "-fno-optimize-sibling-calls"),
    ),
}
QUICK_BUILDS = ["mps2-an385 -O0", "mps2-an386 -O2", "microbit -Os", "long calls", "by exclusives"]
QUICK_BUILDS += ["runtime under link-time optimisation"]


@pytest.fixture(scope="module", params=slow_but_for(QUICK_BUILDS, BUILDS))
def every_kind(request, tmp_path_factory):
    """The firmware itself checks its arguments, and exits with 3 if the hook has changed one."""
    builder, board, *flags = BUILDS[request.param]
    folder = tmp_path_factory.mktemp("calls")
    elf = choose(builder(board, *flags), board, EVERY_KIND, folder)
    return compare(elf, board, folder, "--rate", rate_for(board, 3000), stacks=True)


def test_counts_are_those_of_the_source(every_kind):
    arcs = every_kind.arcs()
    assert {arc: arcs[arc] for arc in ARCS} == ARCS


def test_every_arc_is_as_qemu_saw_it(every_kind):
    arcs = every_kind.arcs()
    called = {arc: calls for arc, calls in arcs.items() if arc[0] not in ("<interrupt>", "<task>")}
    seen = every_kind.truth.counted_arcs()
    if "unprivileged" in every_kind.report.diagnoses:
        seen = {arc: calls for arc, calls in seen.items() if arc[1] not in UNPRIVILEGED}
    else:
        assert arcs["<task>", "task_main"] == 1
    assert called == seen
    assert every_kind.report.summary.lost_calls == 0


def test_nested_interrupts_lose_no_call_and_are_roots(every_kind):
    truth, arcs = every_kind.truth, every_kind.arcs()
    timer = next(name for name in truth.hooked() if re.fullmatch(r"TIMER\d_IRQHandler", name))
    slow, fast = (truth.exception_cost(name).count for name in ("SysTick_Handler", timer))
    assert min(slow, fast) > 100
    assert (arcs["<interrupt>", "SysTick_Handler"], arcs["<interrupt>", timer]) == (slow, fast)
    assert arcs["shared_caller", "shared_leaf"] == 10000 + 8 * slow + fast


def test_code_in_ram_gets_its_time(every_kind):
    shares = every_kind.shares()
    assert shares["loop_in_ram"] == approx(shares["loop_in_flash"], rel=0.15)
    assert shares["loop_in_ram"] == approx(every_kind.truth.shares()["loop_in_ram"], rel=0.15)


def test_an_unprivileged_task_is_sampled_where_it_runs(every_kind):
    truth = every_kind.truth
    interrupted = Counter(truth.symbols.name_at(sample[0].pc) for sample in truth.samples)
    assert interrupted["task_work"] > 100
    # An event that falls inside the handler has no interrupt of its own, and joins the next.
    assert 1 <= every_kind.events()["task_work"] / interrupted["task_work"] < 1.04


def test_no_false_arc_when_a_thumb1_prologue_hides_the_caller(tmp_path):
    elf = build_as_an_ide_would("microbit", "-O2", "-fno-optimize-sibling-calls")
    hidden = compare(choose(elf, "microbit", "hide_callers", tmp_path), "microbit", tmp_path)
    seen = hidden.truth.counted_arcs()
    named = {arc: calls for arc, calls in hidden.arcs().items() if arc[0] != "<unknown>"}
    assert named == {arc: seen[arc] for arc in named}
    assert hidden.report.calls("use_every_register") == 200
    assert "callers_unknown" in hidden.report.diagnoses


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_runtime_has_no_floating_point_instruction(level):
    elf = build("mps2-an386", level)
    listing = run(describe_board("mps2-an386").tools + "objdump", "-d", elf).stdout
    bodies = dict(re.findall(r"<(\S+)>:\n((?:.+\n)+)", listing))
    using_fpu = {name for name, body in bodies.items() if re.search(r"\tv[a-z]", body)}
    assert "pass_arguments" in using_fpu
    assert not list(filter(PROFILER.match, using_fpu))


def profile(board, scenario, folder, *options, enable="CALLS"):
    elf = choose(build_firmware(board, SOURCES, enable, ["-O2"]), board, scenario, folder)
    gmonpull(elf, "--qemu", board, *options, cwd=folder)
    return elf, load(elf, folder / "gmon.out")


def leaf_calls(report):
    return [report.calls(f"leaf_{letter}") for letter in "abcd"]


def test_lost_calls_are_counted_and_the_size_that_is_named_holds_them(tmp_path):
    elf, report = profile("microbit", "call_from_256_places", tmp_path, "--no-drain")
    summary = report.summary
    assert 0 < summary.lost_calls == 2560 - sum(leaf_calls(report))
    assert str(summary.arc_slots_needed) in report.diagnoses["calls_lost"]
    assert "lower bound" in gmonreport(elf, "-b", cwd=tmp_path).stdout
    assert 256 < summary.arc_slots_needed <= 1024

    larger = f"CALLS ARC_SLOTS {summary.arc_slots_needed}"
    _, report = profile("mps2-an385", "call_from_256_places", tmp_path, "--no-drain", enable=larger)
    assert (leaf_calls(report), report.summary.lost_calls) == ([640] * 4, 0)


@pytest.mark.parametrize("board", ["mps2-an385", "microbit"])
def test_a_count_goes_past_32_bits(board, tmp_path):
    elf, report = profile(board, "count_past_32_bits", tmp_path, "--no-drain")
    expected = 77 + (2**32 - 500) + 1000
    assert report.arcs()["call_often", "leaf_a"] == expected
    assert f"{expected}/{expected}" in run("arm-none-eabi-gprof", "-b", elf, cwd=tmp_path).stdout


@pytest.mark.parametrize("other", ["other flags", "one instruction changed"])
def test_another_elf_is_refused(other, tmp_path):
    board = "mps2-an385"
    elf, _ = profile(board, "call_from_256_places", tmp_path)
    if other == "other flags":
        wrong = build(board, "-Os")
    else:
        wrong = Symbols(elf).patched(tmp_path / "yesterday.elf", leaf_a=0x4770BF00)
    for refusal in (
        gmonreport(wrong, cwd=tmp_path, status=None),
        gmonpull(wrong, "--file", "gmon.out.capture", "-o", "new.out", cwd=tmp_path, status=None),
    ):
        assert refusal.returncode != 0
        assert wrong.name in refusal.stderr
        assert "leaf_a" not in refusal.stdout
