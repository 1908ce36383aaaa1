"""Reports of made-up timelines, held to arithmetic and to a simulation that counts ticks."""

import collections
import json
import math
import random
import re

import pytest

from support import made_up
from support import timeline as t
from support.capture import EXACT
from support.made_up import Shapes
from support.schedules import SYSTICK, TIMER, Recording, Simulation, inversion
from support.tools import gmonreport
from support.trace_reader import read_trace

pytestmark = pytest.mark.host

WORST = (
    "cycle took 3.38 ms at 1.200010 s: 109 us running, "
    "3.10 ms waiting for fs_mutex while logger ran hash, 170 us in IRQ 28."
)


@pytest.fixture
def report(tmp_path):
    def run(line, *options, status=0):
        capture = line.capture.write(tmp_path / "profile")
        return gmonreport(line.shapes.elf, capture, *options, status=status)

    return run


@pytest.fixture
def figures(report):
    def read(line):
        [timeline] = json.loads(report(line, "--format=json").stdout)["timelines"]
        return timeline | {track["name"]: track for track in timeline["tracks"]}

    return read


def microseconds(spread):
    return {key: value if key == "count" else value * 1e6 for key, value in spread.items()}


def spread_of(ticks):
    ticks = sorted(ticks)
    figures = {"minimum": ticks[0], "mean": sum(ticks) / len(ticks), "maximum": ticks[-1]}
    p99 = ticks[math.ceil(len(ticks) * 99 / 100) - 1]
    return pytest.approx(figures | {"count": len(ticks), "p99": p99})


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_priority_inversion_is_explained(report, shapes):
    lines = squeezed(report(inversion(shapes), "--format=timeline").stdout)
    assert lines[lines.index(WORST) + 1] == "logger: main > draw > hash (2 of 3 samples)"
    assert "200 109 us 125 us 109 us 3.38 ms region cycle" in lines
    assert "10.0 ms 0 s region cycle" in lines
    assert "200 118 us 134 us 118 us 3.39 ms task control" in lines
    assert "201 0 s 7.96 us 8.00 us 8.00 us 0.010002 s control" in lines
    assert "200 -3 3 1 depth" in lines and "200 0.015000 s 10.0 ms 0 s frame" in lines
    masked = r"40.0 us 1.202060 s 1 main > draw \(shapes.c:\d+\)"
    assert any(re.fullmatch(masked, line) for line in lines)
    assert not any(line.startswith("idle took") for line in lines)


def test_the_brief_report_explains_what_has_a_budget(report, shapes):
    for options, name in ([], "cycle"), (["--budget=logger=1s"], "logger"):
        lines = squeezed(report(inversion(shapes), "--format=timeline", "-b", *options).stdout)
        assert lines[0].startswith("CPU load 3.7%") and lines[3] == "2.61% 52.0 ms hash"
        assert [line.split()[0] for line in lines if re.match(r"\S+ took", line)] == [name]


def test_timing_shows_elapsed_beside_own_time(report, shapes):
    lines = squeezed(report(inversion(shapes), "--format=timing").stdout)
    assert "200 109 us 109 us 125 us 3.38 ms cycle" in lines


@pytest.mark.parametrize("outages", [0, 6])
@pytest.mark.parametrize("seed", range(6))
def test_a_simulated_scheduler(figures, shapes, seed, outages):
    truth = Simulation(shapes, seed, outages=outages)
    found = figures(truth.line)
    assert (len(found["gaps"]), found["lost_events"]) == (truth.gaps, truth.lost_in_all)
    for name, passes in truth.passes.items():
        assert microseconds(found[name]["elapsed"]) == spread_of(b - a for a, b in passes)
        worst = found[name]["worst"]
        start = round(worst["start"] * 1e6)
        end = start + round(worst["seconds"] * 1e6)
        assert (start, end) in passes or not worst["finished"]
        parts = collections.Counter()
        for part in worst["parts"]:
            parts[part["state"], part["on_core"]] += round(part["seconds"] * 1e6)
        assert parts == truth.parts(name.removesuffix(".job"), start, end)
    if not outages:
        for name, ticks in truth.latencies.items():
            assert microseconds(found[name]["ready_to_running"]) == spread_of(ticks)
        on_core = collections.Counter(name for name, _ in truth.ticks[: truth.line.time])
        for name, ticks in on_core.items():
            assert found[name]["on_core"] * 1e6 == pytest.approx(ticks)


