"""How right sampled stacks are, what they cost, and what a full table loses."""

import tempfile
from collections import Counter
from pathlib import Path

from support.accuracy import distance
from support.firmware import build_firmware
from support.markdown import print_table
from support.stacks import pull_and_judge, read_samples, true_stacks, unwinding_cost
from support.symbols import Symbols
from support.truth import pull_with_truth
from support.workloads import FLAGS, FOLDER, build_workload

USUAL_PERIOD = 64_000  # instructions: 1 kHz at 64 MHz
M3 = "mps2-an385"
CPUS = {
    "Cortex-M0": "microbit",
    "Cortex-M3": M3,
    "Cortex-M4F": "mps2-an386",
    "Cortex-A15": "virt-a15",
    "RV32": "virt-rv32",
}


def build(workload, board, folder):
    """The ELF, and the board that runs it."""
    if (workload, board) != ("duktape", "microbit"):
        instructions = {"microbit": 4e6, "virt-a15": 60e6}.get(board, 15e6)
        return build_workload(workload, board, "STACKS", folder, instructions), board
    sources = [FOLDER / name for name in ("duktape_driver.c", "main.c", "duktape_library.c")]
    elf = build_firmware(M3, sources, "STACKS", [*FLAGS, "-mcpu=cortex-m0"])
    return Symbols(elf).patched(folder / "duktape.elf", workload_rounds=6), M3


def correctness_rows(folder):
    for cpu, board in CPUS.items():
        for workload in ["duktape", "libc"] + ["stb", "xxhash"] * (board == M3):
            verdict, truth = pull_and_judge(*build(workload, board, folder), folder, every=8000)
            code = truth.symbols.code_bytes()
            table = truth.symbols["bareprof_unwind_table"].size
            yield [
                cpu,
                workload,
                f"{verdict.total:,}",
                f"{verdict.share_right:.2%} / {verdict.cut.total()} / {verdict.wrong.total()}",
                f"{verdict.mean_depth:.1f}",
                f"{unwinding_cost(truth):.0f}",
                f"{table:,} ({table / code:.1%})",
            ]


def worst_case_rows(folder):
    for depth in (8, 16, 32, 64):
        keywords = f"STACKS STACK_DEPTH {depth} STACK_BYTES 4096"
        elf = build_firmware("microbit", "stacks/maze.c", keywords)
        truths = (
            pull_with_truth(elf, "microbit", folder, "--rate", "200", *options)
            for options in ([], ["--no-drain"])
        )
        hosted, alone = truths
        walk = hosted.call_cost("bareprof_stack_take").worst
        yield [
            depth,
            *(f"{worst:,}" for worst in (walk, hosted.sample_cost.worst, alone.sample_cost.worst)),
        ]


def shares(stacks, symbols):
    """Each function's own share, and its share with its callees."""
    own, total = Counter(), Counter()
    events = stacks.total()
    for (pc, *callers), count in stacks.items():
        own[symbols.name_at(pc)] += count / events
        for name in {symbols.name_at(pc), *(symbols.name_at(at - 1) for at in callers)}:
            total[name] += count / events
    return own, total


def full_table_rows(folder):
    for size in (4096, 8192, 32768):
        elf = build_workload("duktape", M3, f"STACKS STACK_BYTES {size}", folder, 200e6)
        _, truth = pull_and_judge(elf, M3, folder, "--no-drain")
        kept = Counter()
        for sample in read_samples(folder / "gmon.out"):
            kept[sample.pc, *sample.callers] += sample.events
        true = true_stacks(truth)
        own, total = shares(kept, truth.symbols)
        true_own, true_total = shares(true, truth.symbols)
        errors = [abs(total[name] - share) for name, share in true_total.items() if share > 0.02]
        yield [
            f"{size // 1024} KiB",
            f"{len(kept):,} of {len(true):,}",
            f"{distance(own, true_own):.1%}",
            f"{100 * sum(errors) / len(errors):.1f} / {100 * max(errors):.1f}",
            f"{truth.sample_cost.mean:,.0f} / {truth.sample_cost.worst:,}",
            f"{truth.sample_cost.mean / USUAL_PERIOD:.2%}",
        ]


with tempfile.TemporaryDirectory() as name:
    print(
        "Each sample is compared, address by address, with the true stack at that instruction."
        " The walk's cost is in instructions, and is part of a sample's."
        " Duktape is too large for the micro:bit, so its Cortex-M0 build runs on the Cortex-M3"
        " board. The walk was tuned on Duktape alone.\n"
    )
    print_table(
        ["CPU", "Workload", "Samples", "Right / cut / wrong", "Frames", "The walk", "Table bytes"],
        correctness_rows(Path(name)),
    )
    print(
        "On ARMv6-M the timer's handler cannot let other interrupts in, so its longest run is"
        " their longest delay. `STACK_DEPTH` bounds it. These are the most instructions that a"
        " sample took on the micro:bit, in `tests/firmware/stacks/maze.c`, where every stack is"
        " new and too deep, and nearly every return address has to be looked up.\n"
    )
    print_table(
        ["`STACK_DEPTH`", "The walk", "A sample, host attached", "A sample, no host"],
        worst_case_rows(Path(name)),
    )
    print(
        "Duktape on Cortex-M3 with `--no-drain`, against the true stacks of the same samples. The"
        " error in time with callees is in points, over the functions above 2%. Overhead is at"
        " one sample in 64,000 instructions, which is 1 kHz at 64 MHz.\n"
    )
    print_table(
        ["`STACK_BYTES`", "Stacks kept", "Self time in the wrong function"]
        + ["Error with callees, mean / worst", "A sample, mean / worst", "Overhead"],
        full_table_rows(Path(name)),
    )
