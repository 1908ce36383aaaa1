"""What timing costs on each CPU family, and what each mode makes of examples/dispatch."""

import tempfile
from pathlib import Path

from support.firmware import build_firmware, describe_board
from support.markdown import print_table
from support.report import load
from support.tools import ROOT
from support.truth import pull_with_truth

DISPATCH = ROOT / "examples" / "dispatch" / "main.c"
STYLES = ["by_switch", "by_array", "by_pointer"]
HANDLERS = ["in_start", "in_sign", "in_whole", "in_fraction"]
CALL_SEQUENCES = 6  # two arguments and a call, twice
FAMILIES = {
    "Cortex-M3": "mps2-an385",
    "Cortex-M0": "microbit",
    "Cortex-A15": "virt-a15",
    "RV32": "virt-rv32",
}


def profile(board, keywords, calls, folder):
    elf = build_firmware(board, DISPATCH, keywords, ["-O2", f"-DCALLS={calls}"])
    truth = pull_with_truth(elf, board, folder)
    return truth, load(elf, folder / "gmon.out")


def hook_costs(folder):
    rows = []
    for family, board in FAMILIES.items():
        truth, _ = profile(board, "TIMING", 20_000, folder)
        costs = [truth.call_cost(f"__cyg_profile_func_{hook}") for hook in ("enter", "exit")]
        means = sum(cost.mean for cost in costs) + CALL_SEQUENCES
        rows.append([family, f"{means:.1f}"])
    print(
        "Instructions for an entry and an exit together, with both calls, on examples/dispatch.\n"
    )
    print_table(["Core", "Mean"], rows)


def style_shares(own):
    """Each style's percentage of the three, from own times. The handlers are the pointer's."""
    times = [own(style) for style in STYLES]
    times[-1] += sum(map(own, HANDLERS))
    return [100 * time / sum(times) for time in times]


def modes(folder):
    board, calls = "mps2-an385", 1_000_000
    plain, _ = profile(board, "", calls, folder)
    true = style_shares(plain.instructions().get)
    unprofiled = plain.firmware_instructions().total()
    rows = [["True, with no profiler", *(f"{share:.1f}%" for share in true), "", ""]]
    for mode in ("", "STACKS", "CALLS", "TIMING"):
        truth, report = profile(board, mode, calls, folder)
        if mode == "TIMING":
            shares = style_shares(lambda name: report.timings[name].own)
        else:
            shares = style_shares(report.share)
        error = max(abs(share - true_share) for share, true_share in zip(shares, true))
        growth = 100 * (truth.total / unprofiled - 1)
        name = f"`{mode}`" if mode else "Samples"
        rows.append(
            [name, *(f"{share:.1f}%" for share in shares), f"{error:.1f}", f"{growth:.1f}%"]
        )
    period = 1e6 / 2 ** describe_board(board).shift
    print(f"\nexamples/dispatch on {board}, at one sample in {period:,.0f} instructions (1 kHz).\n")
    print_table(["Mode", "Switch", "Array", "Pointer", "Worst error, points", "Run grows by"], rows)


with tempfile.TemporaryDirectory() as scratch:
    hook_costs(Path(scratch))
    modes(Path(scratch))
