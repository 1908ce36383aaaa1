"""Whole profiles of real programs, against the ground truth of the same run."""

import functools
import math

import pytest
from pytest import approx

from support.accuracy import DRAIN_OPTIONS, SMALLEST, compare, dense_shares, distance, runtime_ram
from support.workloads import WORKLOADS, build_workload

BOARD = "mps2-an385"
RATE = 50000
INSTRUCTIONS = {"duktape": 12e6, "stb": 9e6, "xxhash": 6e6, "libc": 6e6}

# The share that a crowded histogram may give to one address of a line of code, by lot.
ONE_LINE = 112 / 4096

every_workload = pytest.mark.parametrize("workload", WORKLOADS)
every_drain = pytest.mark.parametrize("drain", DRAIN_OPTIONS)


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    @functools.cache
    def run(workload, enable, drain, board=BOARD, rate=RATE, instructions=None):
        folder = tmp_path_factory.mktemp(workload)
        elf = build_workload(
            workload, board, enable, folder, instructions or INSTRUCTIONS[workload]
        )
        return compare(elf, board, folder, "--rate", rate, *DRAIN_OPTIONS[drain], stacks=True)

    return run


@every_workload
@every_drain
def test_every_arc_is_exact_on_default_settings(profile, workload, drain):
    run = profile(workload, "CALLS", drain)
    assert run.report.summary.lost_calls == 0
    assert run.arcs() == run.truth.counted_arcs()
    assert run.arcs()["main", "workload_round"] > 0


@every_workload
def test_profiling_does_not_change_results(profile, workload):
    printed = {profile(workload, enable, "drained").truth.pull.stdout for enable in ("", "CALLS")}
    digests = {text.split("digest ")[1][:8] for text in printed}
    assert len(digests) == 1


@pytest.mark.parametrize("enable", ["", "CALLS"])
@every_drain
def test_intervals_hold_the_true_share(profile, enable, drain):
    inside = [hit for name in WORKLOADS for hit in profile(name, enable, drain).coverage()]
    assert len(inside) > 250
    assert sum(inside) / len(inside) > 0.92


@every_workload
@every_drain
def test_counting_calls_leaves_the_shares_alone(profile, workload, drain):
    plain = profile(workload, "", drain).truth.shares()
    counted = profile(workload, "CALLS", drain).shares()
    large = {name for shares in (plain, counted) for name in shares if shares[name] > 0.02}
    assert {name: counted[name] for name in large} == approx(
        {name: plain.get(name, 0) for name in large}, abs=0.015 + ONE_LINE * (drain == "no-drain")
    )


@every_workload
@pytest.mark.parametrize("enable", ["", "CALLS"])
@every_drain
def test_the_profilers_own_time_is_overhead(profile, workload, enable, drain):
    run = profile(workload, enable, drain)
    summary = run.report.summary
    assert summary.firmware_seconds == approx(run.true_firmware_seconds(), rel=0.03)
    assert summary.firmware_seconds + summary.overhead_seconds == approx(summary.seconds)
    assert summary.masked_seconds < 0.001 * summary.seconds
    assert sum(run.shares().values()) == approx(1)
    assert not [name for name in run.report.functions if "bareprof" in name or "mcount" in name]


@every_workload
def test_a_drained_profile_has_sampling_noise_alone(profile, workload):
    run = profile(workload, "", "drained")
    true, samples = run.truth.shares(), run.report.summary.samples
    expected = sum(
        math.sqrt(share * (1 - share) / samples / 2 / math.pi) for share in true.values()
    )
    assert run.misplaced_time() < 1.6 * expected


def test_a_full_histogram_beats_a_dense_one_of_its_size(profile):
    run = profile("duktape", "", "no-drain", rate=25000, instructions=115e6)
    assert run.report.summary.samples == approx(100000, rel=0.15)
    assert run.misplaced_time() < distance(dense_shares(run.truth, 4096), run.truth.shares()) / 2


def test_a_full_table_of_arcs_stays_cheap_and_names_a_size_that_will_do(profile):
    run = profile("duktape", "CALLS ARC_SLOTS 256", "drained", instructions=1)
    summary = run.report.summary
    assert run.arcs().total() + summary.lost_calls == run.truth.counted_arcs().total()
    assert summary.lost_calls > 10000
    assert run.truth.hook_cost().mean < 45
    assert 2048 <= summary.arc_slots_needed <= 8192  # it has some 1,400 arcs


def test_little_more_than_a_kibibyte_of_ram_gives_samples_and_calls(profile):
    run = profile("libc", SMALLEST, "no-drain", "microbit", 2000, 2e6)
    assert runtime_ram(run.truth.symbols) <= 1280

    arcs, true = run.arcs(), run.truth.counted_arcs()
    assert arcs <= true
    assert arcs.total() + run.report.summary.lost_calls == true.total()
    assert arcs["workload_round", "measure"] == true["workload_round", "measure"] > 0

    inside = run.coverage()
    assert sum(inside) / len(inside) > 2 / 3  # so small a table lists only a dozen functions
    assert (
        run.shares().most_common(1)[0][0] == run.truth.firmware_instructions().most_common(1)[0][0]
    )