@pytest.mark.parametrize("seed", range(8))
def test_events_in_any_order_still_add_up(report, figures, shapes, seed):
    rng = random.Random(seed)
    line = Recording(shapes)
    subjects = [None, line.task(b"a"), line.task(b"b"), line.handler(SYSTICK), line.handler(TIMER)]
    subjects += [line.named(kind, b"n%d" % kind) for kind in (t.REGION, t.LABEL, t.OBJECT)]
    subjects += [line.subject(t.FUNCTION, shapes.starts["hash"]), line.subject(t.CONTEXT, 0)]
    places = [None, line.at("tick"), line.at("main draw hash", subjects[1]), line.place(2)]
    weights = [rng.choice([0, 1, 20]) for _ in range(t.GAP)] + [seed % 2, seed % 3 / 4, 0.1]
    for kind in rng.choices(range(t.TRIGGER + 1), weights, k=3000):
        subject = rng.choice(places if kind in (t.MASK, t.UNMASK, t.SAMPLE) else subjects)
        line.add(line.time + rng.choice([0, 0, 1, 50]), kind, subject, rng.randrange(9))
    found = figures(line)
    on_core = sum(track["on_core"] or 0 for track in found["tracks"])
    gaps = [gap["seconds"] for gap in found["gaps"] if gap["start"] < found["end"]]
    assert on_core + sum(gaps) == pytest.approx(found["end"] - found["start"])
    for worst in filter(None, (track["worst"] for track in found["tracks"])):
        assert sum(part["seconds"] for part in worst["parts"]) == pytest.approx(worst["seconds"])
    for kind in "timeline", "perfetto", "html":
        report(line, "--format", kind)


def test_period_and_jitter(figures, shapes):
    line = Recording(shapes)
    steady, erratic = line.named(t.REGION, b"steady"), line.handler(TIMER)
    for number in range(21):
        start = 1000 * number + (30 if number == 7 else 0)
        line.span(start, start + 5, steady)
        if number in (0, 1, 3, 4, 9, 11, 18):
            line.interrupt(start + 10, start + 20, erratic)
    line.add(90_500, t.GAP)
    line.span(90_500, 90_505, steady)
    found = figures(line)
    assert (found["steady"]["period"], found["steady"]["jitter"]) == pytest.approx((1e-3, 30e-6))
    assert found["IRQ 28"]["period"] is None


def test_a_main_loop_that_sleeps_with_interrupts_masked(report, figures, shapes):
    line = Recording(shapes)
    systick, place = line.handler(SYSTICK), line.at("main doze")
    for start in range(0, 5000, 1000):
        line.add(start, t.MASK, place)
        line.add(start + 2, t.SLEEP)
        line.add(start + 900, t.WAKE)
        line.add(start + 903, t.UNMASK, place)
        line.interrupt(start + 903, start + 913, systick)
        line.sample(start + 990, "main parse hash", ticks=90)
    assert not figures(line).get("main", {}).get("worst")  # a runtime does not see every sleep
    line.capture.facts["features"] |= EXACT
    found = figures(line)
    assert [mask["seconds"] for mask in found["masked"]] == [3e-6]
    assert found["main"]["worst"]["text"] == (
        "main took 102 us at 0.000900 s: 92.0 us running (mostly in hash), 10.0 us in SysTick."
    )


def test_a_scheduler_that_tells_only_of_switches_and_readiness(figures, shapes):
    line = Recording(shapes)
    worker, urgent, idle = (line.task(name) for name in (b"worker", b"urgent", b"idle"))
    line.add(0, t.RUNNING, worker)
    line.add(5, t.SWITCH, idle)
    for start in (1000, 2000, 3000):
        line.add(start, t.READY, worker)
        line.add(start + 3, t.SWITCH, worker)
        line.add(start + 20, t.SWITCH, urgent)
        line.add(start + 50, t.SWITCH, worker)
        line.add(start + 70, t.SWITCH, idle)
    line.add(3900, t.SWITCH, urgent)
    worker = figures(line)["worker"]
    assert microseconds(worker["elapsed"]) == spread_of([70, 70])
    assert worker["worst"]["text"] == (
        "worker took 70.0 us at 0.001000 s: 37.0 us running, "
        "33.0 us ready while urgent ran (30.0 us) and idle ran (3.00 us)."
    )


def test_a_function_as_a_region_among_tasks_that_only_switch(report, figures, shapes):
    line = Recording(shapes)
    first, second = line.task(b"first"), line.task(b"second")
    parse = line.subject(t.FUNCTION, shapes.starts["parse"])
    line.add(0, t.SWITCH, first)
    line.add(10, t.BEGIN, parse)
    line.add(20, t.SWITCH, second)
    line.span(25, 30, parse)
    line.sample(60, "main draw", second)
    line.add(60, t.SWITCH, first)
    line.add(70, t.END)
    found = figures(line)
    assert microseconds(found["parse"]["elapsed"]) == spread_of([5, 60])
    assert found["parse"]["worst"]["text"].endswith("40.0 us switched out while second ran draw.")
    assert microseconds(found["second"]["elapsed"]) == spread_of([40])
    assert "Name a function" in report(line, "--budget=first=1s", status=4).stderr
    assert "at least 1 of 1" in report(line, "--budget=second=39us", status=3).stderr


