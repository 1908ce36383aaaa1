"""--format stack-use and --stack-limit, against painted stacks and the compiler's own figures."""

import re

import pytest
from support.firmware import FIRMWARE, build_firmware
from support.images import M3, RV32
from support.realtime import build, make_plan
from support.realtime.firmware import qemu_arguments, read_run
from support.stack_use import stack_uses
from support.tools import gmonpull, gmonreport, run

BOARD = "mps2-an385"
FIRST_CONTEXT_BYTES = 68  # what the generated kernel writes on a task's stack before it runs


def painted_and_reported(folder, target, threading, seed):
    """Pairs, for each stack that ran, of the bytes that were written and the report's Use."""
    plan = make_plan(seed, target=target, threading=threading)
    frames = min(plan.frames, 12)
    elf = build(plan, folder, None, frames)
    done = gmonpull(elf, "--qemu", plan.target.board_name, "--", *qemu_arguments(plan), cwd=folder)
    painted = read_run(elf, frames, done.stdout + done.stderr).stack_bytes
    uses = stack_uses(elf, folder / "gmon.out")
    pairs = [(painted["main"], uses["main"])]
    if threading != "superloop":
        # The report cannot know which of the threads is which.
        threads = [use for name, use in uses.items() if name.startswith("thread_main")]
        written = sorted((painted[f"thread{i}"] for i in range(3)), reverse=True)
        pairs += [(painted["idle"], uses["idle_main"]), *zip(written, threads)]
    return [(written, use) for written, use in pairs if written > FIRST_CONTEXT_BYTES]


def check_against_paint(pairs, unwritten):
    """The innermost function may set `unwritten` bytes aside that it never stores to."""
    for written, use in pairs:
        assert use.exact
        assert 0 <= use.deepest - written <= unwritten, use.details["Deepest"]
        assert not use.bounded or use.worst >= written
    return sum(use.deepest == written for written, use in pairs)


@pytest.mark.parametrize(
    "target, threading, seed",
    [("m3", "preemptive", 4), ("m3", "fibres", 6), ("m3", "superloop", 7), ("rv32", "fibres", 6)],
)
def test_the_deepest_is_what_the_paint_shows(tmp_path, target, threading, seed):
    pairs = painted_and_reported(tmp_path, target, threading, seed)
    assert check_against_paint(pairs, unwritten=32) > len(pairs) / 4
    assert max(written for written, _ in pairs) > 200


@pytest.mark.slow
@pytest.mark.parametrize("target", ["m0", "m3", "m4", "m33", "rv32"])
def test_the_deepest_is_what_the_paint_shows_on_many_firmwares(tmp_path, target):
    pairs = [
        pair
        for seed in range(12)
        for pair in painted_and_reported(
            tmp_path / str(seed), target, ("preemptive", "fibres", "superloop")[seed % 3], seed
        )
    ]
    # Code that uses the floating-point unit at all is taken to have the larger exception frame.
    equal = check_against_paint(pairs, unwritten=32 + 72 * (target in ("m4", "m33")))
    print(f"{target}: {equal} of {len(pairs)} to the byte")
    assert equal > (0.1 if target == "rv32" else 0.6) * len(pairs)


def compiler_frames(name, compiler, folder):
    """{function: bytes}, from GCC's -fstack-usage."""
    run(*compiler, "-O2", "-fstack-usage", "-c", FIRMWARE / "stacks" / f"{name}.c", cwd=folder)
    rows = re.findall(r":(\w+)\t(\d+)\t", (folder / f"{name}.su").read_text())
    return {function: int(size) for function, size in rows}


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    return compiler_frames("depths", M3, tmp_path_factory.mktemp("frames"))


def profile(folder, keywords, *options):
    elf = build_firmware(BOARD, "stacks/depths.c", keywords)
    gmonpull(elf, "--qemu", BOARD, *options, cwd=folder)
    return elf, folder / "gmon.out"


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    return profile(tmp_path_factory.mktemp("exact"), None)


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    return profile(tmp_path_factory.mktemp("sampled"), "STACKS", "--rate", "5k")


