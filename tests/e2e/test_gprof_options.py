"""Each of GNU gprof's options, against GNU gprof wherever it works there."""

import os
import random
import re
import shutil

import pytest
from support.gmon import gnu_file
from support.gprof_text import GNU_GPROF, assert_same_numbers, both, read_flat, read_graph
from support.synthetic import arc, compile_program, random_histogram, read_program
from support.tools import gmonreport, run

pytestmark = pytest.mark.host

BODY = "    sink = sink * 3 + x;\n    sink = sink * 5 + x;\n"
SOURCES = {
    "main.c": "volatile int sink;\n"
    + "".join(
        f"int {name}(int x)\n{{\n{BODY}    return {result};\n}}\n"
        for name, result in [
            ("main", "parse(x) + emit(x)"),
            ("parse", "term(x) + hash(x)"),
            ("term", "factor(x)"),
            ("factor", "term(x) + factor(x) + hash(x)"),
            ("unused", "x"),
        ]
    ),
    "util.c": "extern volatile int sink;\n"
    + "".join(
        f"{kind} {name}(int x)\n{{\n{BODY}    return {result};\n}}\n"
        for kind, name, result in [
            ("int", "hash", "x"),
            ("static int", "pad", "x"),
            ("int", "emit", "pad(x) + hash(x) + unused(x)"),
        ]
    ),
    "shape.cpp": "namespace geometry {\nint area(int x)\n{\n    return x * x * x;\n}\n}\n",
    # GNU gprof loses the last line of the program, so that one gets no samples.
    "tail.c": "void tail(void) {}\n",
}
AREA = "_ZN8geometry4areaEi"
CALLS = [
    ("main", "parse", 3),
    ("main", "emit", 5),
    ("parse", "term", 7),
    ("parse", "hash", 11),
    ("term", "factor", 19),
    ("factor", "term", 2),
    ("factor", "factor", 6),
    ("factor", "hash", 23),
    ("emit", "pad", 31),
    ("emit", "hash", 37),
    ("emit", AREA, 41),
]
FLAGS = ("-mcpu=cortex-m3", "-mthumb", "-fno-exceptions", "-Wl,-Ttext=0x8000000,-emain")


@pytest.fixture(scope="module")
def program():
    return compile_program(SOURCES, FLAGS)


@pytest.fixture
def here(program, tmp_path, monkeypatch):
    """A working folder with a.out, gmon.out and blocks.out."""
    histogram = random_histogram(program, random.Random(2), rate=100)
    for idle in (program["unused"], program["tail"]):
        first = (idle.address - program.low) // 2
        histogram.bins[first : first + idle.size // 2] = [0] * (idle.size // 2)
    arcs = [arc(program[caller], program[callee], count) for caller, callee, count in CALLS]
    blocks = [(program["parse"].address + 8, 13), (program["hash"].address + 30, 4)]
    shutil.copy(program.elf, tmp_path / "a.out")
    (tmp_path / "gmon.out").write_bytes(gnu_file([histogram], arcs))
    (tmp_path / "blocks.out").write_bytes(gnu_file([histogram], arcs, blocks))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "-b",
        "--brief a.out gmon.out gmon.out",
        "-bp",
        "-b --flat-profile",
        "-b -pparse -pemit",
        "-b --flat-profile=util.c",
        "-b -pmain.c:term",
        "-b -p:hash",
        "-b -putil.c:",
        "-b -pmain.c:9",
        "-b -P",
        "-b -Phash",
        "-b --no-flat-profile=main.c",
        "-bq",
        "-bB",
        "-b -qparse",
        "-b --graph=emit -Qpad",
        "-b -Q",
        "-b --no-graph=emit",
        "-b -P -Q",
        "-b -eemit",
        "-b -Eemit",
        "-b -fparse",
        "-b -Fparse",
        "-b -nparse",
        "-b --time=emit --time=term",
        "-b -N hash",
        "-b --no-time=util.c",
        "-b -k parse/hash",
        "-b -kmain.c/util.c -k factor/term",
        "-b -a",
        "-b --no-static",
        "-b -D",
        "-b --ignore-non-functions",
        "-b -w 120",
        "-b --width=30",
        "-bp --demangle",
        "-bp --demangle=gnu-v3",
        f"-b -p{AREA}",
        "-b -O magic",
        "-b --file-format=auto",
        "-bp --inline-file-names",
        "-bp --inline-file-names -L",
        "-bp -l",
        "-bp --line --print-path",
        "-b -l -pmain.c:10",
        "-b -J",
        "-b -Z",
        "-C",
        "--exec-counts=parse",
        "-Zparse",
        "--no-exec-counts=util.c",
        "-C -l a.out blocks.out",
        "-bp -C",
        "-i",
        "--file-info -l a.out gmon.out blocks.out",
        "--bri --flat",
        "-b -- a.out gmon.out",
    ],
)
def test_the_text_is_gnu_gprofs(here, line):
    ours, theirs = both("--no-demangle", *line.split())
    assert ours == theirs.replace("Ts/call", "ms/call")


