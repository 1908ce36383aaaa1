"""The formats of other programs, read by those programs."""

import csv
import io
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from support import made_up
from support.capture import STACKS
from support.made_up import HOSTILE_SHOWN, KINDS, SELF_MS, Scene, Shapes
from support.report import load
from support.synthetic import generate_program, write_profile
from support.tools import gmonreport, run

pytestmark = pytest.mark.host
every_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    return Shapes(tmp_path_factory.mktemp("hostile"), hostile=True)


@pytest.fixture
def export(tmp_path):
    """Writes a report, in the format that the name's ending asks for."""

    def write(capture, name, *options):
        profile = capture.write(tmp_path / "profile")
        gmonreport(capture.shapes.elf, profile, "-o", tmp_path / name, *options)
        return tmp_path / name

    return write


def pprof(path, *options):
    done = run(
        "go", "tool", "pprof", "-unit=ms", "-nodefraction=0", *options, path, cwd=path.parent
    )
    assert done.stderr == ""
    return done.stdout


def pprof_top(path, *options):
    """{name: (own ms, total ms)}"""
    rows = re.findall(
        r"(?m)^ *([\d.]+)\S* +\S+% +\S+% +([\d.]+)\S* +\S+%  (.*)$", pprof(path, "-top", *options)
    )
    return {name: (float(own), float(total)) for own, total, name in rows}


def callgrind_costs(path, *options):
    """{function: ms}, and the total under None."""
    done = run("callgrind_annotate", "--threshold=100", "--auto=no", *options, path)
    assert done.stderr == ""
    rows = re.findall(
        r"(?m)^ *([\d,]+) \([ \d.]+%\) +(?:PROGRAM TOTALS|.*?(?:\.c|\?\?\?):(.*))$", done.stdout
    )
    return {name or None: int(cost.replace(",", "")) / 1e6 for cost, name in rows}


def dot_texts(path):
    """The lines of text in each node and edge, as Graphviz draws them."""
    done = run("dot", "-Tsvg", path)
    assert done.stderr == ""
    groups = ElementTree.fromstring(done.stdout).iterfind(".//{*}g[@class]")
    return [[text.text.strip() for text in group.iterfind("{*}text")] for group in groups]


def folded_stacks(path):
    rows = (line.rsplit(" ", 1) for line in path.read_text("utf-8").splitlines())
    return {tuple(stack.split(";")): int(count) for stack, count in rows}


def csv_rows(path):
    text = path.read_bytes().decode("utf-8")
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text, newline=""), strict=True)}


def own_times(times):
    return {name: own for name, (own, _) in times.items() if own > 0}


@every_kind
def test_the_text_report_has_the_times_that_the_others_are_held_to(shapes, export, kind):
    text = export(KINDS[kind](shapes), "report.txt", "--format=samples").read_text()
    rows = re.findall(r"(?m)^ +\d+ +\d+ .*% +([\d.]+) ms  (\S+)$", text)
    assert {name: float(time) for time, name in rows} == SELF_MS


@every_kind
def test_pprof_totals(shapes, export, kind):
    path = export(KINDS[kind](shapes), "report.pb.gz")
    assert own_times(pprof_top(path, "-noinlines")) == SELF_MS
    assert (
        own_times(pprof_top(path, "-noinlines", "-sample_index=samples", "-unit=count")) == SELF_MS
    )
    assert ("estimated" in pprof(path, "-comments")) == (kind == "calls")


def test_pprof_has_callers_inlines_tasks_and_lines(shapes, export):
    path = export(made_up.with_stacks(shapes), "report.pprof")
    times = pprof_top(path)
    assert times["parse"] == (100, 140)
    assert times["draw"] == (100, 610)
    assert times["mix (inline)"] == (150, 150)
    assert own_times(pprof_top(path, "-tagfocus=task=logger")) == {"tick": 50}
    listing = pprof(path, "-list=^draw$")
    assert re.search(r" \. +360ms +\d+: +hash\(\);", listing)
    assert re.search(r" \. +150ms +\d+: +mix\(\);", listing)


@every_kind
def test_callgrind_totals(shapes, export, kind):
    assert callgrind_costs(export(KINDS[kind](shapes), "callgrind.out")) == SELF_MS | {None: 1000}


@pytest.mark.parametrize("kind, parse, draw", [("stacks", 140, 610), ("calls", 233.33, 516.67)])
def test_callgrind_inclusive_times(shapes, export, kind, parse, draw):
    costs = callgrind_costs(export(KINDS[kind](shapes), "a.callgrind"), "--inclusive=yes")
    assert (costs["parse"], costs["draw"]) == pytest.approx((parse, draw), abs=0.01)


def test_callgrind_annotates_lines_and_calls(shapes, export):
    text = run("callgrind_annotate", export(made_up.with_calls(shapes), "a.callgrind")).stdout
    assert re.search(r"150,000,000 .*/\* inlined \*/", text)
    assert re.search(r"hash\(\);\n.*:hash \(2,000x\)", text)


@every_kind
def test_dot_totals(shapes, export, kind):
    texts = dot_texts(export(KINDS[kind](shapes), "graph.dot"))
    nodes = [lines for lines in texts if len(lines) > 1 and lines[1].startswith("self")]
    shares = {lines[0]: float(re.match(r"self ([\d.]+)%", lines[1])[1]) for lines in nodes}
    assert {name: 10 * share for name, share in shares.items() if share > 0} == SELF_MS
    assert "1.00 s in all" in texts[0][0]
    assert (["26.67%", "2,000x"] in texts) == (kind == "calls")
    assert (["36.00%"] in texts) == (kind == "stacks")


