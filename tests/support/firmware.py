"""Builds test firmware through the real bareprof_enable, and keeps each ELF for reuse."""

import contextlib
import fcntl
import functools
import hashlib
import itertools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from support.tools import BUILD, ROOT, run

CACHE = ROOT / "build" / "firmware"
FIRMWARE = ROOT / "tests" / "firmware"
DEMO = ROOT / "examples" / "demo" / "main.c"
BOARDS = sorted(path.parent.name for path in ROOT.glob("boards/*/board.cmake"))
KEEP_MAP = "-Wl,-Map=app.map"

# For a run without gmonpull, in which QEMU 7.2 would let a core sleep past a timer's deadline.
WAKER = ["-plugin", BUILD / "lib" / "bareprof" / "qemu-plugin.so"]

PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(app {languages})
{before}
add_subdirectory([[{root}]] bareprof)
add_executable(app.elf {sources})
target_compile_options(app.elf PRIVATE {flags})
target_link_options(app.elf PRIVATE {flags} {link_flags})
target_link_libraries(app.elf PRIVATE bareprof::board)
{enable}
{extra}
"""


@dataclass
class Board:
    """Facts from boards/<name>/board.cmake."""

    name: str
    family: str
    shift: int  # an instruction takes 2**shift ns under QEMU
    qemu: list  # a command, to which a test adds -kernel ELF
    tools: str  # the prefix of GNU's tools


@functools.cache
def describe_board(name):
    text = (ROOT / "boards" / name / "board.cmake").read_text()
    facts = dict(re.findall(r"^  ([A-Z_]+) (.*?)\)?$", text, re.MULTILINE))
    shift = int(facts["ICOUNT_SHIFT"])
    qemu = [facts["QEMU"], "-M", facts["QEMU_MACHINE"], *facts.get("QEMU_ARGUMENTS", "").split()]
    qemu += ["-display", "none", "-monitor", "none"]
    qemu += ["-icount", f"shift={shift},align=off,sleep=off"]
    tools = "riscv64-unknown-elf-" if facts["FAMILY"] == "riscv" else "arm-none-eabi-"
    return Board(name, facts["FAMILY"], shift, qemu, tools)


def run_firmware(board, elf, *arguments, **options):
    """Runs an ELF under plain QEMU with semihosting. A runtime leaves bareprof.dump in `cwd`."""
    semihosting = ["-semihosting-config", "enable=on,target=native,userspace=on"]
    return run(*describe_board(board).qemu, *semihosting, "-kernel", elf, *arguments, **options)


def digest_of(paths):
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(bytes(path) + b"\0" + path.read_bytes())
    return digest.hexdigest()


@functools.cache
def product_digest():
    folders = (ROOT / name for name in ("target", "boards", "linker", "cmake"))
    return digest_of(path for folder in folders for path in folder.rglob("*") if path.is_file())


@functools.cache
def _post_link_tool_digest():
    return digest_of(BUILD.glob("bin/gmonstacks"))


def _toolchain_digest(board, options):
    """CMake reads a toolchain's flags once, so other flags need another build folder."""
    files = [ROOT / "boards" / board / "board.cmake"]
    files += [ROOT / "cmake" / f"firmware_{part}.cmake" for part in ("toolchain", "clang")]
    return hashlib.sha256(repr([options, digest_of(files)]).encode()).hexdigest()[:8]


def _inputs(sources, flags):
    """The sources, and the headers beside them or in a folder that -I names."""
    folders = {source.parent for source in sources}
    folders |= {Path(flag[2:]) for flag in flags if flag.startswith("-I")}
    return {*sources, *(header for folder in folders for header in folder.glob("*.h"))}


@contextlib.contextmanager
def locked(path, wait=True):
    with open(path, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextlib.contextmanager
def _workshop(name):
    """A build folder that nobody is using. Its compiler checks and objects carry over."""
    with contextlib.ExitStack() as stack:
        for number in itertools.count():
            with contextlib.suppress(BlockingIOError):
                stack.enter_context(locked(CACHE / f"{name}-{number}.lock", wait=False))
                break
        folder = CACHE / f"{name}-{number}"
        folder.mkdir(exist_ok=True)
        yield folder


def _quoted(words):
    return " ".join(f"[=[{word}]=]" for word in words)


def _build(folder, project, options):
    (folder / "CMakeLists.txt").write_text(project)
    environment = dict(os.environ, CCACHE_NOHASHDIR="1")
    environment["PATH"] = f"{BUILD / 'bin'}{os.pathsep}{environment['PATH']}"
    options += [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX")]
    options += [f"-DCMAKE_{language}_COMPILER_WORKS=1" for language in ("C", "CXX")]
    run("cmake", "-S", folder, "-B", folder / "out", "-G", "Ninja", *options, env=environment)
    run("ninja", "-C", folder / "out", "-j2", env=environment, timeout=900)
    return folder / "out" / "app.elf"


def build_firmware(
    board,
    sources,
    enable="",
    flags=("-O2",),
    compiler="gcc",
    libc=None,
    link_flags=(),
    extra="",
    before="",
):
    """The path of an ELF, which the caller must not change.

    `sources` are absolute, or below tests/firmware. `enable` is bareprof_enable's keywords, or None
    for no runtime. `flags` go to the compiler and the linker. `extra` is more CMake for app.elf,
    and `before` comes before bareprof is added. With KEEP_MAP, the link map lies beside the ELF.
    """
    sources = [sources] if isinstance(sources, (str, Path)) else sources
    sources = [FIRMWARE / source for source in sources]
    flags = [str(flag) for flag in flags]
    suffixes = {source.suffix for source in sources}
    languages = "C" + " CXX" * bool(suffixes & {".cpp", ".cc"}) + " ASM" * (".S" in suffixes)
    project = PROJECT.format(
        languages=languages,
        root=ROOT,
        sources=_quoted(sources),
        flags=_quoted(flags),
        link_flags=_quoted(link_flags),
        enable="" if enable is None else f"bareprof_enable(app.elf {enable})",
        extra=extra,
        before=before,
    )
    options = [f"--toolchain={ROOT}/boards/{board}/toolchain.cmake"]
    options += [f"-DBAREPROF_COMPILER={compiler}"] + [f"-DBAREPROF_LIBC={libc}"] * bool(libc)

    recipe = [project, options, product_digest(), digest_of(_inputs(sources, flags))]
    if "STACKS" in (enable or ""):
        recipe.append(_post_link_tool_digest())
    key = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    elf = CACHE / "elf" / f"{board}-{key}" / f"{sources[0].stem}.elf"
    elf.parent.mkdir(parents=True, exist_ok=True)
    with locked(elf.parent / "lock"):
        if not elf.exists():
            with _workshop(f"{board}-{_toolchain_digest(board, options)}") as folder:
                shutil.copy(_build(folder, project, options), elf.with_suffix(".part"))
                if KEEP_MAP in link_flags:
                    shutil.copy(folder / "out" / "app.map", elf.with_suffix(".map"))
            elf.with_suffix(".part").rename(elf)
    return elf
