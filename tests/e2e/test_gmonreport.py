"""gmonreport on gmonpull's files, on bad input, and where GNU gprof's layout falls short."""

import os
import random
import re
import shutil
import struct
import subprocess
from collections import Counter

import pytest
from support import rounds
from support.capture import Capture
from support.debug_servers import openocd, virtual_probe
from support.firmware import DEMO, build_firmware
from support.gmon import Histogram, bsd_file, gnu_file
from support.gprof_text import GNU_GPROF, assert_same_numbers, both, read_flat, read_graph
from support.marks import slow
from support.synthetic import (
    arc,
    compile_program,
    generate_program,
    random_arcs,
    random_histogram,
    read_program,
)
from support.tools import GMONREPORT, gmonpull, gmonreport, run

pytestmark = pytest.mark.host

BOARD = "mps2-an385"


@pytest.fixture(scope="module")
def pulled(tmp_path_factory):
    """The demo as a.out, and two runs of it at different rates."""
    folder = tmp_path_factory.mktemp("pulled")
    shutil.copy(build_firmware(BOARD, DEMO, "CALLS"), folder / "a.out")
    gmonpull("a.out", "--qemu", BOARD, "--rate", "20000", cwd=folder)
    gmonpull("a.out", "--qemu", BOARD, "--rate", "777", "-o", "slow.out", cwd=folder)
    # GNU gprof would give each label in the call hook a row of its own.
    run("arm-none-eabi-objcopy", "-w", "--strip-symbol=bareprof_quick_*", "a.out", cwd=folder)
    return folder


