"""The ways into a user's own build: Make, a copied folder, CMake, and the files beside them."""

import re
import shutil

import pytest

from support.firmware import DEMO, build_firmware
from support.report import load
from support.symbols import Symbols
from support.tools import ROOT, gmonpull, run
from support.truth import PROFILER

EXAMPLE = ROOT / "examples" / "makefile"
CPU = ["-mcpu=cortex-m3", "-mthumb"]

OWN_TOOLCHAIN = """\
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
"""

# No ASM language, strict warnings, and CPU flags that only a linked library has.
OWN_PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(app C)
{bring}
add_library(cpu INTERFACE)
target_compile_options(cpu INTERFACE -mcpu=cortex-m3 -mthumb -O2 -Wall -Wextra -Werror)
target_link_options(cpu INTERFACE -mcpu=cortex-m3 -mthumb -nostdlib -T{example}/app.ld)
add_library(loop STATIC {example}/main.c)
target_link_libraries(loop PRIVATE cpu)
bareprof_enable(loop CALLS)
add_executable(app.elf {example}/startup.c)
target_link_libraries(app.elf PRIVATE loop cpu gcc {root}/linker/bareprof.ld)
bareprof_enable(app.elf {keywords})
"""
OWN_TIMER = "CALLS SEMIHOSTING TIMER CMSDK TIMER_BASE 0x40000000 TIMER_IRQ 8 TIMER_HZ 25000000"


def assert_example_is_profiled(elf, folder):
    gmonpull(elf, "--qemu", "mps2-an385", "--duration", "0.2s", "--rate", 10000, cwd=folder)
    report = load(elf, folder / "gmon.out")
    assert report.summary.seconds == pytest.approx(0.2, rel=0.01)
    assert report.share("filter") == pytest.approx(0.75, abs=0.04)
    assert report.calls("sense") - report.calls("filter") in (0, 1)
    assert report.calls("filter") > 200


def make(folder, *settings, **options):
    return run("make", "-C", EXAMPLE, f"BUILD={folder}", *settings, **options)


def assert_has_no_runtime(elf):
    assert not [symbol for symbol in Symbols(elf).all if "bareprof_control" in symbol.name]


def test_makefile_example(tmp_path):
    make(tmp_path, "CC=ccache arm-none-eabi-gcc")
    assert_example_is_profiled(tmp_path / "app.elf", tmp_path)


def test_makefile_example_switched_off(tmp_path):
    make(tmp_path, "BAREPROF=OFF")
    assert_has_no_runtime(tmp_path / "app.elf")


def test_make_names_an_unknown_keyword(tmp_path):
    assert "unknown keyword 'CALS'" in make(tmp_path, "BAREPROF=CALS", status=2).stderr


def test_the_header_and_the_manual_follow_the_table_of_keywords():
    run(ROOT / "scripts" / "keywords.py", "--check")


@pytest.mark.parametrize(
    "keywords, message",
    [
        ("STACKS STACK_BYTES=1100", "BAREPROF_STACK_BYTES must be 1024 to 65536, a multiple of"),
        ("RING_BYTES=1000", "a power of two"),
        ("TIMER=CMSDK TIMER_HZ=1000000", "BAREPROF_TIMER_CMSDK needs BAREPROF_TIMER_BASE"),
    ],
)
def test_make_has_the_limits_of_cmake(tmp_path, keywords, message):
    assert message in make(tmp_path, f"BAREPROF={keywords}", status=2).stderr


def test_regions_by_definition_alone():
    source = '#include <bareprof.h>\nvoid pass(void) { bareprof_region_begin("pass"); }'
    flags = [*CPU, "-DBAREPROF_REGIONS", f"-I{ROOT}/target/include", "-S", "-o-", "-xc", "-"]
    assert "__cyg_profile_func_enter" in run("arm-none-eabi-gcc", *flags, input=source).stdout


def test_copied_folder_compiled_whole_with_the_users_flags(tmp_path):
    copy = shutil.copytree(ROOT / "target", tmp_path / "my project" / "bareprof")
    flags = [*CPU, "-O0", "-std=c99", "-pg", f"-I{copy}/include"]
    flags += ["-DBAREPROF_CALLS", "-DBAREPROF_SEMIHOSTING"]
    objects = tmp_path / "all.o"
    sources = [*copy.rglob("*.[cS]"), *EXAMPLE.glob("*.c")]
    run("arm-none-eabi-gcc", *flags, "-r", "-nostdlib", *sources, "-o", objects)
    link = ["-nostdlib", "-T", EXAMPLE / "app.ld", objects, "-lgcc", "-o", tmp_path / "app.elf"]
    run("arm-none-eabi-gcc", *CPU, *link)
    gmonpull("app.elf", "--qemu", "mps2-an385", "--duration", "0.2s", cwd=tmp_path)
    assert load(tmp_path / "app.elf", tmp_path / "gmon.out").calls("filter") > 50


def configure(folder, keywords, *options, bring=f"add_subdirectory({ROOT} bareprof)", **how):
    (folder / "toolchain.cmake").write_text(OWN_TOOLCHAIN)
    project = OWN_PROJECT.format(bring=bring, example=EXAMPLE, root=ROOT, keywords=keywords)
    (folder / "CMakeLists.txt").write_text(project)
    options += ("--toolchain", folder / "toolchain.cmake", "-DCMAKE_C_COMPILER_LAUNCHER=ccache")
    return run("cmake", "-S", folder, "-B", folder / "out", "-G", "Ninja", *options, **how)


def test_own_toolchain_through_fetchcontent_with_the_linker_fragment(tmp_path):
    bring = f"include(FetchContent)\nFetchContent_Declare(bareprof SOURCE_DIR {ROOT})\n"
    configure(tmp_path, OWN_TIMER, bring=bring + "FetchContent_MakeAvailable(bareprof)")
    run("ninja", "-C", tmp_path / "out", "-j2")
    elf = tmp_path / "out" / "app.elf"
    assert_example_is_profiled(elf, tmp_path)
    markers = run("arm-none-eabi-nm", elf).stdout
    assert "00000000 A bareprof_code_start" in markers


def test_switched_off_in_cmake(tmp_path):
    configure(tmp_path, OWN_TIMER, "-DBAREPROF_OFF=ON")
    run("ninja", "-C", tmp_path / "out", "-j2")
    assert_has_no_runtime(tmp_path / "out" / "app.elf")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.mark.parametrize(
    "keywords, message",
    [
        ("CALS", "unknown keyword 'CALS'"),
        ("RATE", "RATE needs a value"),
        ("RATE 1kHz", "RATE is '1kHz'"),
        ("RATE 0", "from 1 to 100000"),
        ("ARC_SLOTS 1000", "power of two"),
        ("HISTOGRAM_BYTES 1000", "multiple of 128"),
        ("TIMER TIM99", "Choose from SYSTICK"),
        ("TIMER STM32 TIMER_HZ 1000000", "TIMER STM32 also needs TIMER_BASE"),
        ("TIMING_FILES main.c", "no effect without TIMING"),
        ("TIMING TIMING_FILES absent.c", "does not exist"),
    ],
)
def test_bad_keywords_stop_the_configuration(project, keywords, message):
    assert message in " ".join(configure(project, keywords, status=1).stderr.split())


def test_samples_alone_leave_the_users_code_as_it_was():
    def code_of_fibonacci(enable):
        symbols = Symbols(build_firmware("mps2-an385", DEMO, enable))
        function = symbols["fibonacci"]
        return symbols.words(function.address, function.size // 4 - 1)

    assert code_of_fibonacci("") == code_of_fibonacci(None)


@pytest.mark.parametrize(
    "script", sorted(ROOT.glob("boards/*/openocd.cfg")), ids=lambda p: p.parent.name
)
def test_openocd_accepts_the_boards_script(script):
    said = run("openocd", "-f", script, "-c", "echo targets=[target names]; shutdown").stderr
    assert ".cpu" in said.split("targets=")[1]


@pytest.mark.parametrize(
    "keywords, timed",
    [
        (
            "TIMING_EXCLUDE_FUNCTIONS spin fibonacci",
            {"main", "hot_caller", "warm_caller", "construct"},
        ),
        (f"TIMING_FILES {DEMO}", {"main", "hot_caller", "warm_caller", "spin", "fibonacci"}),
        ("TIMING_EXCLUDE_FILES absent.c demo/", {"construct"}),
    ],
)
def test_timing_is_limited_to_what_is_chosen(keywords, timed):
    elf = build_firmware("mps2-an385", [DEMO, "boards/constructor.c"], f"TIMING {keywords}")
    listing = run("arm-none-eabi-objdump", "-d", elf).stdout
    bodies = re.findall(r"<(\w+)>:\n(.*?)\n\n", listing, re.DOTALL)
    hooked = {name for name, body in bodies if re.search("bl.*<__cyg_profile_func_enter>", body)}
    hooked = {name for name in hooked if not PROFILER.match(name)}
    assert hooked == timed


def test_timing_leaves_out_the_cplusplus_librarys_headers(tmp_path):
    elf = build_firmware("mps2-an385", "boards/library.cpp", "TIMING")
    gmonpull(elf, "--qemu", "mps2-an385", cwd=tmp_path)
    timings = load(elf, tmp_path / "gmon.out").timings
    assert timings["check(int)"].hits == 4
    assert not [name for name in timings if "std::" in name]
