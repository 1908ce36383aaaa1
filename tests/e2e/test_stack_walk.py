"""Stacks that could lead the walk astray: fibres, guards, and frames of unusual make."""

import pytest
from support.accuracy import rate_for
from support.firmware import build_firmware
from support.marks import slow
from support.report import load
from support.stacks import read_samples
from support.symbols import Symbols
from support.tools import gmonpull

M3, M33, CORTEX_A, RV32, RV64 = "mps2-an385", "mps2-an505", "virt-a15", "virt-rv32", "virt-rv64"
STALE_LINK, LURE, READ_GUARD, SPLIT_STACK = range(4)


def pull(elf, board, folder, **how):
    return gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 6000), cwd=folder, **how)


def stacks_of(elf, folder, function):
    """{names, outermost first: share} of the stacks that hold the function."""
    stacks = load(elf, folder / "gmon.out").stacks()
    chosen = {stack: seconds for stack, seconds in stacks.items() if function in stack}
    assert sum(chosen.values()) > 0.5 * sum(stacks.values())
    return {stack: seconds / sum(chosen.values()) for stack, seconds in chosen.items()}


@pytest.mark.parametrize(
    "board, guard_kind",
    [(M3, 0), (M3, 1), (M3, 2), (M33, 0), (CORTEX_A, 0), (RV32, 0), (RV32, 1)] + [slow(RV64, 1)],
)
def test_a_walk_up_a_fibre_stops_below_the_guard(tmp_path, board, guard_kind):
    symbols = Symbols(build_firmware(board, "stacks/guards.c", "STACKS"))

    def roots(scenario, **how):
        kind = {"guard_kind": guard_kind} if guard_kind else {}
        elf = symbols.patched(tmp_path / "app.elf", scenario=scenario, **kind)
        pull(elf, board, tmp_path, **how)
        return {
            stack[: stack.index("fibre_main")] for stack in stacks_of(elf, tmp_path, "fibre_main")
        }

    assert roots(STALE_LINK) == {()}
    assert roots(SPLIT_STACK) == {()}
    assert roots(LURE) == {("<cut>", "lure")}
    assert roots(READ_GUARD, status=1) == {()}


@pytest.mark.parametrize("board", [M3, RV32])
def test_routines_that_build_and_pop_their_callers_frame(tmp_path, board):
    elf = build_firmware(board, ["stacks/helpers.c", "stacks/helpers.S"], "STACKS")
    pull(elf, board, tmp_path)
    stacks = stacks_of(elf, tmp_path, "main")
    assert {stack[stack.index("main") :] for stack in stacks} == {
        ("main",),
        ("main", "with_helpers"),
        ("main", "with_helpers", "build_frame"),
        ("main", "with_helpers", "pop_frame"),
        ("main", "with_helpers", "spin"),
    }
    samples = read_samples(tmp_path / "gmon.out")
    assert len({sample.pc for sample in samples}) > 18
    assert not [hex(sample.pc) for sample in samples if sample.cut and sample.callers]
    symbols = Symbols(elf)
    assert not {symbols.name_at(s.pc) for s in samples if s.cut} & {"build_frame", "pop_frame"}


@pytest.mark.parametrize("board", [M3, RV32])
def test_debug_frame_helps_where_the_machine_code_does_not_tell(tmp_path, board):
    def stacks_in_spin(*link_flags):
        sources = ["stacks/helpers.c", "stacks/helpers.S"]
        built = build_firmware(board, sources, "STACKS", link_flags=link_flags)
        elf = Symbols(built).patched(tmp_path / "app.elf", probes=1)
        pull(elf, board, tmp_path)
        return {stack[-3:] for stack in stacks_of(elf, tmp_path, "spin")}

    assert stacks_in_spin() == {("main", "with_probes", "spin")}
    if board == M3:
        assert stacks_in_spin("-Wl,--strip-debug") == {("<cut>", "with_probes", "spin")}
