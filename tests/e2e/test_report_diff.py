"""The diff and its gate: on made-up runs, whose truth is known, and on firmware under QEMU."""

import json
import random
import re
from collections import Counter

import pytest

from support.capture import FAULTED, Capture
from support.firmware import build_firmware
from support.made_up import HOSTILE_SHOWN, Scene, Shapes
from support.symbols import Symbols
from support.synthetic import generate_program
from support.tools import gmonpull, gmonreport

pytestmark = pytest.mark.host
BOARD = "mps2-an385"
GATE = ("--fail-above", "5%")
GATE_FAILED, CANNOT_TELL = 3, 4
STOPPED = 512


@pytest.fixture
def diff(tmp_path):
    def compare(old, new, *options, status=0):
        old_files = old.shapes.elf, old.write(tmp_path / "old")
        new_files = new.shapes.elf, new.write(tmp_path / "new")
        return gmonreport(*new_files, "--diff", *old_files, *options, status=status)

    return compare


def run_of(shapes, features=0, idle=0, frames=0, **events):
    capture = Scene(shapes, features)
    for name, count in (events | {"<idle>": idle}).items():
        capture.stack(name, count)
    if frames:
        capture.call("main", "draw", frames)
    return capture


def changed(done):
    functions = json.loads(done.stdout)["functions"]
    return [function["name"] for function in functions if function["time_changed"]]


def test_a_slower_function_fails_the_gate_and_is_named(shapes, diff):
    old = run_of(shapes, hash=3000, parse=5000, draw=2000)
    new = run_of(shapes, hash=4000, parse=5030, draw=1970)
    done = diff(old, new, *GATE, status=GATE_FAILED)
    assert "+10.0%" in done.stderr and "rise is in hash (+1.00 s, +33.3%)" in done.stderr
    assert re.search(r"\+1.00 s +\+33.3% +3.00 s +4.00 s .* more +hash\n", done.stdout)
    assert "parse" not in done.stdout
    assert "passed" in diff(old, new, "--fail-above", "10.5%").stdout
    assert "passed" in diff(new, old, *GATE).stdout
    assert diff(old, new).stderr == ""


def test_time_that_only_moves_between_functions_passes(shapes, diff):
    old = run_of(shapes, hash=3000, parse=7000)
    new = run_of(shapes, draw=3000, parse=7000)
    assert changed(diff(old, new, *GATE, "--format=json")) == ["draw", "hash"]


def test_waiting_for_longer_is_no_cost(shapes, diff):
    diff(run_of(shapes, hash=5000, idle=1000), run_of(shapes, hash=5000, idle=9000), *GATE)


def test_runs_that_the_host_stopped_are_compared_by_load(shapes, diff):
    old = run_of(shapes, STOPPED, hash=4000, idle=6000)
    longer = run_of(shapes, STOPPED, hash=12_000, idle=18_000)
    slower = run_of(shapes, STOPPED, hash=4400, idle=5600)
    assert "400 ms to 400 ms" in diff(old, longer, *GATE).stdout
    assert "+10.0%" in diff(old, slower, *GATE, status=GATE_FAILED).stderr
    assert "+200.0%" in diff(old, longer, *GATE, "--per=run", status=GATE_FAILED).stderr


@pytest.mark.parametrize("idle", [0, 300])
def test_a_gate_that_could_never_fail_is_refused_until_a_unit_is_named(shapes, diff, idle):
    old = run_of(shapes, STOPPED, hash=10_000 - idle, idle=idle, frames=1100)
    new = run_of(shapes, STOPPED, hash=10_000, frames=1000)
    assert "--per FUNCTION" in diff(old, new, *GATE, status=1).stderr
    assert "hash" in diff(old, new, *GATE, "--per", "draw", status=GATE_FAILED).stderr
    assert "no exact count of 'tick'" in diff(old, new, "--per", "tick", status=1).stderr


def test_a_loop_that_waits_can_be_left_out(shapes, diff):
    old = run_of(shapes, STOPPED, hash=5000, main=5000)
    new = run_of(shapes, STOPPED, hash=5500, main=4500)
    assert "+10.0%" in diff(old, new, *GATE, "-Pmain", status=GATE_FAILED).stderr


def test_noise_above_the_limit_has_a_status_of_its_own(shapes, diff):
    old = run_of(shapes, STOPPED, hash=1000, idle=9000)
    new = run_of(shapes, STOPPED, hash=1030, idle=8970)
    done = diff(old, new, "--fail-above=1%", status=CANNOT_TELL)
    assert "the gate cannot tell: the noise" in done.stderr and "cannot tell" in done.stdout
    diff(old, new, "--fail-above=20%")
    diff(old, run_of(shapes, STOPPED, hash=500, idle=9500), "--fail-above=1%")
    diff(old, run_of(shapes, STOPPED, hash=1500, idle=8500), "--fail-above=1%", status=GATE_FAILED)