@pytest.fixture
def here(pulled, tmp_path, monkeypatch):
    shutil.copytree(pulled, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def program():
    return generate_program(40)


def calls_of(text):
    """Those that were counted, and not the inferred ones."""
    return {
        (caller, callee): figures[2]
        for caller, entry in read_graph(text).items()
        for callee, figures in entry["callees"].items()
        if figures[2] != "0/0"
    }


def assert_same_functions(elf, *texts):
    """The same numbers, whichever of a function's aliases each tool prints."""
    listed = run("arm-none-eabi-nm", "-n", "--defined-only", elf).stdout.splitlines()
    first = {}
    aliases = {name: first.setdefault(address, name) for address, _, name in map(str.split, listed)}
    assert_same_numbers(
        *(re.sub(r"\w+", lambda word: aliases.get(word[0], word[0]), text) for text in texts)
    )


def assert_gnu_gprof_agrees(elf, gmon):
    ours, theirs = both("-b", elf, gmon)
    assert calls_of(ours) == calls_of(theirs)
    rate = 1 / float(re.search(r"counts as (\S+)", theirs)[1])
    samples = int(re.search(r"^Samples +([\d,]+)", ours, re.M)[1].replace(",", ""))
    duration = float(re.search(r" of ([\d.]+) seconds", theirs)[1])
    assert samples / rate == pytest.approx(duration, abs=0.0051 + 1 / rate)

    # Without its mark the file is any tool's, so no time is set apart and every number must agree.
    data = gmon.read_bytes()
    plain = gmon.with_name("plain.out")
    plain.write_bytes(data[:8] + bytes(12) + data[20:])
    assert_same_functions(elf, gmonreport("-b", elf, plain).stdout, theirs)


@pytest.mark.parametrize("name", ["gmon.out", "slow.out"])
def test_gnu_gprof_reads_what_gmonpull_writes(here, name):
    assert_gnu_gprof_agrees(here / "a.out", here / name)


def test_gnu_gprof_sums_runs_that_sampled_different_code(here):
    gmonpull("a.out", "--qemu", BOARD, "--rate", "20000", "--duration", "20ms", "-o", "short.out")
    ours, theirs = both("-b", "a.out", "gmon.out", "short.out")
    assert calls_of(ours) == calls_of(theirs) != calls_of(gmonreport("-b").stdout)


def test_gnu_gprof_reads_a_64_bit_profile(tmp_path):
    elf = build_firmware("virt-rv64", DEMO, "CALLS")
    gmonpull(elf, "--qemu", "virt-rv64", cwd=tmp_path)
    ours, theirs = both("-b", elf, tmp_path / "gmon.out", gprof="riscv64-unknown-elf-gprof")
    assert calls_of(ours) == calls_of(theirs)
    assert read_flat(theirs)[0]["spin"][2] == 2880


def test_a_profile_taken_by_openocd(here):
    elf = rounds.firmware(enable=None)
    with virtual_probe(BOARD, elf) as probe, openocd(probe) as server:
        probe.command("no-pcsr")
        server.ask(f"halt; profile 1 {here}/openocd.out")
    ours, theirs = both("-b", elf, "openocd.out")
    assert read_flat(ours)[1][-1] == read_flat(theirs)[1][-1] > 0
    assert set(read_flat(ours)[0]) <= {function.name for function in read_program(elf).functions}

    # The range ends one byte after the last sample, or two if all are at one address.
    high = struct.unpack_from("<I", (here / "openocd.out").read_bytes(), 25)[0]
    code = gmonreport("--format", "disassembly", elf, "openocd.out").stdout
    assert re.search(rf"s +{(high - 1) & ~1:x}  ", code)


def test_openocds_samples_stay_on_a_functions_first_instruction(program, tmp_path):
    entries = [function.address for function in program.functions]
    low, span = entries[1] - 4, entries[-1] + 1 - (entries[1] - 4)
    histogram = Histogram(low, low + span, [0] * (span // 2))
    for events, address in enumerate(entries[1:], 1):
        histogram.bins[(address - low) * len(histogram.bins) // span] = events
    (tmp_path / "gmon.out").write_bytes(gnu_file([histogram]))
    rows, _ = read_flat(gmonreport("-b", program.elf, cwd=tmp_path).stdout)
    assert {name: row[1] for name, row in rows.items()} == {f"fn{i}": i / 100 for i in range(1, 40)}


def test_the_summary_comes_first_and_the_graph_says_what_its_times_are(here):
    text = gmonreport("-b").stdout
    assert text.index("Overhead") < text.index("Flat profile:")
    assert text.index("Call graph") < text.index("Times are propagated") < text.index("index %")
    assert sum(row[0] for row in read_flat(text)[0].values()) == pytest.approx(100, abs=0.05)
    assert gmonreport("-b", "--no-summary").stdout == text[text.index("Flat profile:") :]


def test_measured_times_are_called_so(tmp_path):
    elf = build_firmware(BOARD, DEMO, "STACKS")
    gmonpull(elf, "--qemu", BOARD, cwd=tmp_path)
    text = gmonreport("-b", elf, cwd=tmp_path).stdout
    assert "Times are measured" in text
    graph = read_graph(text)
    assert graph["hot_caller"]["percent"] / graph["warm_caller"]["percent"] == pytest.approx(5, 0.2)


def test_lost_calls_make_every_count_a_lower_bound(tmp_path):
    elf = build_firmware(BOARD, DEMO, "CALLS ARC_SLOTS 8")
    gmonpull(elf, "--qemu", BOARD, "--no-drain", cwd=tmp_path)
    for options, marks in [("-bp", 2), ("-bq", 1), ("-C", 1), ("-A", 1), ("--format=prof", 2)]:
        assert gmonreport(elf, options, "--no-summary", cwd=tmp_path).stdout.count(">=") == marks


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (os.unlink, "no such file"),
        (lambda path: shutil.copy("slow.out.capture", path), "stale"),
        (lambda path: os.truncate(path, 200), "gmon.out.capture: "),
    ],
)
def test_a_capture_that_does_not_belong_is_named_and_passed_over(here, spoil, cause):
    whole = gmonreport("-b")
    assert whole.stderr == ""
    spoil("gmon.out.capture")
    done = gmonreport("-b")
    assert cause in done.stderr and "using gmon.out alone" in done.stderr
    assert calls_of(done.stdout) == calls_of(whole.stdout)
    assert "Losses" in whole.stdout and "Losses" not in done.stdout
    shares = [
        {name: float(row[0]) for name, row in read_flat(text.stdout)[0].items()}
        for text in (done, whole)
    ]
    assert shares[0] == pytest.approx(shares[1], abs=0.02)


def test_a_report_does_not_replace_the_capture_that_it_reads(here):
    before = (here / "gmon.out.capture").read_bytes()
    assert "its own input" in gmonreport("-o", "gmon.out.capture", status=2).stderr
    assert (here / "gmon.out.capture").read_bytes() == before


def test_a_capture_may_be_named_by_itself(here):
    assert gmonreport("a.out", "gmon.out.capture").stdout == gmonreport().stdout


@pytest.mark.parametrize("captures", [True, False])
def test_runs_at_different_rates_sum(here, captures):
    if not captures:
        os.unlink("slow.out.capture")
    parts = [read_flat(gmonreport("a.out", name).stdout)[0] for name in ("gmon.out", "slow.out")]
    gmonreport("-s", "a.out", "gmon.out", "slow.out")
    assert os.path.exists("gmon.sum.capture") == captures
    for names in (["gmon.out", "slow.out"], ["gmon.sum"]):
        spin = read_flat(gmonreport("a.out", *names).stdout)[0]["spin"]
        assert spin[2] == 2 * 2880
        assert float(spin[1]) == pytest.approx(sum(part["spin"][1] for part in parts), abs=0.015)
    assert read_flat(run(GNU_GPROF, "a.out", "gmon.sum").stdout)[0]["spin"][2] == 2 * 2880


def test_diff_may_come_before_or_after_the_current_files(here):
    after = gmonreport("a.out", "gmon.out", "--diff", "a.out", "slow.out").stdout
    assert after == gmonreport("--diff", "a.out", "slow.out", "a.out", "gmon.out").stdout
    assert after != gmonreport("a.out", "slow.out", "--diff", "a.out", "gmon.out").stdout


def refusal(*arguments, **options):
    done = gmonreport(*arguments, status=1, **options)
    assert done.stdout == "" and done.stderr.count("\n") == 1
    return done.stderr


@pytest.mark.parametrize("name", ["gmon.out", "gmon.out.capture"])
def test_yesterdays_elf_is_refused(here, name):
    data = (here / "a.out").read_bytes()
    constant = struct.pack("<f", 0.999)
    assert constant in data
    (here / "old.elf").write_bytes(data.replace(constant, struct.pack("<f", 0.998)))
    message = refusal("old.elf", name)
    assert name in message and "old.elf" in message


def test_another_tools_file_is_refused_if_it_misses_the_code(program, tmp_path):
    elsewhere = Histogram(0x400000, 0x400004, [1, 2])
    files = {
        "are in no code": gnu_file([elsewhere]),
        "calls go to no code": gnu_file([], [(0x400010, 0x400020, 1)]),
        "64-bit program": gnu_file([Histogram(program.low, program.low + 4, [1, 2])], bits=64),
    }
    for cause, data in files.items():
        (tmp_path / "gmon.out").write_bytes(data)
        assert cause in refusal(program.elf, cwd=tmp_path)


def test_files_of_the_wrong_kind(here):
    run("arm-none-eabi-strip", "a.out", "-o", "stripped.elf")
    (here / "empty").touch()
    (here / "log").write_text("booting\n" * 9)
    assert "nothing.elf: no such file" in refusal("nothing.elf").lower()
    assert "nothing.out: no such file" in refusal("a.out", "nothing.out")
    assert "strip" in refusal("stripped.elf")
    assert "ELF" in refusal("gmon.out")
    assert "a.out: not a profile" in refusal("a.out", "a.out")
    assert "log: not a profile" in refusal("a.out", "log")
    assert "empty: the file is empty" in refusal("a.out", "empty")
    assert "not in GNU's format" in refusal("-Omagic", "a.out", "log")
    assert "no line names a function" in refusal("-S", "log")


@pytest.mark.parametrize("make", [gnu_file, lambda histograms, arcs: bsd_file(*histograms, arcs)])
def test_a_file_cut_short_or_converted_to_crlf(program, tmp_path, make):
    rng = random.Random(1)
    data = make([random_histogram(program, rng)], random_arcs(program.functions, rng))
    gmon = tmp_path / "gmon.out"
    for size in (2, 19, 30, 1000, len(data) - 1):
        gmon.write_bytes(data[:size])
        assert re.search(r"gmon.out: .*cut short.*offset \d+", refusal(program.elf, gmon))
    gmon.write_bytes(data.replace(b"\n", b"\r\n"))
    assert re.search(r"CR LF.*binary mode.*offset \d+", refusal(program.elf, gmon))


@pytest.mark.parametrize(
    "offset, patch, cause",
    [
        (4, b"\x09", "version at offset 4 is 9"),
        (20, b"\x07", "offset 20: no record has the tag 0x07"),
        (25, bytes(4), "offset 20: a histogram ends before it starts"),
        (29, b"\xff" * 4, "inside the histogram at offset 20"),
        (33, bytes(4), "offset 20: a histogram's sampling rate"),
        (57, b"\x02\xff\xff\xff\xff", "inside the basic-block record at offset 57"),
    ],
)
def test_damage_is_placed(program, tmp_path, offset, patch, cause):
    data = gnu_file([Histogram(program.low, program.low + 4, [1, 2])])
    (tmp_path / "gmon.out").write_bytes(data[:offset] + patch + data[offset + len(patch) :])
    assert cause in refusal(program.elf, cwd=tmp_path)


@pytest.mark.parametrize("events, calls", [(2**64 - 1, 1), (2**52 + 2, 1), (1, 2**63)])
def test_counts_that_no_run_could_reach_are_refused(program, tmp_path, events, calls):
    capture = Capture()
    for function in program.functions[:2]:
        capture.sample(function.address, events)
        capture.arc(program.low + 2, function.address, calls)
    assert "more than any run" in refusal(program.elf, capture.write(tmp_path / "capture"))


def test_input_past_the_limits_is_refused_at_once(here):
    with open("huge", "wb") as huge:
        huge.truncate(2**30 + 1)
    for arguments in (["a.out", "huge"], ["-Shuge"], ["@huge"]):
        command = ["/usr/bin/time", "-f", "%M", GMONREPORT, *arguments]
        done = run(*command, status=None, timeout=10)
        assert done.returncode in (1, 2) and "huge: " in done.stderr
        assert int(done.stderr.split()[-1]) < 100_000


def test_a_failed_report_leaves_the_earlier_one(here):
    gmonreport("-o", "report.txt")
    earlier = (here / "report.txt").read_text()
    assert earlier == gmonreport().stdout
    files = sorted(os.listdir())
    refusal("a.out", "nothing.out", "-o", "report.txt")
    refusal("-p", "-R", "nothing.map", "-o", "report.txt")
    full = run("sh", "-c", 'ulimit -f 1; exec "$0" -o report.txt', GMONREPORT, status=1)
    assert "report.txt: " in full.stderr
    assert (here / "report.txt").read_text() == earlier
    assert sorted(os.listdir()) == files


@pytest.mark.parametrize("option", ["-b", "--help"])
def test_a_full_disk_and_a_closed_pipe_are_errors(here, option):
    reader, closed = os.pipe()
    os.close(reader)
    for target in (os.open("/dev/full", os.O_WRONLY), closed):
        done = subprocess.run([GMONREPORT, option], stdout=target, stderr=subprocess.PIPE)
        os.close(target)
        assert done.returncode == 1
        assert done.stderr == b"" if target == closed else b"standard output: " in done.stderr


def test_thirty_samples_at_10_khz_have_digits_and_an_uncertainty(program, tmp_path):
    first, second = program.functions[:2]
    bins = [20] + [0] * (first.size // 2 - 1) + [10]
    histogram = Histogram(first.address, second.address + 2, bins, rate=10000)
    (tmp_path / "gmon.out").write_bytes(gnu_file([histogram], [arc(first, second, 4)]))
    text = gmonreport("-b", program.elf, cwd=tmp_path).stdout
    assert float(read_flat(text)[0]["fn0"][1]) == 0.002
    assert list(map(float, read_graph(text)["fn0"]["figures"][:2])) == [0.002, 0.001]
    # Wilson's interval for 20 of 30, corrected for continuity, reaches down to 47.1%.
    assert "of 3.00 ms in 30 samples, and good to 19.5 points" in text


@pytest.mark.parametrize("options", [(), ("-T",)])
def test_long_counts_keep_their_columns_apart(program, tmp_path, options):
    a, b = program.functions[:2]
    arcs = [arc(a, b, 4_000_000_000)] * 3 + [arc(b, b, 3_000_000_000)]
    histogram = Histogram(b.address, b.address + 2, [50000], rate=1)
    (tmp_path / "gmon.out").write_bytes(gnu_file([histogram] * 200, arcs))
    text = gmonreport("-b", *options, program.elf, cwd=tmp_path).stdout
    assert read_flat(text)[0]["fn1"][:3] == (100, 10**7, 12 * 10**9)
    assert read_graph(text)["fn1"]["figures"] == (10**7, 0, "12000000000+3000000000")
    assert calls_of(text)["fn0", "fn1"] == "12000000000/12000000000"


def test_long_numbers_of_our_own_profiles_stand_under_their_headings(program, tmp_path):
    """One call of three seconds, beside calls of a nanosecond, and a function with no calls."""
    a, b, c = program.functions[:3]
    capture = Capture()
    for function, events in (a, 10), (b, 3000), (c, 1000):
        capture.sample(function.address, events)
    capture.arc(a.address + 2, b.address)
    capture.arc(a.address + 2, c.address, 10**9)
    text = gmonreport("-b", "-p", program.elf, capture.write(tmp_path / "gmon.out")).stdout
    heading, *rows = text[text.index(" time   seconds") :].splitlines()
    ends = [[word.end() for word in re.finditer(r"\S+", line)] for line in (heading, *rows)]
    assert "3000000000.00" in rows[0] and ends[1][3:6] == ends[2][3:6] == ends[0][3:6]
    assert {row.index("fn") for row in rows} == {heading.index("name")}


@pytest.mark.parametrize("ring", [slow(False), True])
def test_a_call_chain_100000_deep_needs_no_stack(tmp_path, ring):
    depth, base = 100_000, 0x8000000
    code = ".text\n.globl f0\n.altmacro\n.macro one n\n.type f\\n,STT_FUNC\nf\\n: .space 8\n"
    code += f".size f\\n,8\n.endm\nn=0\n.rept {depth}\none %n\nn=n+1\n.endr\n"
    elf = compile_program({"deep.s": code}, ("-g0", f"-Wl,-Ttext={base:#x},-ef0")).elf
    arcs = [(base + 8 * i + 4, base + 8 * ((i + 1) % depth), 1) for i in range(depth - 1 + ring)]
    last = base + 8 * (depth - 1)
    (tmp_path / "gmon.out").write_bytes(gnu_file([Histogram(last, last + 2, [100])], arcs))
    command = 'ulimit -s 512; exec "$0" -b -qf0 "$1"'
    text = run("sh", "-c", command, GMONREPORT, elf, cwd=tmp_path).stdout
    assert text.count("-" * 47) == depth + ring
    assert ("0+100000  <cycle 1 as a whole>" if ring else "\n[100000] 100.0 ") in text


INLINED = """\
volatile int sink;
static inline __attribute__((always_inline)) void step(int x)
{
    sink = x * 7;
}
void first(int x)
{
    step(x);
    sink = 1;
}
void second(int x) { step(x + 1); /* \x1b[31m */ }
"""


@pytest.fixture
def inlined(tmp_path, monkeypatch):
    """Samples on every instruction, and for each what binutils says: (address, events, chain)."""
    program = compile_program({"app.c": INLINED}, ("-mcpu=cortex-m3", "-mthumb", "-O1", "-efirst"))
    listing = run("arm-none-eabi-objdump", "-d", program.elf).stdout
    addresses = [int(found, 16) for found in re.findall(r"^ +(\w+):\t.*\t[a-z]", listing, re.M)]
    histogram = Histogram(program.low, program.high, [0] * ((program.high - program.low) // 2))
    places = []
    for events, address in enumerate(addresses, 1):
        histogram.bins[(address - program.low) // 2] = events
        chain = run("arm-none-eabi-addr2line", "-fise", program.elf, hex(address)).stdout.split()
        places.append((address, events, chain))
    shutil.copy(program.elf, tmp_path / "a.out")
    (tmp_path / "gmon.out").write_bytes(gnu_file([histogram]))
    monkeypatch.chdir(tmp_path)
    return places


def summed(places, key):
    totals = Counter()
    for _, events, chain in places:
        totals[key(chain)] += events
    return totals


def test_time_by_line_inlined_function_and_file(inlined):
    def table(name):
        rows = re.findall(r"s +(\d+)  (\S.*)", gmonreport("--format", name).stdout)
        return {label: int(events) for events, label in rows}

    assert table("lines") == summed(inlined, lambda chain: f"{chain[1]}  {chain[-2]}")
    by_function = {label.split()[0]: events for label, events in table("inlines").items()}
    assert by_function == summed(inlined, lambda chain: chain[0]) and "step" in by_function
    assert list(table("files").values()) == [sum(events for _, events, _ in inlined)]


def test_time_beside_source_and_instructions(inlined):
    source = gmonreport("--format", "source").stdout
    lines = re.findall(r"([\d.]+) ms +(\d+) \| (.*)", source)
    assert {f"app.c:{line}": float(time) / 10 for time, line, _ in lines} == summed(
        inlined, lambda chain: chain[1]
    )
    assert lines[0][2] == "    sink = x * 7;"
    assert "\x1b" not in source and "\\x1b[31m" in source
    assert gmonreport("-A").stdout == source

    code = gmonreport("--format", "disassembly").stdout
    found = re.findall(r"([\d.]+) ms +([0-9a-f]+)  \w", code)
    assert {int(address, 16): float(time) / 10 for time, address in found} == {
        address: events for address, events, _ in inlined
    }
    assert "; app.c:4  sink = x * 7;" in code and "bx lr" in code
    assert "*** first" not in gmonreport("--format", "disassembly", "-Asecond").stdout


def test_functions_need_no_debug_data(inlined):
    expected = gmonreport("-b").stdout
    run("arm-none-eabi-strip", "--strip-debug", "a.out")
    assert gmonreport("-b").stdout == gmonreport("-b", "-l").stdout == expected
    assert "bx lr" in gmonreport("--format", "disassembly").stdout
    assert "build with -g" in refusal("--format", "lines")
    assert "CALLS or STACKS" in refusal("-q")