def test_folded_stacks(shapes, export):
    stacks = folded_stacks(export(made_up.with_stacks(shapes), "a.folded"))
    assert {stack[1:]: count for stack, count in stacks.items()} == {
        ("main", "draw", "hash"): 360,
        ("main", "draw", "mix"): 150,
        ("main", "draw"): 100,
        ("main", "parse", "hash"): 40,
        ("main", "parse"): 100,
        ("main", "doze", "<idle>"): 200,
        ("tick",): 50,
    }
    assert ("logger", "tick") in stacks


def test_folded_counts_follow_time_when_the_rate_changed(shapes, export):
    capture = Scene(shapes)
    capture.stack("hash", 100, period=9000)
    capture.stack("parse", 900, period=1000)
    assert folded_stacks(export(capture, "a.folded")) == {("hash",): 500, ("parse",): 500}


def test_a_very_deep_stack_keeps_both_ends_and_its_time(shapes, export):
    capture = Scene(shapes, STACKS)
    recursion = [shapes.returns["parse", "hash"], shapes.returns["draw", "hash"]] * 10_000
    capture.sample(shapes.starts["hash"], 7, [shapes.returns["main", "draw"], *recursion])
    [(stack, count)] = folded_stacks(export(capture, "a.folded")).items()
    assert (stack[0], stack[-2:], len(stack), count) == ("main", ("<deeper>", "hash"), 256, 7)
    assert own_times(pprof_top(export(capture, "a.pprof"))) == {"hash": 7}
    assert export(capture, "a.txt", "--format=tree").stat().st_size < 300_000


def test_csv(shapes, export):
    rows = csv_rows(export(made_up.with_calls(shapes), "A.CSV"))
    assert {name: 1000 * float(rows[name]["self_seconds"]) for name in SELF_MS} == SELF_MS
    assert (rows["hash"]["calls"], rows["hash"]["file"]) == ("3000", str(shapes.source))
    assert int(rows["hash"]["address"], 16) == shapes.starts["hash"]
    assert float(rows["parse"]["total_seconds"]) == pytest.approx(0.1 + 0.4 / 3)
    assert (rows["<idle>"]["kind"], rows["<idle>"]["file"]) == ("idle", "")


def test_every_format_honours_a_filter(shapes, export):
    def only_logger(name):
        return export(made_up.with_stacks(shapes), name, "--task", "logger")

    assert own_times(pprof_top(only_logger("a.pprof"))) == {"tick": 50}
    assert callgrind_costs(only_logger("a.callgrind")) == {"tick": 50, None: 50}
    assert [(s[-1], n) for s, n in folded_stacks(only_logger("a.folded")).items()] == [("tick", 50)]
    assert float(csv_rows(only_logger("a.csv"))["tick"]["share"]) == 1
    assert ["tick", "self 100.00%, total 100.00%"] in dot_texts(only_logger("a.dot"))
    assert json.loads(only_logger("a.json").read_text())["summary"]["firmware_seconds"] == 0.05


def test_rounding_loses_nothing_on_a_large_graph_with_cycles(tmp_path):
    program = generate_program(200)
    profile = write_profile(program, tmp_path / "gmon.out", recursion=0.02)
    report = load(program.elf, profile)
    expected = {name: round(f.events) for name, f in report.functions.items() if f.events > 0}
    for name in ("a.folded", "a.pprof", "a.callgrind", "a.dot"):
        gmonreport(program.elf, profile, "-o", tmp_path / name)

    leaves = Counter()
    for stack, count in folded_stacks(tmp_path / "a.folded").items():
        leaves[stack[-1]] += count
    assert leaves == expected
    assert own_times(pprof_top(tmp_path / "a.pprof")) == expected
    assert callgrind_costs(tmp_path / "a.callgrind") == expected | {None: sum(expected.values())}
    assert "Showing 80 of 200 functions" in (tmp_path / "a.dot").read_text()


def test_hostile_names_stay_text(hostile, export):
    capture = made_up.with_stacks(hostile, task=b'a;b "c"\n\xff')
    shown = {HOSTILE_SHOWN.get(name, name): time for name, time in SELF_MS.items()}
    script, formula, binary = (HOSTILE_SHOWN[name] for name in ("hash", "parse", "draw"))
    without_semicolons = formula.replace(";", r"\x3b")

    assert own_times(pprof_top(export(capture, "a.pprof"), "-noinlines")) == shown
    assert callgrind_costs(export(capture, "a.callgrind")) == shown | {None: 1000}
    assert {script, formula, binary} <= {
        lines[0] for lines in dot_texts(export(capture, "a.dot")) if lines
    }

    document = json.loads(export(capture, "a.json").read_bytes().decode("utf-8"))
    assert {script, formula, binary} <= {function["name"] for function in document["functions"]}
    assert document["summary"]["firmware"] == str(hostile.elf)

    stacks = folded_stacks(export(capture, "a.folded"))
    assert {stack[1:]: n for stack, n in stacks.items()}["main", without_semicolons, script] == 40
    assert (r'a\x3bb "c"\x0a\xff', "tick") in stacks

    rows = csv_rows(export(capture, "a.csv"))
    assert {script, "'" + without_semicolons, binary} <= set(rows)
    assert all(len(row) == 15 and None not in row for row in rows.values())


@pytest.mark.parametrize(
    "format", "samples tasks tree html folded pprof callgrind dot csv json".split()
)
def test_a_profile_of_nothing(shapes, export, format):
    text = export(Scene(shapes), "out", "--format", format).read_bytes()
    assert not re.search(rb"\b(nan|inf)\b", text)
