"""The stages that build the host code and run it."""

import json
import shlex
import sys
from pathlib import Path

from stages.job import CORES
from support import wine as under_wine
from support.tools import BUILD, ROOT

CLANG_BUILD = BUILD / "clang"
FUZZ_RUNS = 5000

# Only these are lent to the Windows compiler, so that it cannot find a POSIX header.
LIBRARY_HEADERS = """uv.h uv jansson.h jansson_config.h zlib.h zconf.h utf8proc.h protobuf-c
    capstone libdwarf libiberty"""

# The host tests that also run under Wine, and those among them that cannot: they need resource
# limits, terminals or /dev, or a name that no Windows file can have.
PORTABLE_FILES = """attribution bad_servers damaged_elf fixtures gdb gmonreport gmonstacks
    gprof_differential gprof_options pull_dumps report_diff report_exports source_lines"""
POSIX_TESTS = """a_failed_report a_full_disk long_log test_a_pipe past_the_limit serial
    pseudo_terminal hostile keeps_names_as_text"""


def _configure(job, folder, *options):
    generator = [] if (folder / "CMakeCache.txt").exists() else ["-G", "Ninja"]
    options += ("-DBAREPROF_TESTS=ON", "-DCMAKE_C_COMPILER_LAUNCHER=ccache")
    job.prepare("cmake", "-S", ROOT, "-B", folder, *generator, *options)


def _build(job, folder):
    job.check("cmake", "--build", folder, "--parallel", CORES)


def _ctest(job, folder):
    ctest = ["ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error"]
    job.suite(*ctest, "--timeout", 300, results="--output-junit")


def _pytest(job, folder, workers, *options):
    pytest = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
    pytest += ["--durations=20", "-n", workers, "--dist=loadfile", *options]
    job.suite(*pytest, results="--junitxml", BAREPROF_BUILD=str(folder))


def compile_commands():
    """Each source of the main build, and the command that compiles it."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}


def configure(job):
    """CMake, and the generated sources"""
    _configure(job, BUILD)
    job.prepare("cmake", "--build", BUILD, "--target", "generated_sources")


def build(job):
    """the host code, with warnings as errors"""
    _build(job, BUILD)


def unit(job):
    """tests/unit, through CTest"""
    _ctest(job, BUILD)


def end_to_end(job):
    """tests/e2e: firmware under QEMU, gmonpull and gmonreport"""
    # Some tests wait for a clock or a server, which leaves room for one more worker.
    _pytest(job, BUILD, CORES + 1)


def slow(job):
    """the tests marked `slow`: wide sweeps and other emulators"""
    _pytest(job, BUILD, CORES, "-m", "slow", "--dist=load")


def clang(job):
    """the host code again, with clang, ASan, UBSan and libFuzzer"""
    unoptimised = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-gline-tables-only"]
    _configure(job, CLANG_BUILD, "-DCMAKE_C_COMPILER=clang", "-DBAREPROF_FUZZ=ON", *unoptimised)
    _build(job, CLANG_BUILD)


def sanitize(job):
    """the unit tests and the tests marked `host`, under the sanitizers"""
    _ctest(job, CLANG_BUILD)
    _pytest(job, CLANG_BUILD, CORES, "-m", "host and not slow")


def fuzz(job):
    """a short, seeded run of each target in tests/fuzz"""

    def run_target(source):
        name = source.stem.removeprefix("fuzz_")
        corpus = job.scratch / name
        corpus.mkdir()
        seeds = source.with_name(f"seeds_{name}.py")
        job.prepare(sys.executable, seeds, corpus, BAREPROF_BUILD=str(CLANG_BUILD))
        limits = ["-seed=1", f"-runs={FUZZ_RUNS}", "-timeout=300", "-print_funcs=0", "-verbosity=0"]
        job.check(CLANG_BUILD / "tests" / "bin" / source.stem, *limits, corpus, cwd=job.scratch)

    job.for_each(sorted(ROOT.glob("tests/fuzz/fuzz_*.c")), run_target)


def windows(job):
    """every host source, compiled by MinGW-w64"""
    for name in LIBRARY_HEADERS.split():
        (job.scratch / name).symlink_to(Path("/usr/include") / name)

    def for_windows(source, command):
        flags = [word for word in command[1 : command.index("-o")] if word[:2] not in ("-O", "-g")]
        compiler = ["ccache", "x86_64-w64-mingw32-gcc", "-isystem", job.scratch]
        output = job.scratch / "-".join(source.relative_to(ROOT).with_suffix(".o").parts)
        return [*compiler, *flags, "-c", source, "-o", output]

    job.check_all(
        for_windows(source, command)
        for source, command in compile_commands().items()
        if source.is_relative_to(ROOT / "host")
    )


def wine(job):
    """the Windows build, and tests/wine and the host tests under Wine"""
    packages = f"source {shlex.quote(str(ROOT))}/scripts/packages.sh && require_packages wine"
    job.prepare("bash", "-c", packages)
    job.prepare(ROOT / "packaging" / "windows" / "build", CMAKE_C_COMPILER_LAUNCHER="ccache")
    under_wine.make_stand_in(job.scratch / "build")
    files = [f"tests/e2e/test_{name}.py" for name in PORTABLE_FILES.split()]
    portable = " and ".join(f"not {name}" for name in ["slow", *POSIX_TESTS.split()])
    with under_wine.running():
        _pytest(job, BUILD, CORES, "tests/wine", "--dist=load")
        _pytest(job, job.scratch / "build", CORES, *files, "-m", "host", "-k", portable)


def libdwarf2(job):
    """the host tests with conda-forge's libdwarf 2.x (needs micromamba)"""
    prefix, folder = BUILD / "libdwarf2-package", BUILD / "libdwarf2"
    if not prefix.exists():
        job.prepare(
            "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "libdwarf-dev>=2"
        )
    headers = next(prefix.glob("include/**/libdwarf.h")).parent
    library = prefix / "lib" / "libdwarf.so"
    _configure(job, folder, f"-DLIBDWARF_INCLUDE_DIR={headers}", f"-DLIBDWARF_LIBRARY={library}")
    _build(job, folder)
    _pytest(job, folder, CORES, "-m", "host and not slow")