def without_run_totals(text):
    """GNU gprof counts a line marked ##### as executed."""
    return re.sub(r".*(Lines executed|Percent of the file executed)\n", "", text)


def by_file(text):
    return sorted(part.strip("\n\f") for part in without_run_totals(text).split("*** File "))


@pytest.mark.parametrize(
    "line",
    [
        "-A",
        "--annotated-source=parse",
        "-Jparse",
        "--no-annotated-source=util.c",
        "-A -t 2",
        "-A --table-length=0",
        "-A -x",
        "-A -m 10",
        "-A -l --all-lines",
    ],
)
def test_annotated_source_is_gnu_gprofs(here, line):
    ours, theirs = both(*line.split())
    assert " -> " in ours
    assert by_file(ours) == by_file(theirs)


@pytest.mark.parametrize("options", [(), ("-x",)])
def test_basic_block_counts_stand_beside_the_source(here, options):
    texts = both("-A", "-l", *options, "a.out", "blocks.out")
    ours, theirs = (sorted(re.findall(".* -> .*", text)) for text in texts)
    assert ours == theirs
    assert any(" 13 -> " in line for line in ours)


@pytest.mark.parametrize("option", ["-m19", "--min-count=19"])
def test_a_least_count(here, option):
    """GNU gprof's -C ignores it, against its manual."""
    counts = re.findall(r"(\d+) executions", gmonreport("-C", option).stdout)
    assert sorted(map(int, counts)) == [19, 31, 41, 71]


def test_only_lines_that_ran_count_as_executed(here):
    text = gmonreport("-Amain.c").stdout
    assert text.count("#####") == 2
    assert re.search(r" 5 +Executable lines.*\n +3 +Lines executed\n +60.00 ", text)


@pytest.mark.parametrize("option", ["-y", "--separate-files"])
def test_separate_files(here, option):
    run(GNU_GPROF, "-A", option)
    theirs = {path.name: path.read_text() for path in here.glob("*-ann")}
    for name in theirs:
        (here / name).unlink()
    assert gmonreport("-A", option).stdout == ""
    assert len(theirs) == 3
    for name, text in theirs.items():
        assert without_run_totals((here / name).read_text()) == without_run_totals(text)


def test_separate_files_of_one_name_stay_apart(here):
    for name in "ab":
        (here / name).mkdir()
        (here / name / "x.c").write_text(f"int {name}(int x) {{ return x * x; }}\n")
    run("arm-none-eabi-gcc", "-g", "-nostdlib", "-Wl,-ea", "a/x.c", "b/x.c")
    a, b = read_program("a.out").functions
    (here / "gmon.out").write_bytes(gnu_file([], [arc(a, b, 2), arc(b, a, 3)]))
    gmonreport("-A", "-y")
    assert "3 -> int a(" in (here / "x.c-ann").read_text()
    assert "2 -> int b(" in (here / "x.c-2-ann").read_text()


@pytest.mark.parametrize("line", ["-b -T", "-bp --traditional", "-b -T -qemit"])
def test_the_traditional_layout(here, line):
    ours, theirs = (text.split("Index by")[0] for text in both("--no-demangle", *line.split()))
    assert ours == theirs.replace("descendants", "descendents")