def test_a_limit_for_a_function_needs_its_callees_or_its_calls(shapes, diff):
    flat = run_of(shapes, hash=100)
    assert "STACKS" in diff(flat, flat, "--fail-above=hash=1%", status=1).stderr
    assert "TIMING" in diff(flat, flat, "--fail-longest=hash=1%", status=1).stderr
    assert "control=2%" in diff(flat, flat, "--fail-longest=1%", status=2).stderr


def test_one_more_call_is_a_change(shapes, diff):
    done = diff(run_of(shapes, hash=500, frames=10), run_of(shapes, hash=500, frames=11))
    assert re.search(r" 10 +11 +noise +draw\n", done.stdout)


def test_noise_among_many_functions_is_not_change(tmp_path):
    """Tested one by one at 95%, about ten functions would stand out in each of these pairs."""
    program = generate_program(200)
    weights = [1 / (rank + 5) for rank in range(len(program.functions))]
    rng = random.Random(1)

    def sampled(name, count, period, extra=0):
        capture = Capture()
        counts = Counter(rng.choices(program.functions, weights, k=count))
        counts[program["fn30"]] += extra
        for function, events in counts.items():
            if events > 0:
                capture.sample(function.address, events, period=period)
        return program.elf, capture.write(tmp_path / name)

    def compare(old, new):
        return changed(gmonreport(*new, "--diff", *old, *GATE, "--format=json"))

    for count, period in [(20_000, 1000), (2000, 10_000), (200, 100_000)] * 4:
        assert compare(sampled("old", count, period), sampled("new", 20_000, 1000)) == []
    assert compare(sampled("old", 20_000, 1000), sampled("new", 20_000, 1000, 150)) == ["fn30"]


def test_runs_that_say_nothing_about_speed_are_refused(shapes, diff):
    good = run_of(shapes, hash=100)
    assert "no samples" in diff(good, Scene(shapes), *GATE, status=1).stderr
    assert "fault" in diff(good, run_of(shapes, FAULTED, hash=9), *GATE, status=1).stderr


@pytest.mark.parametrize("limit", ["0.05", "five", "-5%", "nan%", "%", "5%x", "=5%", "hash="])
def test_a_limit_must_be_a_percentage(shapes, diff, limit):
    same = run_of(shapes, hash=100)
    assert "such as 5%" in diff(same, same, f"--fail-above={limit}", status=2).stderr


def test_markdown_is_written_although_the_gate_fails_and_keeps_names_as_text(diff, tmp_path):
    hostile = Shapes(tmp_path, hostile=True)
    old = run_of(hostile, hash=1000, parse=1000, draw=1000)
    new = run_of(hostile, hash=2000, parse=3000, draw=100)
    done = diff(old, new, *GATE, "-o", tmp_path / "diff.md", status=GATE_FAILED)
    assert HOSTILE_SHOWN["parse"] in done.stderr
    text = (tmp_path / "diff.md").read_text("utf-8")
    table = [line for line in text.splitlines() if line.startswith("|")]
    assert text.startswith("### Slower\n")
    assert len(table) == 5 and len({line.count("|") for line in table}) == 1
    assert table[3].startswith(f"| `{HOSTILE_SHOWN['hash']}` | +1.00 s | +100.0% |")
    assert not re.search(r"[<>`&]", re.sub(r"`[^`\n]*`", "", text))


def test_the_gate_on_real_firmware(tmp_path):
    def profiled(name, elf, *options):
        gmonpull(elf, "--qemu", BOARD, "-o", tmp_path / name, *options)
        return elf, tmp_path / name

    elf = build_firmware(BOARD, "reports/gate.c", "RATE 20000")
    moved = build_firmware(BOARD, "reports/gate.c", "RATE 20000", ["-O2", "-falign-functions=64"])
    slower = Symbols(elf).patched(tmp_path / "slower.elf", filter_steps=400)
    assert Symbols(moved)["filter"].address != Symbols(elf)["filter"].address

    against_old = "--diff", *profiled("old", elf), *GATE, "--format=json"
    assert changed(gmonreport(*profiled("same", elf), *against_old)) == []
    assert changed(gmonreport(*profiled("moved", moved), *against_old)) == []
    done = gmonreport(*profiled("slower", slower), *against_old, status=GATE_FAILED)
    total = json.loads(done.stdout)["total"]
    assert total["new_seconds"] / total["old_seconds"] == pytest.approx(1.1, abs=0.005)
    assert changed(done) == ["filter"]
    assert "rise is in filter" in done.stderr

    old, new = (profiled(f"cut-{each.stem}", each, "--duration=30ms") for each in (elf, slower))
    assert "could never fail" in gmonreport(*new, "--diff", *old, *GATE, status=1).stderr
