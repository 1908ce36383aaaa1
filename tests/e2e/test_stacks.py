"""Sampled stacks against the true ones, which the plugin gets by following calls and returns."""

import pytest
from support.accuracy import rate_for
from support.firmware import build_firmware, describe_board
from support.marks import slow
from support.report import load
from support.stacks import (
    assert_true_stacks,
    pull_and_judge,
    read_samples,
    true_stacks,
)
from support.symbols import Symbols
from support.tools import gmonpull
from support.truth import pull_with_truth
from support.unwind_table import UnwindTable, compiler_frames, instructions
from support.workloads import build_workload

M0, M3, M4F, CORTEX_A, RV32, RV64 = (
    "microbit",
    "mps2-an385",
    "mps2-an386",
    "virt-a15",
    "virt-rv32",
    "virt-rv64",
)
SHAPES, UNEQUAL_CALLERS, PHASES, TOO_DEEP, CORRUPT = range(5)


def frames(folder, board, scenario, rounds, enable="STACKS", flags=("-O2",), compiler="gcc"):
    elf = build_firmware(board, "stacks/frames.c", enable, flags, compiler)
    return Symbols(elf).patched(folder / "frames.elf", scenario=scenario, rounds=rounds)


def pull(elf, board, folder, *options):
    gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 6000), *options, cwd=folder)
    return folder / "gmon.out"


@pytest.mark.parametrize(
    "workload, board, instructions",
    [("duktape", M3, 8e6), ("libc", M0, 2e6), ("libc", RV64, 8e6)]
    + [slow("libc", M4F, 6e6), slow("libc", CORTEX_A, 48e6)]
    + [slow("duktape", board, 8e6) for board in (CORTEX_A, RV32)],
)
def test_stacks_of_real_workloads_are_whole_and_right(tmp_path, workload, board, instructions):
    elf = build_workload(workload, board, "STACKS", tmp_path, instructions)
    verdict, truth = pull_and_judge(elf, board, tmp_path)
    assert_true_stacks(verdict, truth.symbols)


@pytest.mark.parametrize(
    "workload, board",
    [("duktape", M3), ("libc", M0)] + [slow("duktape", board) for board in (CORTEX_A, RV32)],
)
def test_every_call_has_the_frame_that_the_compiler_describes(workload, board):
    elf, tools = build_workload(workload, board, "STACKS"), describe_board(board).tools
    symbols = Symbols(elf)
    table = UnwindTable(symbols)
    described = iter(compiler_frames(elf, tools))
    start, end, frame = next(described)
    compared = 0
    for address, size in sorted(
        (at, size) for at, size, call, _ in instructions(elf, tools) if call
    ):
        while end <= address:
            start, end, frame = next(described, (1 << 64, 1 << 64, None))
        if start <= address and frame.return_at and not table.is_root(address):
            assert table.frame_at(address + size + 1) == frame, symbols.name_at(address)
            compared += 1
    assert compared > 500


@pytest.mark.parametrize(
    "board, enable, flags, compiler",
    [(board, "STACKS", "-O2", "gcc") for board in (M0, M3, CORTEX_A, RV32)]
    + [(M3, "STACKS CALLS", "-O2", "gcc")]
    + [slow(board, "STACKS CALLS", "-O2", "gcc") for board in (M0, RV32)]
    + [slow(M3, "STACKS", "-O0", "gcc"), slow(M0, "STACKS", "-Os", "gcc")]
    + [slow(M0, "STACKS", "-Oz", "clang")],
)
def test_frames_of_every_shape(tmp_path, board, enable, flags, compiler):
    elf = frames(tmp_path, board, SHAPES, 1000 if board == M0 else 4000, enable, [flags], compiler)
    verdict, truth = pull_and_judge(elf, board, tmp_path)
    # Thumb-1's routine for a switch, at -Os, rewrites its return address in its last instructions.
    assert_true_stacks(verdict, truth.symbols, least=0.94 if flags == "-Os" else 0.98)

    seen = {truth.symbols.name_at(address - 1) for stack in verdict.right for address in stack[1:]}
    assert {"use_alloca", "use_variable_arrays", "use_large_frame", "use_aligned_frame"} <= seen
    assert {"add_up", "choose", "run_from_ram", "end_in_call"} <= seen
    if "CALLS" in enable:
        assert any("mcount" in truth.symbols.name_at(stack[0]) for stack in verdict.right)