@pytest.mark.parametrize("options", [(), ("-T",), ("-p",), ("-q",)])
def test_explanations_do_not_disturb_the_tables(here, options):
    ours, theirs = both("--no-demangle", *options)
    assert len(ours) > len(gmonreport("-b", *options).stdout) + 500
    assert_same_numbers(ours, theirs)


@pytest.mark.parametrize("option", ["-z", "--display-unused-functions"])
def test_unused_functions(here, option):
    ours, theirs = both("-b", option)
    for read in (lambda text: read_flat(text)[0], read_graph):
        # GNU gprof takes a label that the linker defines for a function.
        assert read(ours) == {name: row for name, row in read(theirs).items() if name[0] != "_"}
        assert "unused" in read(ours)


@pytest.mark.parametrize("option", ["-c", "--static-call-graph"])
def test_the_static_call_graph_adds_calls_that_never_ran(here, option):
    """GNU gprof has no -c for ARM."""
    assert "unused" not in read_graph(gmonreport("-b").stdout)["emit"]["callees"]
    callees = read_graph(gmonreport("-b", option).stdout)["emit"]["callees"]
    assert callees["unused"][2] == "0/0"
    assert callees["pad"][2] == "31/31"


@pytest.mark.parametrize("option", ["-Ssymbols", "--external-symbol-table=symbols"])
def test_an_external_symbol_table(here, option):
    listed = run("arm-none-eabi-nm", "-n", "a.out").stdout.replace(" parse", " renamed")
    (here / "symbols").write_text(listed)
    ours, theirs = both("-b", "--no-demangle", option)
    assert "renamed" in ours
    assert_same_numbers(ours, theirs)
    (here / "symbols").write_bytes(b"\xef\xbb\xbf" + listed.replace("\n", "  \r\n").encode())
    assert gmonreport("-b", "--no-demangle", option).stdout == ours


@pytest.mark.parametrize("option", ["-r", "--function-ordering"])
def test_function_ordering_keeps_busy_pairs_together_and_unused_code_last(here, option):
    ours, theirs = (text.split() for text in both(option, "--no-demangle"))
    assert sorted(ours) == sorted(name for name in theirs if name == AREA or name[0] != "_")
    assert ours.index(AREA) == ours.index("emit") + 1
    assert ours[-2:] == ["unused", "tail"]


@pytest.mark.parametrize("option", ["-R", "--file-ordering"])
def test_file_ordering_names_each_object_once(here, program, option):
    objects = {"unused": "cold.o", "hash": "lib.a:hash.o", "emit": "emit.o"}
    lines = (
        f"{objects.get(f.name, 'main.o')}:{f.address:08x} T {f.name}\n" for f in program.functions
    )
    (here / "map").write_text("".join(lines))
    ours = gmonreport(option, "map").stdout.split()
    assert sorted(ours) == sorted(["main.o", *objects.values()])
    assert ours[-1] == "cold.o"


def test_words_from_a_file(here):
    shutil.copy("gmon.out", "two wörds.out")
    (here / "inner").write_text("a.out 'two wörds.out' two\\ wörds.out\n")
    (here / "outer").write_text('-b\t"-pemit"\n@inner')
    ours, theirs = both("@outer")
    assert ours == theirs
    (here / "outer").write_bytes(b'\xef\xbb\xbf-b\r\n"-pemit"\r\n@inner\r\n')
    assert gmonreport("@outer").stdout == ours
    (here / "inner").write_text("@outer")
    assert "name itself" in gmonreport("@outer", status=2).stderr


def test_a_cpp_symspec_may_be_written_as_in_the_source(here):
    expected = gmonreport("-b", f"-p{AREA}").stdout
    for spec in ("geometry::area", "geometry::area(int)", "shape.cpp:geometry::area"):
        assert gmonreport("-b", f"-p{spec}").stdout == expected


def test_a_symspec_that_matches_nothing_is_named(here):
    done = gmonreport("-b", "-pparce")
    assert "'parce' matches no function" in done.stderr
    assert read_flat(done.stdout)[0] == {}


