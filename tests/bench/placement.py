"""How near a placement from samples comes to the best that exact counts allow."""

import tempfile
from pathlib import Path

from support.faster import place_workload
from support.markdown import print_table
from support.workloads import WORKLOADS

BUDGETS = [4096, 8192, 16384]


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in WORKLOADS:
            for placed in place_workload(name, "mps2-an385", "gcc", BUDGETS, Path(folder)):
                shares = placed.claimed_share, placed.ram_share, placed.best
                sizes = f"{placed.budget:,}", f"{placed.ram_bytes:,}"
                ratio = placed.ram_share / placed.best
                rows.append((name, *sizes, *(f"{share:.1%}" for share in (*shares, ratio))))
    print(
        "GCC `-O2` on `mps2-an385`, placed from 10,000 samples with a link map, and linked again.\n"
        "The shares are of instructions. The best choice is an exact knapsack over QEMU's counts,\n"
        "in which veneers and padding take no room.\n"
    )
    headings = ["Workload", "Budget", "RAM used", "Promised", "Ran from RAM", "Best", "Of the best"]
    print_table(headings, rows)


if __name__ == "__main__":
    main()
