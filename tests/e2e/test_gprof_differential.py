"""gmonreport against GNU gprof, on seeded random profiles and on other tools' file formats."""

import random
import struct

import pytest
from support.gmon import Histogram, bsd_file, gnu_file
from support.gprof_text import GNU_GPROF, assert_same_numbers, both, read_flat, read_graph
from support.synthetic import arc, compile_program, generate_program, random_arcs, random_histogram
from support.tools import gmonreport, run

pytestmark = pytest.mark.host


@pytest.fixture(scope="module")
def program():
    return generate_program(40)


def random_profile(program, seed, rate=100):
    rng = random.Random(seed)
    functions = rng.sample(program.functions, rng.randint(3, len(program.functions)))
    arcs = random_arcs(functions[1:], rng, rng.randint(1, 4), rng.choice([0, 0.05, 0.3]))
    # GNU gprof leaves out a cycle that nothing calls, so one root calls everything.
    arcs += [arc(functions[0], callee, rng.randint(1, 9)) for callee in functions[1:]]
    bin_bytes = rng.choice([2, 2, 4, 16, 64])
    return random_histogram(program, rng, bin_bytes, rng.choice([0.2, 1]), rate), arcs


def saved(folder, data, name="gmon.out"):
    (folder / name).write_bytes(data)
    return folder / name


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_agree_on_every_number(program, tmp_path, seed):
    histogram, arcs = random_profile(program, seed, rate=(100, 1000, 60)[seed % 3])
    gmon = saved(tmp_path, gnu_file([histogram], arcs))
    assert_same_numbers(*both("-b", program.elf, gmon))


@pytest.mark.parametrize("seed", range(40))
def test_random_selections_agree(program, tmp_path, seed):
    histogram, arcs = random_profile(program, 100 + seed)
    gmon = saved(tmp_path, gnu_file([histogram], arcs))
    rng = random.Random(seed)
    names = list(read_graph(run(GNU_GPROF, "-b", program.elf, gmon).stdout))
    names = [name for name in names if "cycle" not in name]
    letters = ("n", "N", "nN", "NN", "E", "e", "P", "Q")[seed % 8]
    options = [f"-{letter}{name}" for letter, name in zip(letters, rng.sample(names * 2, 2))]
    assert_same_numbers(*both("-b", "-p", "-q", *options, program.elf, gmon))


@pytest.mark.parametrize("seed", range(4))
def test_lines_agree(program, tmp_path, seed):
    histogram, arcs = random_profile(program, 200 + seed)
    # GNU gprof loses the program's last line.
    histogram.bins[-8:] = [0] * 8
    gmon = saved(tmp_path, gnu_file([histogram], arcs))
    assert_same_numbers(*both("-b", "-l", program.elf, gmon))


@pytest.mark.parametrize("layout", ["magic", "4.4bsd", "bsd"])
@pytest.mark.parametrize("bits, big_endian", [(32, False), (32, True), (64, False)])
def test_every_layout_word_size_and_byte_order(tmp_path, layout, bits, big_endian):
    if bits == 64:
        tools = "riscv64-unknown-elf-"
        text = "".join(f"int f{i}(int x) {{ return x * x + {i}; }}\n" for i in range(9))
        program = compile_program({"a.c": text}, ("-Wl,-ef0",), tools + "gcc", tools + "nm")
    else:
        tools = "arm-none-eabi-"
        program = generate_program(9, flags=("-mbig-endian",) if big_endian else ())
    histogram, arcs = random_profile(program, 5, rate=100 if layout == "bsd" else 250)
    shape = {"bits": bits, "big_endian": big_endian}
    reference = saved(tmp_path, gnu_file([histogram], arcs, **shape), "reference.out")
    if layout == "magic":
        gmon = reference
    else:
        gmon = saved(tmp_path, bsd_file(histogram, arcs, layout == "4.4bsd", **shape))
    expected = run(tools + "gprof", "-b", program.elf, reference).stdout
    assert_same_numbers(gmonreport("-b", program.elf, gmon).stdout, expected)
    assert_same_numbers(gmonreport("-b", "-O", layout, program.elf, gmon).stdout, expected)
    if bits == 32:
        assert_same_numbers(*both("-b", "-O", layout, program.elf, gmon))


def test_several_histograms_and_files_sum(program, tmp_path):
    rng = random.Random(1)
    ranges = [(f.address, f.address + f.size) for f in program.functions[::7]]
    paths = []
    for name in "abc":
        histograms = [
            Histogram(low, high, [rng.randrange(65536) for _ in range(low, high, 2)])
            for low, high in ranges * 2
        ]
        arcs = random_arcs(program.functions, rng, most_calls=10**5)
        paths.append(saved(tmp_path, gnu_file(histograms, arcs), name))
    ours, theirs = both("-b", program.elf, *paths)
    assert_same_numbers(ours, theirs)

    assert gmonreport("-s", program.elf, *paths[:2], cwd=tmp_path).stdout == ""
    gmonreport("--sum", program.elf, "gmon.sum", paths[2], cwd=tmp_path)
    for text in both("-b", program.elf, tmp_path / "gmon.sum"):
        assert_same_numbers(text, theirs)


