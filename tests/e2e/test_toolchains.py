"""Other compilers, C libraries, CPUs and timers than a board's own."""

import re

import pytest

from support import conformance
from support.firmware import FIRMWARE, build_firmware
from support.marks import slow
from support.report import load
from support.tools import ROOT, gmonpull, run

ROUNDS = 10


def assert_work_is_right(elf, board, folder):
    done = conformance.profile(elf, board, folder, "work", rounds=ROUNDS)
    conformance.check_work(done, ROUNDS)
    conformance.assert_arcs_are_exact(done)
    conformance.assert_shares_are_within_noise(done)
    conformance.assert_seconds_are_right(done)


def assert_library_works(elf, board, folder):
    conformance.check_library(conformance.profile(elf, board, folder, "library"))


@pytest.mark.parametrize(
    "board, compiler, libc",
    [
        ("microbit", "clang", "newlib-nano"),
        slow("mps2-an386", "clang", "newlib"),
        slow("xilinx-zynq-a9", "clang", "picolibc"),
        ("virt-rv64", "clang", "picolibc"),
        slow("microbit", "gcc", "picolibc"),
        slow("mps2-an385", "gcc", "newlib-nano"),
    ],
)
def test_compiler_and_library(board, compiler, libc, tmp_path):
    elf = conformance.build(board, compiler=compiler, libc=libc)
    assert_work_is_right(elf, board, tmp_path)
    assert_library_works(elf, board, tmp_path)
    conformance.assert_runtime_has_no_floating_point(board, elf)


@pytest.mark.parametrize("isa", ["rv32im", "rv32i"])
def test_risc_v_without_atomics(isa, tmp_path):
    elf = conformance.build("virt-rv32", flags=["-O2", f"-march={isa}"])
    done = conformance.profile(elf, "virt-rv32", tmp_path, "preemption")
    assert done.report.arcs()["shared", "leaf"] == 30000 + int(done.output.split()[1])


def test_cortex_m0_chosen_by_a_late_flag_gets_true_callers(tmp_path):
    flags = ["-O2", "-mcpu=cortex-m0plus", "-pg"]
    elf = conformance.build("microbit", flags=flags)
    assert_work_is_right(elf, "microbit", tmp_path)


def test_systick_as_the_sampling_timer(tmp_path):
    elf = conformance.build("mps2-an385", "CALLS TIMER SYSTICK", flags=["-O2", "-DNO_TICKER"])
    assert_work_is_right(elf, "mps2-an385", tmp_path)
    conformance.assert_seconds_are_right(conformance.profile(elf, "mps2-an385", tmp_path, "masked"))


def test_systick_is_not_taken_from_the_application():
    with pytest.raises(AssertionError, match="multiple definition of .SysTick_Handler"):
        conformance.build("mps2-an385", "CALLS TIMER SYSTICK")


@pytest.mark.parametrize(
    "board, compiler, libc", [("microbit", "gcc", None), ("mps2-an386", "clang", "newlib")]
)
def test_cplusplus(board, compiler, libc, tmp_path):
    elf = build_firmware(board, "boards/library.cpp", "CALLS", compiler=compiler, libc=libc)
    output = gmonpull(elf, "--qemu", board, cwd=tmp_path).stdout
    assert output == "constructed\ncaught 12\ndestroyed\n"
    arcs = load(elf, tmp_path / "gmon.out").arcs()
    assert arcs["main", "check(int)"] == 4


def test_secure_and_non_secure_frames(tmp_path):
    place = ["-Wl,--section-start=.nonsecure=0x00200000"]
    elf = build_firmware(
        "mps2-an505", "boards/trustzone.c", "", ["-O2", "-mcmse"], link_flags=place
    )
    gmonpull(elf, "--qemu", "mps2-an505", "--rate", 10000, cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    for name in ("secure", "on_main_stack", "on_process_stack"):
        assert report.share(name) == pytest.approx(1 / 3, abs=0.02)


def test_a_non_secure_profiler_keeps_the_time_of_secure_code(tmp_path):
    flags = ["-mcpu=cortex-m33", "-O2", "-nostdlib", f"-I{ROOT}/target/include"]
    flags += ["-DBAREPROF_SEMIHOSTING", "-DBAREPROF_TIMER_SYSTICK", "-DBAREPROF_TIMER_HZ=20000000"]
    sources = [FIRMWARE / "boards/non_secure.c", *(ROOT / "target").rglob("*.[cS]")]
    elf = tmp_path / "app.elf"
    run("arm-none-eabi-gcc", *flags, *sources, "-T", FIRMWARE / "boards/non_secure.ld", "-o", elf)
    gmonpull(elf, "--qemu", "mps2-an505", "--rate", 10000, cwd=tmp_path, timeout=30)
    report = load(elf, tmp_path / "gmon.out")
    assert report.share("visible") == pytest.approx(0.5, abs=0.02)
    assert report.share("<outside>") == pytest.approx(0.5, abs=0.02)


def test_a_stop_writes_the_tables_back_from_the_data_cache(tmp_path):
    board = "virt-a15"
    done = conformance.profile(conformance.build(board), board, tmp_path, "work", rounds=1)
    listing = run("arm-none-eabi-objdump", "-d", done.elf).stdout
    cleans = re.findall(r"(?m)^ *(\w+):.*mcr\t15, 0, \w+, cr7, cr10, \{1\}", listing)
    lines = sum(done.truth.executed.get(int(address, 16), 0) for address in cleans)
    tables = ("bareprof_control", "bareprof_samples", "bareprof_arcs")
    assert lines >= sum(done.truth.symbols[name].size for name in tables) / 32
