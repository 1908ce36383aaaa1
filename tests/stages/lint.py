"""Formatters and linters."""

import functools
import re
import sys

from stages.cross import ARM, CPUS, EVERYTHING, PRESETS, RISCV
from stages.host import compile_commands
from support.tools import BUILD, ROOT, run

BIOME = "@biomejs/biome@2.6.12"
FOLDERS = ".ci boards examples host packaging qemu scripts target tests"
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-fno-caret-diagnostics"]

# The CPU under which a firmware file has something to say, if not a Cortex-M3.
OTHER_CPUS = {"m0": "nrf", "m4": "stm32", "m23": "systick", "m55": r"sse\.c|trustzone"}
OTHER_CPUS |= {"a9": "cortex_a|a9", "a15": "arm_generic", "rv32": "riscv|clint|picolibc"}
OTHER_CPUS |= {name: rf"timers/{name}\.c" for name in "rp sam samd gpt ostimer efr32".split()}
OTHER_CPUS |= {"stm32": "cpu_clock|named_vector"}
# A file that tests one of these is read again as that CPU sees it.
BRANCHES = {"rv32": "__riscv", "a9": "CORTEX_A|__ARM_ARCH_PROFILE", "m0": "__ARM_ARCH_(6M|ISA)"}


def _files(folders, *suffixes):
    """Those with one of the suffixes, but for what a build of an example has left."""
    paths = (path for folder in folders.split() for path in (ROOT / folder).rglob("*"))
    paths = (path.relative_to(ROOT) for path in paths if path.suffix in suffixes and path.is_file())
    return sorted(
        path for path in paths if not any(p.startswith("build") for p in path.parent.parts)
    )


def _scripts(suffix, interpreter):
    def first_line(path):
        return path.read_bytes().partition(b"\n")[0]

    programs = [path for path in _files(FOLDERS, "") if re.match(interpreter, first_line(path))]
    return _files(FOLDERS, suffix) + programs


def style(job):
    """clang-format, shfmt, shellcheck, black, flake8 and Biome"""
    shell = _scripts(".sh", b"#!.*sh$") + _files(FOLDERS, ".bash")
    python = _scripts(".py", b"#!.*python")
    job.check("clang-format", "--dry-run", "--Werror", *_files(FOLDERS, ".c", ".h", ".cpp"))
    job.check("shfmt", "--diff", "--indent", 4, *shell)
    job.check("shellcheck", "--external-sources", *shell)
    job.check(sys.executable, "-m", "black", "--quiet", "--diff", "--check", *python)
    job.check(sys.executable, "-m", "flake8", *python)
    job.check("npx", "--yes", BIOME, "ci", "--error-on-warnings", ".", cwd="host/report/html")


def tidy_host(job):
    """clang-tidy on the host code, its tests, the QEMU plugin and the virtual probe"""
    commands = compile_commands()
    ours = sorted(source for source in commands if not source.is_relative_to(BUILD))
    # The fuzzers are not in this build. They need what a unit test needs.
    unit = next(commands[source] for source in ours if source.parent.name == "unit")
    fuzzers = [[*TIDY, *_files("tests/fuzz", ".c"), "--", *unit[1 : unit.index("-o")]]]
    batches = [ours[first : first + 10] for first in range(0, len(ours), 10)]
    job.check_all(fuzzers + [[*TIDY, "-p", BUILD, *batch] for batch in batches])


@functools.cache
def _library_includes(triple):
    """clang has no bare-metal libraries, so it reads the headers of GCC's."""
    language = ["-xc++"] if triple == ARM else ["-xc", "--specs=picolibc.specs"]
    log = run(f"{triple}-gcc", *language, "-E", "-v", "-").stderr
    folders = log.split("<...> search starts here:")[1].split("End of search list")[0].split()
    return [f"-isystem{f}" for f in folders if not re.search(r"/[\d.]+/include(-fixed)?$", f)]


def _firmware_flags(name):
    cpu = (CPUS | PRESETS)[name]
    target = "riscv32-unknown-elf" if cpu.triple == RISCV else cpu.triple
    board = "CPU_HZ=16000000 INTERRUPTS=32 GIC_DISTRIBUTOR=0x08000000 GIC_CPU=0x08010000"
    board += " DEVICES_START=0x08000000 DEVICES_LAST=0x3fffffff"
    flags = [f"--target={target}", *cpu.options(EVERYTHING), *_library_includes(cpu.triple)]
    flags += [f"-DBOARD_{fact}" for fact in board.split()] + ["-mcmse"] * (name == "m55")
    folders = "boards boards/include target tests/firmware/own examples/inversion"
    flags += [f"-I{ROOT / folder}" for folder in folders.split()]
    flags += ["-ffreestanding", "-DUNIT=1", "-DTICK_NANOSECONDS=1000"]  # as tests define them
    return flags + [
        "-fdouble-square-bracket-attributes",
        "-isystem/usr/share/duktape",
        "-isystem/usr/include/stb",
        "-idirafter/usr/include",
    ]


def tidy_firmware(job):
    """clang-tidy on the runtime, the boards, the examples and the tests' firmware"""
    sources = _files("target boards examples tests/firmware tests/workloads", ".c", ".cpp")
    groups = {}
    sources = [source for source in sources if source.parent.name != "pico"]  # it needs the SDK
    # A workload's library is somebody else's code.
    for source in (source for source in sources if not source.stem.endswith("_library")):
        cpus = [cpu for cpu, pattern in OTHER_CPUS.items() if re.search(pattern, str(source))]
        if not cpus:
            text = source.read_text()
            cpus = ["m3", *(cpu for cpu, pattern in BRANCHES.items() if re.search(pattern, text))]
        for cpu in cpus:
            groups.setdefault(cpu, []).append(source)
    job.check_all([*TIDY, *group, "--", *_firmware_flags(cpu)] for cpu, group in groups.items())
