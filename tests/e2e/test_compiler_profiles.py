"""--format llvm-profile and autofdo, as LLVM's and GCC's own readers see them."""

import re

import pytest

from support.faster import advice
from support.feedback import BOARD, COMPILERS, Experiment
from support.firmware import FIRMWARE, build_firmware
from support.tools import gmonpull, gmonreport, run

SOURCE = FIRMWARE / "faster" / "counted.c"
ROUNDS = 12000
CLANG = "clang --target=arm-none-eabi -mcpu=cortex-m3 -ffreestanding -g".split()
GCC = "arm-none-eabi-gcc -mcpu=cortex-m3 -g".split()


def offset(function, comment):
    """Of the line with a comment, from the function's first."""
    lines = SOURCE.read_text().splitlines()
    first = next(at for at, line in enumerate(lines) if f" {function}(" in line and line[0] != " ")
    return next(at for at, line in enumerate(lines) if f"/* {comment} */" in line) - first


def profile_for(name, folder, enable=None, flags=()):
    compiler = COMPILERS[name]
    elf = build_firmware(BOARD, SOURCE, enable, ["-O2", "-g", *compiler.flags, *flags], name)
    gmonpull(elf, "--qemu", BOARD, *([] if enable is None else ["--rate", "50k"]), cwd=folder)
    return advice(elf, folder / "gmon.out", compiler.ending)


def read_by_llvm(profile, function):
    """Its entry count, and {place: count and targets}. Inlined lines are "place name place"."""
    text = run("llvm-profdata", "show", "--sample", f"--function={function}", profile).stdout
    body, _, inlined = text.partition("Samples collected in inlined callsites")
    lines = dict(re.findall(r"(?m)^  ([\d.]+): (.*)$", body))
    for place, name, inner in re.findall(r"(?s)\n  ([\d.]+): inlined callee: (\w+)(.*?)}", inlined):
        for at, count in re.findall(r"(?m)^ +([\d.]+): (\d+)$", inner):
            lines[f"{place} {name} {at}"] = count
    return int(re.search(r"Function: \w+: \d+, (\d+),", text)[1]), lines


def test_llvm_reads_exact_counts_of_lines_blocks_inlines_and_targets(tmp_path):
    profile = profile_for("clang", tmp_path)
    entries, lines = read_by_llvm(profile, "step")
    both = offset("step", "both ways")
    assert entries == ROUNDS
    assert lines[str(offset("step", "dispatch"))] == "12000, calls: often:9000 seldom:3000"
    assert {count for place, count in lines.items() if place.startswith(f"{both}.")} == {
        "4000, calls: spin:4000",
        "8000, calls: often:8000",
    }
    assert lines[str(offset("step", "never"))] == "0"
    assert lines[f"{offset('step', 'mix in step')} mix {offset('mix', 'mix')}"] == "12000"
    assert read_by_llvm(profile, "often")[0] == 9000 + 8000

    use = ["-O2", *COMPILERS["clang"].flags, f"-fprofile-sample-use={profile}"]
    code = run(*CLANG, *use, "-S", "-emit-llvm", SOURCE, "-o", "-").stdout
    weights = re.findall(r'"branch_weights", i32 (\d+), i32 (\d+)}', code)
    assert any(sorted(map(int, pair)) == pytest.approx([4000, 8000], abs=2) for pair in weights)
    assert '"function_entry_count", i64 17001' in code  # LLVM adds one


def test_a_loop_that_was_unrolled_counts_its_turns_in_the_source(tmp_path):
    profile = profile_for("clang", tmp_path, flags=["-DUNROLLED"])
    _, lines = read_by_llvm(profile, "spin")
    turn = offset("spin", "turn")
    assert max(int(n) for place, n in lines.items() if int(float(place)) == turn) == 4000 * 100


@pytest.mark.parametrize("enable", ["", "CALLS"])
def test_samples_give_the_same_proportions(enable, tmp_path):
    profile = profile_for("clang", tmp_path, enable)
    entries, lines = read_by_llvm(profile, "step")
    turns = int(read_by_llvm(profile, "spin")[1][str(offset("spin", "turn"))])
    dispatch = lines[str(offset("step", "dispatch"))]
    assert turns / entries == pytest.approx(100 / 3, rel=0.45)
    assert lines[str(offset("step", "never"))] == "0"
    assert ("often:9000 seldom:3000" in dispatch) == (enable == "CALLS")


def test_gcc_reads_entries_loops_inlines_and_targets(tmp_path):
    use = ["-O2", f"-fauto-profile={profile_for('gcc', tmp_path)}"]
    run(*GCC, *use, "-fdump-ipa-afdo-details-blocks=dump", "-c", SOURCE, cwd=tmp_path)
    dump = (tmp_path / "dump").read_text()

    def count_at(function, statement):
        before = dump.split(f"\nvoid {function} (")[-1].split(statement)[0]
        return int(re.findall(r"basic block \d+, loop depth \d+, count (\d+)", before)[-1])

    assert count_at("seldom", "sink ={v}") == 3000
    assert count_at("often", " ^ ") == 17000
    assert count_at("spin", "sink ={v}") == 4000 * 100
    assert count_at("step", " ^ ") == ROUNDS
    assert count_at("step", "seldom (") == 0
    assert re.search(r"Indirect call counter all: 12000, 1 values: \[\d+:9000\]", dump)
    assert re.search(r"Indirect call -> direct call \w+ => often", dump)


def test_firmware_with_no_lines_is_refused(tmp_path):
    built = build_firmware(BOARD, SOURCE, None)
    run("arm-none-eabi-strip", "--strip-debug", built, "-o", tmp_path / "app.elf")
    gmonpull("app.elf", "--qemu", BOARD, cwd=tmp_path)
    for name in ("a.llvmprof", "a.afdo"):
        assert (
            "build it with -g" in gmonreport("app.elf", "-o", name, cwd=tmp_path, status=1).stderr
        )
        assert not (tmp_path / name).exists()


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O2", "-Os"])
def test_clang_makes_duktape_faster_on_data_that_it_was_not_trained_on(level, tmp_path):
    experiment = Experiment("duktape", COMPILERS["clang"], level, tmp_path)
    plain, trained = experiment.measure(), experiment.measure(experiment.train("exact"))
    assert trained.output == plain.output
    assert trained.cycles < 0.9 * plain.cycles