@pytest.mark.parametrize("built_in", ["/gone/away", "C:\\Users\\Zoë\\firmware"])
def test_sources_that_moved_are_found(here, program, built_in):
    for name, text in SOURCES.items():
        (here / name).write_text(text)
    run("arm-none-eabi-gcc", "-g", "-w", "-nostdlib", *FLAGS, *SOURCES,
        f"-fdebug-prefix-map={here}={built_in}")  # fmt: skip
    (here / "new place").mkdir()
    for name, text in SOURCES.items():
        (here / name).unlink()
        (here / "new place" / name).write_bytes(text.replace("\n", "\r\n").encode())

    lost = gmonreport("-A")
    assert "main.c: cannot read this source file" in lost.stderr
    for options, variables in [
        (["-I", "nowhere:new place"], {}),
        (["--directory-path=new place"], {}),
        ([], {"GPROF_PATH": "new place"}),
        (["--prefix-map", f"{built_in}=new place"], {}),
    ]:
        done = gmonreport("-A", *options, env=os.environ | variables)
        assert done.stderr == ""
        assert "int parse(int x)\n           3 -> {\n" in done.stdout


def test_the_system_v_table(here):
    flat, _ = read_flat(run(GNU_GPROF, "-b").stdout)
    heading, *lines = gmonreport("--format", "prof").stdout.splitlines()
    assert heading.split() == ["%Time", "Seconds", "Cumsecs", "#Calls", "msec/call", "Name"]
    rows = {line.split()[-1]: list(map(float, line.split()[:-1])) for line in lines}
    assert list(rows) == list(flat)
    assert [row[1] for row in rows.values()] == [row[1] for row in flat.values()]
    assert rows["factor"][3:] == [25, pytest.approx(1000 * rows["factor"][1] / 25, abs=1e-4)]
    assert len(rows["main"]) == 3


@pytest.mark.parametrize("option", ["-d", "-d3", "--debug"])
def test_debug_says_what_was_read_and_changes_no_report(here, option):
    done = gmonreport("-b", option)
    assert f"gmon.out: GNU format, 32 bits, little-endian, {len(CALLS)} arcs" in done.stderr
    assert done.stdout == gmonreport("-b").stdout


def test_help_fits_a_screen_and_the_full_list_has_every_option_of_gnu_gprof():
    for option in ("-h", "--help"):
        lines = gmonreport(option).stdout.splitlines()
        assert len(lines) <= 23 and max(map(len, lines)) <= 80
    everything = gmonreport("--help=all").stdout
    assert max(map(len, everything.splitlines())) <= 80
    usage = run(GNU_GPROF, "--help").stdout
    letters = "".join(re.findall(r"\[-\[(\w+)\]", usage) + re.findall(r"\[-(\w)[ \[]", usage))
    names = re.findall(r"--(\[no-\])?([\w-]+)", usage)
    expected = [f"  -{letter}" for letter in letters]
    expected += [f"--{name}" for _, name in names] + [f"--no-{name}" for no, name in names if no]
    assert len(expected) > 60
    assert [option for option in expected if option not in everything] == []


def test_version():
    for option in ("-v", "--version"):
        assert re.fullmatch(r"gmonreport \(bareprof\) [\d.]+\n", gmonreport(option).stdout)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("-G", "unknown option -G"),
        ("--colour", "unknown option --colour"),
        ("--f", "could be"),
        ("--brief=yes", "takes no value"),
        ("-w", "-w needs COLUMNS"),
        ("-w wide", "not 'wide'"),
        ("-m -1", "not '-1'"),
        ("-k main", "FROM/TO"),
        ("-O prof", "use auto, magic, bsd or 4.4bsd"),
        ("--demangle=java", "gnu-v3"),
        ("--format xml", "choose from gprof"),
        ("--prefix-map /src", "OLD=NEW"),
        ("--fail-above 5%", "need --diff"),
        ("--diff old.elf", "and then its profile"),
        ("-o gmon.out", "would replace its own input"),
    ],
)
def test_misuse_names_the_cause(here, line, cause):
    done = gmonreport(*line.split(), status=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert done.stdout == ""