def test_a_recording_that_starts_inside_a_handler(figures, shapes):
    line = Recording(shapes)
    line.add(100, t.GAP)
    line.add(140, t.EXIT, line.handler(TIMER))
    line.add(150, t.TRIGGER, None, t.BY_FAULT)
    found = figures(line)
    assert (found["IRQ 28"]["on_core"], found["main"]["on_core"]) == (40e-6, 10e-6)
    assert found["IRQ 28"]["elapsed"] is None
    assert found["triggers"][0]["text"] == "At 0.000150 s, by a fault."


def test_a_flight_recorder_that_froze_a_day_ago(report, shapes):
    line = Recording(shapes)
    work = line.named(t.REGION, b"work", budget=500, whole_run=(9000, 3, 2000))
    line.add(7000, t.GAP, None, 100)
    line.span(7000, 7800, work)
    line.add(7800, t.TRIGGER, work, t.BY_BUDGET)
    line.add(86_400_000_000, t.GAP)
    lines = squeezed(report(line, "--format=timeline").stdout)
    first = lines.index("Timeline 5 events from 0.007000 s to 0.007800 s")
    assert lines[first + 1 : first + 4] == [
        "Gaps Events before and after that time were not kept.",
        "Trigger At 0.007800 s, by a pass of work over its budget.",
        "Budget work: 3 of 9,000 passes over 500 us; the longest took 2.00 ms.",
    ]
    assert "9,000 2.00 ms 500 us 3 region work" in lines


@pytest.mark.parametrize(
    "budgets, status, words",
    [
        (["cycle=2ms"], 3, "cycle: 1 of 200 passes over 2.00 ms; the longest took 3.38 ms."),
        (["cycle=3379us"], 0, "200 passes, none over 3.38 ms"),
        (["cycle=3378999ns"], 3, "1 of 200"),
        (["cycle=108µs"], 3, "200 of 200"),
        (["control=.5s", "SysTick=10us"], 0, "SysTick: 251 passes, none over 10.0 us"),
        (["cycel=2ms"], 4, "cycel: the budget of 2.00 ms could not be checked"),
        (["cycel=2ms"], 4, "logger, control, IRQ 28, SysTick. To time other code"),
        (["cycel=2ms", "IRQ 28=169us"], 3, "IRQ 28: 1 of 1 pass over"),
    ],
)
def test_budgets(report, shapes, budgets, status, words):
    done = report(inversion(shapes), *(f"--budget={each}" for each in budgets), status=status)
    assert words in done.stdout and (words in done.stderr) == (status != 0)


@pytest.mark.parametrize(
    "budget", ["cycle", "cycle=2", "=2ms", "a=-1ms", "a=0s", "a=2 ms", "a=1e999s"]
)
def test_a_malformed_budget(report, shapes, budget):
    assert "control=2ms" in report(Recording(shapes), "--budget", budget, status=2).stderr


def test_a_region_goes_before_a_task_of_its_name(report, shapes):
    done = report(inversion(shapes, region=b"control"), "--budget=control=110us", status=3)
    assert "1 of 200" in done.stderr


@pytest.mark.parametrize(
    "break_in, whole_run, budget, status, words",
    [
        (t.GAP, None, "200us", 4, "events were lost. Of the 2 passes"),
        (t.GAP, None, "99us", 3, "at least 2 of 2"),
        (t.PAUSE, None, "200us", 0, "2 passes, none over"),
        (t.GAP, (900, 0, 150), "200us", 0, "900 passes, none over 200 us; the longest took 150 us"),
        (t.GAP, (900, 7, 800), "500us", 3, "work: 7 of 900"),
        (t.GAP, (900, 7, 800), "400us", 3, "at least 7 of 900"),
        (t.GAP, (900, 7, 800), "700us", 3, "at least 1 of 900"),
    ],
)
def test_a_budget_across_a_gap(report, shapes, break_in, whole_run, budget, status, words):
    line = Recording(shapes)
    work = line.named(t.REGION, b"work", budget=500 if whole_run else 0, whole_run=whole_run)
    line.span(0, 100, work)
    line.add(200, t.BEGIN, work)
    line.add(9000, break_in, None, 12)
    line.add(9000, t.END, work)
    line.span(9100, 9200, work)
    text = report(line, f"--budget=work={budget}", status=status).stdout
    assert words in text.splitlines()[-1]
    assert ("12 events were lost in 1 gap, of 8.80 ms" in text) == (break_in == t.GAP)


