"""Real libraries on each CPU family but Cortex-M, which test_workloads.py has."""

import pytest

from support.accuracy import compare, noise, rate_for
from support.marks import slow
from support.workloads import build_workload


@pytest.mark.parametrize("board", ["virt-a15", "virt-rv32"])
@pytest.mark.parametrize("workload, arcs", [("xxhash", 30), slow("duktape", 500)])
def test_a_workload_gives_a_right_profile(workload, arcs, board, tmp_path):
    elf = build_workload(workload, board, "CALLS", tmp_path, 20e6)
    run = compare(elf, board, tmp_path, "--rate", rate_for(board, 2500))
    summary = run.report.summary
    assert summary.lost_calls == 0
    assert run.arcs() == run.truth.counted_arcs()
    assert len(run.arcs()) > arcs
    assert summary.firmware_seconds == pytest.approx(run.true_firmware_seconds(), rel=0.04)

    samples = summary.samples * summary.firmware_seconds / summary.seconds
    shares = run.shares()
    for name, share in run.truth.shares().items():
        assert abs(shares[name] - share) <= noise(share, samples) + 2 / samples, name
