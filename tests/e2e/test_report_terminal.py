"""The summary and the text reports, in a pipe and on a terminal."""

import contextlib
import os
import pty
import re
import subprocess
import termios
import unicodedata

import pytest

from support import made_up
from support.made_up import HOSTILE_SHOWN, Scene, Shapes
from support.tools import GMONREPORT, gmonreport

pytestmark = pytest.mark.host
TEXT_FORMATS = ["samples", "tasks", "timing", "tree"]
COLOUR = re.compile(r"\x1b\[\d+m")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """The arguments for a profile with every kind of table, and names that are hard to print."""
    folder = tmp_path_factory.mktemp("hostile")
    shapes = Shapes(folder, hostile=True)
    capture = made_up.with_stacks(shapes, task="計測計測計測計測計測".encode())
    return shapes.elf, capture.write(folder / "profile")


@pytest.fixture
def report(tmp_path):
    """A report's lines, with single spaces between words."""

    def lines(capture, format, *options):
        profile = capture.write(tmp_path / "profile")
        text = gmonreport(capture.shapes.elf, profile, "--format", format, *options).stdout
        return [re.sub(r"(?<=\S) +", " ", line).strip() for line in text.splitlines()]

    return lines


def on_terminal(columns, *arguments, status=0, **environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    environment = {"TERM": "xterm"} | environment
    command = [GMONREPORT, *arguments]
    output = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment) as child:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the other end has closed
            while data := os.read(ours, 4096):
                output += data
    os.close(ours)
    assert child.returncode == status
    return output.decode("utf-8").replace("\r\n", "\n")


def columns_of(line):
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in line)


def test_summary(shapes, report):
    capture = made_up.with_calls(shapes)
    capture.stack("parse", 250, masked=True)
    capture.facts.update(handler_ticks=25_000, lost_calls=1234, arc_slots=4, arc_slots_needed=64)
    load, *lines = report(capture, "samples")
    assert re.fullmatch(r"CPU load 82.4% \(.*\) without the profiler, 84.4% with it", load)
    assert lines[:2] == [f"Firmware {shapes.elf}", "Duration 1.25 s"]
    assert re.fullmatch(r"Samples 1,00\d of 1,250 timer events at 1,000 Hz", lines[2])
    assert lines[3].startswith("Overhead 2.00% (25.0 ms)")
    assert re.fullmatch(r"Idle 17\.60% \(220 ms\)", lines[4])
    assert re.fullmatch(r"Masked 20\.\d\d% \(2[45]\d ms\), ending in parse", lines[5])
    assert "Calls at least 3,030" in lines
    assert "Graph times estimated from call counts" in lines
    assert "Losses 1,234 calls not counted, so counts are lower bounds" in lines
    assert any(line.startswith("Note") and "64" in line for line in lines)


def test_a_few_fast_samples_get_a_unit_that_fits_and_a_wide_interval(shapes, report):
    capture = Scene(shapes)
    capture.stack("hash", 27, period=100)
    capture.stack("parse", 3, period=100)
    lines = report(capture, "samples")
    assert "Duration 3.00 ms" in lines
    low, high = re.fullmatch(r"3 3 10.00% (\S+) - (\S+)% 300 us parse", lines[-1]).groups()
    # The exact binomial interval is 2.1 to 26.5.
    assert 1 < float(low) < 3 and 23 < float(high) < 28


def test_tasks_and_their_filter(shapes, report):
    assert report(made_up.with_stacks(shapes), "tasks")[-1] == "5.00% 50.0 ms 50 task logger"
    lines = report(made_up.with_stacks(shapes), "samples", "--task", "logger")
    assert any(line.startswith("Showing the samples of logger, 50.0 ms") for line in lines)
    assert lines[-1].startswith("50 50 100.00%")


def test_timing(shapes, report):
    lines = report(made_up.with_stacks(shapes), "timing")
    first = lines.index("Func Time % Func+Child Time % Hit Count Function")
    assert lines[first + 1 : first + 3] == [
        "4.00 ms 80.00% 4.00 ms 80.00% 8 hash",
        "1.00 ms 20.00% 4.60 ms 92.00% 4 draw",
    ]
    assert lines[-2:] == [
        "100 us 500 us 2.50 ms 500 2,500 hash",
        "900 us 1.15 ms 2.90 ms 1,150 2,900 draw",
    ]


def test_timing_without_timings_says_how_to_get_them(shapes, tmp_path):
    profile = made_up.with_calls(shapes).write(tmp_path / "profile")
    assert "TIMING" in gmonreport(shapes.elf, profile, "--format=timing", status=1).stderr


def test_tree(shapes, tmp_path):
    capture = Scene(shapes)
    capture.stack("main parse hash", 100)
    capture.stack("main draw hash", 600)
    capture.stack("main draw mix", 299)
    capture.stack("main", 1)
    text = gmonreport(shapes.elf, capture.write(tmp_path / "profile"), "--format=tree").stdout
    assert "Measured from stacks." in text
    assert (
        "  Total    Self    Time  Function\n"
        "100.00%   0.10%  1.00 s  main\n"
        " 89.90%          899 ms    draw\n"
        " 60.00%  60.00%  600 ms      hash\n"
        " 29.90%  29.90%  299 ms      mix (inlined)\n"
        " 10.00%          100 ms    parse\n"
        " 10.00%  10.00%  100 ms      hash\n"
    ) in text
    assert (
        "70.00%  700 ms  hash\n"
        "60.00%  600 ms    draw\n"
        "60.00%  600 ms      main\n"
        "10.00%  100 ms    parse\n"
    ) in text


@pytest.mark.parametrize("kind, note", [("calls", "Estimated from"), ("flat", "No callers")])
def test_a_tree_that_was_not_measured_says_so(shapes, report, kind, note):
    assert any(line.startswith(note) for line in report(made_up.KINDS[kind](shapes), "tree"))


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_a_pipe_gets_whole_names_and_no_control_characters(hostile, format):
    text = gmonreport(*hostile, "--format", format).stdout
    assert all(line.isprintable() for line in text.split("\n"))
    assert format == "tasks" or HOSTILE_SHOWN["hash"] in text and HOSTILE_SHOWN["draw"] in text


@pytest.mark.parametrize("columns", [60, 80])
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_output_fits_the_terminal(hostile, format, columns):
    text = on_terminal(columns, *hostile, "--format", format)
    assert COLOUR.search(text)
    lines = COLOUR.sub("", text).split("\n")
    assert all(line.isprintable() for line in lines)
    assert max(map(columns_of, lines)) <= columns


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_refused(hostile, environment):
    text = on_terminal(80, *hostile, "--format=samples", **environment)
    assert "Samples" in text and "\x1b" not in text


def test_a_binary_format_does_not_go_to_a_terminal(hostile):
    assert "name a file with -o" in on_terminal(80, *hostile, "--format=pprof", status=2)