def test_a_pass_that_never_ends_is_over_its_budget(report, shapes):
    line = Recording(shapes)
    work = line.named(t.REGION, b"work")
    line.span(0, 100, work)
    line.add(200, t.BEGIN, work)
    line.add(5200, t.TRIGGER)
    text = report(line, "--budget=work=1ms", status=3).stdout
    assert "work took at least 5.00 ms at 0.000200 s" in text


def test_a_profile_without_a_timeline(shapes, tmp_path):
    capture = made_up.with_stacks(shapes).write(tmp_path / "profile")
    for option, status in ("--format=timeline", 1), ("--format=perfetto", 1), ("--budget=a=1s", 4):
        assert "TIMELINE" in gmonreport(shapes.elf, capture, option, status=status).stderr


def test_two_runs_keep_their_own_clocks(shapes, tmp_path):
    fast = Recording(shapes, hz=64_000_000)
    fast.interrupt(0, 64, fast.handler(TIMER))
    fast.span(64, 320_064, fast.named(t.REGION, b"cycle"))
    runs = [inversion(shapes).capture.write(tmp_path / "a"), fast.capture.write(tmp_path / "b")]
    gmonreport(shapes.elf, *runs[::-1], "--sum", cwd=tmp_path)
    done = gmonreport(shapes.elf, tmp_path / "gmon.sum", "--budget=cycle=2ms", status=3)
    assert "2 of 201 passes over 2.00 ms; the longest took 5.00 ms" in done.stderr
    assert WORST in done.stdout and "IRQ 28 took 1.00 us" in done.stdout


def test_names_stay_text(report, tmp_path):
    line = inversion(Shapes(tmp_path, hostile=True), task=b'\x1b[2J"%s\xff', region=b"a\nb")
    for kind in "timeline", "timing", "perfetto", "json":
        text = report(line, "--format", kind).stdout
        assert "\x1b" not in text and "a\nb" not in text and text.encode()
        assert kind.startswith("tim") or json.loads(text)


def test_a_damaged_timeline_is_refused(report, shapes):
    line = Recording(shapes)
    line.add(0, t.ENTER, 5)
    assert "damaged" in report(line, status=1).stderr


def test_chrome_reads_the_trace(report, shapes, tmp_path):
    line = Recording(shapes, hz=3_000_000)
    worker, other, timer = line.task(b"worker"), line.task(b"other"), line.handler(TIMER)
    outer, inner = line.named(t.REGION, b"outer"), line.named(t.REGION, b"inner")
    line.add(0, t.RUNNING, worker)
    line.add(1, t.WAIT, None, t.DELAY)
    line.add(100, t.READY, worker)
    line.add(100, t.BEGIN, outer)
    line.span(100, 130, inner)
    line.add(160, t.WAIT, line.named(t.OBJECT, b"bus"), t.MUTEX)
    line.add(160, t.SWITCH, other)
    line.add(190, t.ENTER, timer)
    line.span(193, 199, inner)
    line.add(220, t.EXIT)
    line.add(310, t.READY, worker)
    line.add(325, t.SWITCH, worker)
    line.span(340, 400, inner)
    line.add(400, t.END, outer)
    line.add(430, t.WAIT, None, t.DELAY)
    report(line, "-o", tmp_path / "app.trace.json")
    threads = read_trace(tmp_path / "app.trace.json")
    assert threads["worker"] == {"outer": (100, 70), "outer/inner": (30, 30)}
    assert threads["IRQ 28"] == {"IRQ 28": (10, 8), "IRQ 28/inner": (2, 2)}
    assert threads["On the core"]["other"] == (45, 45)
    work = threads["worker: work and waits"]
    assert (work["worker"], work["worker/waiting for bus"]) == ((110, 55), (50, 50))
    assert (work["worker/ready"], work["waiting for a delay"]) == ((5, 5), (33, 33))


def test_chrome_loses_no_slice_to_rounding(report, shapes, tmp_path):
    truth = Simulation(shapes, seed=1)
    truth.line.hz = 25_000_000
    report(truth.line, "-o", tmp_path / "app.trace.json")
    lane = read_trace(tmp_path / "app.trace.json")["On the core"]
    on_core = collections.Counter(name for name, _ in truth.ticks[: truth.line.time])
    assert lane == {name: (ticks / 25, ticks / 25) for name, ticks in on_core.items()}
