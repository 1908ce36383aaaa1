"""What an event of the timeline costs."""

import tempfile
from pathlib import Path

from support.firmware import build_firmware, describe_board
from support.markdown import print_table
from support.truth import pull_with_truth

ROUNDS = 2000
EVENTS = 9  # a round
NO_COUNTER = "-UBAREPROF_COUNTER_ADDRESS"
SET_UPS = {
    "Cortex-M3, `COUNTER_ADDRESS`": ("mps2-an385", []),
    "Cortex-M3, the sampling timer": ("mps2-an385", [NO_COUNTER]),
    "Cortex-M0": ("microbit", []),
    "Cortex-A15": ("virt-a15", []),
    "RV32": ("virt-rv32", []),
}
CALLS = {
    "Switch": ["bareprof_task_switch"],
    "Ready": ["bareprof_task_ready"],
    "Wait": ["bareprof_task_wait"],
    "Region": ["bareprof_timeline_begin", "bareprof_timeline_end"],
    "Mark": ["bareprof_timeline_mark"],
}


def event_costs(folder: Path) -> None:
    rows = []
    for name, (board, more) in SET_UPS.items():
        flags = ["-O2", f"-DTICK_NANOSECONDS={2000 << describe_board(board).shift}", *more]
        sources = ["timeline/events.c", "conformance/cpu.c"]
        elf = build_firmware(board, sources, "TIMELINE RING_BYTES 1024", flags)
        truth = pull_with_truth(elf, board, folder, "--no-drain")
        means = {
            kind: sum(truth.call_cost(call).mean for call in calls) / len(calls)
            for kind, calls in CALLS.items()
        }
        hook = (
            "bareprof_dispatch" if "bareprof_dispatch" in truth.symbols else "bareprof_run_handler"
        )
        handler = truth.instructions()[hook] / ROUNDS / 2
        twice = means["Switch"] + means["Region"] + 2 * handler
        mean = (sum(means.values()) + twice) / EVENTS
        rows.append([name, *(f"{cost:.0f}" for cost in [handler, *means.values(), mean])])
    print("Instructions for one event, with no host and a ring of 1 KiB. A handler and a region")
    print("are two events each. The mean is over a tick, a ready, two switches, a region, a mark")
    print("and a wait.\n")
    print_table(["Core", "Handler", *CALLS, "Mean"], rows)


with tempfile.TemporaryDirectory() as scratch:
    event_costs(Path(scratch))