def test_files_of_different_rates_and_ranges_sum_to_their_seconds(program, tmp_path):
    first, second = program.functions[:2]
    span = (first.address, first.address + 4)
    profiles = {
        "slow": Histogram(*span, [100, 50], rate=100),
        "fast": Histogram(*span, [2000, 0], rate=1000),
        "other": Histogram(first.address, second.address + 2, [0] * (first.size // 2) + [75], 300),
    }
    paths = [saved(tmp_path, gnu_file([h]), name) for name, h in profiles.items()]
    gmonreport("-s", program.elf, *paths, cwd=tmp_path)
    for files in (paths, [tmp_path / "gmon.sum"]):
        rows, _ = read_flat(gmonreport("-b", program.elf, *files).stdout)
        assert {name: row[1] for name, row in rows.items()} == {"fn0": 3.5, "fn1": 0.25}


def test_a_histogram_alone_and_arcs_alone(program, tmp_path):
    histogram, arcs = random_profile(program, 3)
    ours, theirs = both("-b", program.elf, saved(tmp_path, gnu_file([histogram])))
    assert_same_numbers(ours, theirs)
    assert "Call graph" not in ours

    ours, theirs = both("-b", program.elf, saved(tmp_path, gnu_file([], arcs)))
    assert "Flat profile" not in ours and "nan" not in ours
    assert_same_numbers(ours, theirs.replace("-nan", "0.00").replace(" nan", "0.00"))


def test_a_dimension_other_than_seconds_is_named_and_not_mixed(program, tmp_path):
    histogram, arcs = random_profile(program, 4, rate=1)
    seconds = saved(tmp_path, gnu_file([histogram], arcs), "seconds.out")
    histogram.dimension = (b"misses", b"m")
    misses = saved(tmp_path, gnu_file([histogram], arcs))
    ours, theirs = both("-bp", program.elf, misses)
    assert ours.split("\n")[:5] == theirs.split("\n")[:5]
    refusal = gmonreport(program.elf, seconds, misses, status=1)
    assert "counts misses, which cannot be added to seconds" in refusal.stderr


def test_a_thumb_call_that_ends_its_function_keeps_its_caller(program, tmp_path):
    caller, _, callee = program.functions[:3]
    arcs = [(caller.address + caller.size + 1, callee.address + 5, 7)]
    ours, theirs = both("-b", program.elf, saved(tmp_path, gnu_file([], arcs)))
    assert list(read_graph(ours)["fn2"]["callers"]) == ["fn0"]
    assert "fn0" not in theirs


HOST_PROGRAM = """
volatile unsigned long sink;
void spin(int n) { for (int i = 0; i < n; i++) sink += i; }
int odd(int n);
int even(int n) { spin(3000); return n ? odd(n - 1) : 1; }
int odd(int n) { spin(1000); return n ? even(n - 1) : 0; }
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int main(void) { for (int i = 0; i < 2000; i++) { even(21); fib(12); spin(90000); } }
"""
HOST_CALLS = {"spin": 2000 * 23, "even": 2000 * 11, "odd": 2000 * 11, "fib": 2000}


def with_seeded_samples(gmon, first, last):
    """glibc's file, with its samples drawn again between two addresses, in bins of four bytes."""
    data = bytearray(gmon)
    low, high, count = struct.unpack_from("=QQI", data, 21)
    # Its own bins are a hair narrower, which makes GNU gprof's shares add up to over 100%.
    assert 0 <= low + 4 * count - high < 16
    struct.pack_into("=Q", data, 29, low + 4 * count)
    rng = random.Random(0)
    bins = [rng.randrange(50) * (first <= low + 4 * i <= last - 4) for i in range(count)]
    struct.pack_into(f"={count}H", data, 61, *bins)
    return data


@pytest.mark.parametrize("flags", [("-no-pie", "-fno-pie"), ("-pie", "-fpie")])
def test_a_host_program_built_with_pg(tmp_path, flags):
    (tmp_path / "host.c").write_text(HOST_PROGRAM)
    # GNU gprof rounds a function's address down to an even one, and we on purpose do not.
    run("gcc", "-pg", "-g", "-O0", "-falign-functions=2", *flags, "host.c", cwd=tmp_path)
    run("./a.out", cwd=tmp_path)

    # The kernel decides where samples fall. One in the PLT is _init's to GNU gprof, and on purpose
    # not to us, so only the program's own functions and the total are the same in every run.
    (ours, our_sums), (theirs, their_sums) = map(read_flat, both("-b", gprof="gprof", cwd=tmp_path))
    assert ours["spin"][1] > 0
    assert our_sums[-1] == their_sums[-1]
    for name, calls in HOST_CALLS.items():
        assert ours[name][1] == theirs[name][1]
        assert ours[name][2] == theirs[name][2] == calls

    symbols = run("nm", "--defined-only", "a.out", cwd=tmp_path).stdout.splitlines()
    addresses = {name: int(address, 16) for address, _, name in map(str.split, symbols)}
    gmon = tmp_path / "gmon.out"
    gmon.write_bytes(with_seeded_samples(gmon.read_bytes(), addresses["spin"], addresses["main"]))
    assert_same_numbers(*both("-b", gprof="gprof", cwd=tmp_path))
    assert_same_numbers(*both("-b", "-c", gprof="gprof", cwd=tmp_path))
