"""Generated real-time firmware, profiled and held against the same firmware with no profiler."""

import statistics
import sys
import tempfile
from pathlib import Path

from support.markdown import print_table
from support.realtime.survey import Group, survey

SEEDS = range(300)
SAMPLES = 10_000


def row(name: str, group: Group) -> tuple:
    errors = group.load_errors
    return (
        name,
        len(group.verdicts),
        sum(verdict.same_counters for verdict in group.verdicts),
        group.near_loads,
        f"{100 * statistics.mean(errors):+.2f} / {100 * max(errors, key=abs):+.2f}",
        f"{group.coverage:.1%} of {group.intervals:,}",
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        everything = survey(SEEDS, SAMPLES, Path(folder), workers=2)
    for verdict in everything.verdicts:
        for fault in verdict.faults:
            print(f"{verdict.plan}: {fault}", file=sys.stderr)
    print(
        f"Seeds 0 to {SEEDS[-1]}, with about {SAMPLES:,} samples each. The load's error is in\n"
        "points. The last column is the share of functions whose 95% interval holds the truth.\n"
    )
    rows = [row("All", everything)]
    rows += [
        row(f"{kind}: {name}", group) for (kind, name), group in everything.subgroups().items()
    ]
    headings = ["Group", "Firmwares", "Same counters", "Load within 1 point"]
    print_table([*headings, "Load's error, mean / worst", "Intervals"], rows)


if __name__ == "__main__":
    main()
