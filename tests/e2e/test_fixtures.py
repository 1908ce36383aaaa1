"""Files that earlier versions wrote still open, whole. Add to tests/fixtures, but never replace."""

import shutil

import pytest

from support.report import load
from support.tools import ROOT, gmonpull, gmonreport

pytestmark = pytest.mark.host

FIXTURES = ROOT / "tests" / "fixtures"

# As each version counted them: one for every 0.2 ms of a run of about 258 ms. Since
# 0.2.0, the profiler's own time has no samples.
SAMPLES = {"0.1.0": 1291, "0.2.0": 1173}
WITH_DUMPS = [path.parent.name for path in FIXTURES.glob("*/bareprof.dump")]

ARCS = {("main", "heavy"): 100, ("main", "light"): 100}
ARCS |= {("heavy", "work"): 100, ("light", "work"): 100}

# A step of work() is six instructions, of 32 ns each.
STEP_SECONDS = 6 * 32e-9


def assert_whole(report, version):
    assert report.summary.samples == SAMPLES[version]
    assert report.arcs() == ARCS
    stacks = report.stacks()
    for name, steps in (("heavy", 9000), ("light", 3000)):
        seconds = 100 * steps * STEP_SECONDS
        sampled = sum(
            time for stack, time in stacks.items() if stack[-3:] == ("main", name, "work")
        )
        assert sampled == pytest.approx(seconds, rel=0.05)
        assert report.timings[name].hits == 100
        assert report.timings[name].total == pytest.approx(seconds, rel=0.02)
    assert report.timings["round"].hits == 100


def test_every_version_is_listed():
    assert sorted(path.parent.name for path in FIXTURES.glob("*/app.elf")) == sorted(SAMPLES)


@pytest.mark.parametrize("version", SAMPLES)
def test_gmon_out_with_its_capture(version):
    assert_whole(load(FIXTURES / version / "app.elf", FIXTURES / version / "gmon.out"), version)


@pytest.mark.parametrize("version", SAMPLES)
def test_gmon_out_alone(version, tmp_path):
    report = load(
        FIXTURES / version / "app.elf", shutil.copy(FIXTURES / version / "gmon.out", tmp_path)
    )
    assert report.arcs() == ARCS
    assert report.summary.samples == SAMPLES[version]
    assert report.share("work") > 0.98


def test_an_exact_profile():
    files = FIXTURES / "0.2.0" / "app.elf", FIXTURES / "0.2.0" / "exact.out"
    report = load(*files)
    assert report.summary.seconds == pytest.approx(0.01, abs=1e-6)
    assert report.timings["work"].maximum == pytest.approx(9000 * STEP_SECONDS, rel=0.02)
    assert report.functions["work"].cycles > report.functions["work"].instructions
    assert "heavy: 1 of 1 pass" in gmonreport(*files, "--budget=heavy=1ms", status=3).stderr


@pytest.mark.parametrize("name", ["gmon.out.capture", "bareprof.dump", "console.log"])
@pytest.mark.parametrize("version", WITH_DUMPS)
def test_pull_from_a_file(version, name, tmp_path):
    elf = FIXTURES / version / "app.elf"
    gmonpull(elf, "--file", FIXTURES / version / name, cwd=tmp_path)
    assert_whole(load(elf, tmp_path / "gmon.out"), version)


@pytest.mark.parametrize("version", WITH_DUMPS)
def test_a_histogram_with_two_rates(version, tmp_path):
    elf = FIXTURES / version / "histogram.elf"
    gmonpull(elf, "--file", FIXTURES / version / "histogram.dump", cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert report.arcs() == ARCS
    assert report.functions["work"].self == pytest.approx(100 * 12000 * STEP_SECONDS, rel=0.01)
    assert report.share("work") > 0.99