def test_landing_pads_of_exceptions(tmp_path):
    elf = build_firmware(M3, "stacks/exceptions.cpp", "STACKS")
    verdict, truth = pull_and_judge(elf, M3, tmp_path)
    in_spin = {stack for stack in verdict.right if truth.symbols.name_at(stack[0]) == "spin"}
    assert {truth.symbols.name_at(stack[1]) for stack in in_spin} == {"clean_up", "main"}

    # A sample at the jump to a landing pad makes the plugin drop it, and forget who called main.
    true = true_stacks(truth)
    for stack in list(verdict.wrong):
        outermost = [truth.symbols.name_at(address - 1) for address in stack[-3:]]
        if outermost == ["main", "board_start", "Reset_Handler"] and stack[:-2] in true:
            verdict.right[stack] = verdict.wrong.pop(stack)
    assert verdict.wrong.total() <= truth.sample_cost.count - len(truth.samples)
    assert verdict.share_right > 0.8  # the throw itself is partly cut


@pytest.mark.parametrize("enable", ["STACKS", "STACKS CALLS"])
def test_equal_calls_at_unequal_cost_are_measured(tmp_path, enable):
    elf = frames(tmp_path, M3, UNEQUAL_CALLERS, 1000, enable)
    report = load(elf, pull(elf, M3, tmp_path))
    assert report.summary.measured
    assert report.total_share("cheap_caller") == pytest.approx(0.1, abs=0.02)
    assert report.total_share("costly_caller") == pytest.approx(0.9, abs=0.02)
    if "CALLS" in enable:
        assert (
            report.arcs()["cheap_caller", "spin"] == report.arcs()["costly_caller", "spin"] == 1000
        )


def test_a_table_that_is_never_drained_keeps_each_phase(tmp_path):
    elf = frames(tmp_path, M3, PHASES, 30_000)
    truth = pull_with_truth(
        elf, M3, tmp_path, "--rate", rate_for(M3, 6000), "--no-drain", stacks=True
    )
    samples = read_samples(tmp_path / "gmon.out")
    assert len(set(truth.samples)) > 10 * len(samples)
    assert sum(sample.events for sample in samples) == pytest.approx(len(truth.samples), rel=0.01)
    assert any(sample.merged for sample in samples)

    # Merging is unbiased, but in a table this crowded it moves a phase by several points.
    report = load(elf, tmp_path / "gmon.out")
    for phase, share in (("first_phase", 0.2), ("second_phase", 0.3), ("third_phase", 0.5)):
        assert report.total_share(phase) == pytest.approx(share, abs=0.1)


def test_a_stack_past_the_depth_limit_is_cut(tmp_path):
    elf = frames(tmp_path, M3, TOO_DEEP, 500)
    verdict, truth = pull_and_judge(elf, M3, tmp_path)
    assert not verdict.wrong
    assert verdict.cut.total() > 0.8 * verdict.total
    assert {len(stack) - 1 for stack in verdict.cut} == {64}


@pytest.mark.parametrize("board", [M0, M3, CORTEX_A, RV32])
def test_a_corrupt_stack_is_cut_and_does_no_harm(tmp_path, board):
    elf = frames(tmp_path, board, CORRUPT, 3000)
    stacks = load(elf, pull(elf, board, tmp_path)).stacks()
    on_junk = {stack: seconds for stack, seconds in stacks.items() if stack[-1] == "spin_on_junk"}
    assert sum(on_junk.values()) > 0.3 * sum(stacks.values())

    # Now and then, junk is a true return address followed by what a scheduler plants.
    whole = sum(seconds for stack, seconds in on_junk.items() if stack[0] != "<cut>")
    assert whole < 0.02 * sum(on_junk.values())