def test_the_worst_case_takes_paths_that_never_ran(exact, frames):
    use = stack_uses(*exact)["SVC_Handler"]
    assert (use.deepest, use.exact) == (frames["SVC_Handler"] + frames["leaf"], True)
    assert (use.worst, use.bounded) == (use.deepest + frames["never_called"], True)
    assert re.findall(r"[a-zA-Z_]+", use.details["Deepest"]) == ["SVC_Handler", "tail_call", "leaf"]
    assert "never_called" in use.details["Worst case"]


def test_what_has_no_bound_is_named(exact, frames):
    uses = stack_uses(*exact)
    use = uses["PendSV_Handler"]
    assert use.deepest == frames["PendSV_Handler"] + 6 * frames["descend"] + frames["leaf"]
    assert not use.bounded and not use.exact  # the bytes of an alloca are not known
    for words in ("Recursion through descend.", "alloca, in grow.", "pointers in PendSV_Handler."):
        assert words in use.details["No bound"]
    assert "descend" in uses["main"].details["No bound"]
    assert "<exception frame>" in uses["main"].details["Deepest"]


def test_samples_give_a_lower_bound(exact, sampled):
    truth, uses = stack_uses(*exact), stack_uses(*sampled)
    for name in ("main", "SVC_Handler", "PendSV_Handler"):
        assert (uses[name].deepest, uses[name].exact) == (truth[name].deepest, False)
    assert uses["SVC_Handler"].worst == truth["SVC_Handler"].worst
    assert list(stack_uses(*sampled, "--task", "SVC_Handler")) == ["SVC_Handler"]


def test_a_profile_without_stacks_still_has_the_worst_case(tmp_path, exact):
    use = stack_uses(*profile(tmp_path, ""))["SVC_Handler"]
    assert (use.deepest, use.worst) == (None, stack_uses(*exact)["SVC_Handler"].worst)


def test_the_gate(exact, sampled):
    use = stack_uses(*exact)["SVC_Handler"]
    for profiled, limit, status, words in [
        (exact, f"SVC_Handler={use.deepest}", 0, ""),
        (exact, f"SVC_Handler={use.deepest - 1}", 3, f"took {use.deepest} bytes of stack, over"),
        (exact, "100", 3, "main took"),
        (exact, "PendSV_Handler=1k", 4, "cannot show"),
        (sampled, f"SVC_Handler={use.deepest - 1}", 3, "at least"),
        (sampled, f"SVC_Handler={use.worst - 1}", 4, "cannot show"),
        (sampled, f"SVC_Handler={use.worst}", 0, ""),
        (exact, "nobody=1k", 4, "'nobody'"),
        (exact, "main=lots", 2, "NAME=BYTES"),
    ]:
        said = gmonreport(*profiled, "--stack-limit", limit, status=status).stderr
        assert words in said and bool(said) == bool(words)


@pytest.mark.parametrize("board, compiler", [(BOARD, M3), ("virt-rv32", RV32)])
def test_handlers_on_a_stack_that_the_kernel_gives_them(tmp_path, board, compiler):
    elf = build_firmware(board, "stacks/kernel_stacks.c", None)
    gmonpull(elf, "--qemu", board, cwd=tmp_path)
    uses = stack_uses(elf, tmp_path / "gmon.out")
    libc = ["--specs=picolibc.specs"] * (compiler == RV32)
    own = compiler_frames("kernel_stacks", [*compiler, *libc], tmp_path)
    if compiler == RV32:
        assert uses["<interrupt stack>"].deepest == own["serve"]
        assert uses["main"].details["Deepest"].endswith("> Exception_Handler 16")
    else:
        assert uses["main"].deepest == own["SysTick_Handler"] + own["serve"]
        assert "serve" not in uses["task"].details["Deepest"]
