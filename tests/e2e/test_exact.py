"""Exact counts, against QEMU's log of single steps and against the firmware's source."""

from collections import Counter

import pytest

from support.accuracy import assert_arcs_of_flow
from support.capture import HANDLER, TASK
from support.exact import calls_by_log, count, logged_executions
from support.firmware import build_firmware
from support.marks import slow
from support.realtime import TARGETS, build, make_plan
from support.realtime.firmware import qemu_arguments
from support.realtime.plan import THREADS
from support.report import load
from support.symbols import Symbols

ROUNDS = 60


def count_as_logged(board, elf, folder, env, *arguments):
    counted = count(elf, board, folder, "--", *arguments, env=env)
    logged = logged_executions(board, elf, folder, *arguments, env=env)
    assert counted.executed == logged

    made, entered = calls_by_log(board, elf, logged)
    by_site, by_callee = Counter(), Counter()
    for (site, callee), calls in counted.calls.items():
        by_site[site] += calls
        by_callee[callee] += calls
    assert len(made) > 5 and {site: by_site[site] for site in made} == made

    # The reset is nobody's call.
    never_called = [counted.symbols.name_at(at) for at in entered if by_callee[at] != entered[at]]
    roots = {path[0] for context, path in counted.stacks() if not context.first_function}
    assert set(never_called) <= roots and len(never_called) <= 1
    assert not any("<cut>" in path for _, path in counted.stacks())
    return counted


def chains_of(function, outer=()):
    """Each function of a job's tree, with the functions of that job above it."""
    chain = (*outer, function.name)
    yield function.name, chain
    for step in function.steps:
        if step.callee is not None and step.callee.job == function.job:
            yield from chains_of(step.callee, chain)


FEW = [(1, "m3", "preemptive"), (11, "m0", "preemptive"), (4, "rv32", "preemptive")]
FEW += [(3, "a15", "preemptive"), (7, "a9", "fibres")]
MANY = [
    (100 + 3 * row + column, target, threading)
    for row, target in enumerate(["m0", "m3", "m4", "m33", "m55", "a9", "a15", "rv32"])
    for column, threading in enumerate(["preemptive", "fibres", "superloop"])
]


@pytest.mark.parametrize("seed, target, threading", FEW + [slow(*case) for case in MANY])
def test_interrupts_and_task_switches(seed, target, threading, qemu_env, tmp_path):
    sleep = ["plain", "masked", "hooks", "tickless"][seed % 4]
    plan = make_plan(seed, target=target, threading=threading, sleep=sleep, tick_microseconds=1000)
    elf = build(plan, tmp_path, None, frames=2)
    board = TARGETS[target].board_name
    counted = count_as_logged(board, elf, tmp_path, qemu_env, *qemu_arguments(plan))

    summary = load(elf, tmp_path / "gmon.out").summary
    start_and_end = 80_000 / plan.target.instructions_a_second
    assert summary.seconds == pytest.approx(2 * plan.frame_seconds, abs=1e-3 + start_and_end)

    chains = dict(pair for job in plan.work.values() for pair in chains_of(job))
    contexts = {job: set() for job in plan.work}
    for context, path in counted.stacks():
        if path[-1] in chains:
            assert tuple(name for name in path if name in chains) == chains[path[-1]]
            contexts[path[-1].partition("_")[0]].add(context)
    assert all(contexts.values())
    for job, seen in contexts.items():
        kinds = {context.kind for context in seen}
        assert (kinds == {HANDLER}) == (job not in THREADS)
    if threading != "superloop":
        tasks = [contexts[job] for job in THREADS if job in contexts]
        assert all([context.kind for context in seen] == [TASK] for seen in tasks)
        assert len(set.union(*tasks)) == len(tasks)


@pytest.mark.parametrize(
    "board",
    ["microbit", "virt-rv64", slow("mps2-an385"), slow("xilinx-zynq-a9"), slow("virt-rv32")],
)
def test_longjmp_tail_calls_and_devices(board, qemu_env, tmp_path):
    built = build_firmware(board, "accuracy/flow.c", None)
    elf = Symbols(built).patched(tmp_path / "flow.elf", rounds=ROUNDS)
    counted = count_as_logged(board, elf, tmp_path, qemu_env)
    assert_arcs_of_flow(counted.arcs(), ROUNDS)
    assert {path[path.index("main") :] for path in counted.paths_to("flow_leaf")} == {
        ("main", "flow_tail", "flow_leaf"),
        ("main", "flow_nest", "flow_nest", "flow_caught", "flow_leaf"),
    }

    # A block that QEMU leaves for a device costs the same as one that it runs whole.
    report = load(elf, tmp_path / "gmon.out")
    reads, instructions = report.timings["flow_read_device"], report.functions["flow_read_device"]
    each = instructions.instructions / ROUNDS / report.summary.timing_hz
    assert (reads.hits, reads.minimum, reads.maximum) == pytest.approx((ROUNDS, each, each))


@pytest.mark.slow
@pytest.mark.parametrize("board", ["microbit", "mps2-an385", "virt-rv32"])
@pytest.mark.parametrize("compiler, flag", [("clang", "-Oz"), ("gcc", "-O0"), ("gcc", "-Os")])
def test_other_compilers_and_levels(board, compiler, flag, tmp_path):
    built = build_firmware(board, "accuracy/flow.c", None, [flag], compiler)
    elf = Symbols(built).patched(tmp_path / "flow.elf", rounds=ROUNDS)
    paths = count_as_logged(board, elf, tmp_path, None).paths_to("longjmp")
    assert {path[path.index("main") :] for path in paths} == {
        ("main", *["flow_nest"] * 5, "longjmp")
    }


@pytest.mark.parametrize("board", ["mps2-an385", slow("virt-a15"), slow("xilinx-zynq-a9")])
def test_cpp_exceptions(board, qemu_env, tmp_path):
    counted = count_as_logged(
        board, build_firmware(board, "exact/throws.cpp", None), tmp_path, qemu_env
    )
    assert {path[path.index("main") :] for path in counted.paths_to("work")} == {
        ("main", "recover", "work"),
        ("main", "recover", "pass_on", "clean_up", "work"),
    }
    assert counted.arcs()["main", "recover"] == counted.arcs()["clean_up", "work"] == 3


def test_a_first_task_that_is_jumped_to_is_not_main(qemu_env, tmp_path):
    elf = build_firmware("microbit", "exact/first_task.c", None)
    stacks = count(elf, "microbit", tmp_path, env=qemu_env).stacks().items()
    working = {(c.kind == TASK, path[-2]): n for (c, path), n in stacks if path[-1] == "work"}
    assert working == {(False, "main"): 201, (True, "first_task"): 2001}
