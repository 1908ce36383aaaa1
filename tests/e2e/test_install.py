"""The installed copy and the packages, and the ways in which a project finds bareprof."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import termios

import pytest

from support.firmware import BOARDS, DEMO
from support.report import load
from support.tools import BUILD, ROOT, gmonpull, gmonreport, run

PROGRAMS = ["gmonpull", "gmonreport", "gmonstacks"]
VERSION = re.search(r"bareprof VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
BOARD = "mps2-an385"

DEMO_PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(app C)
{bring}
add_executable(app.elf main.c)
target_compile_options(app.elf PRIVATE -O2)
target_link_libraries(app.elf PRIVATE bareprof::board)
bareprof_enable(app.elf {keywords})
"""

OWN_TOOLCHAIN = """\
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m3 -mthumb -O2")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
"""
OWN_PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(app C)
{bring}
add_library(app STATIC main.c)
add_executable(app.elf startup.c)
target_link_libraries(app.elf PRIVATE app gcc)
target_link_options(app.elf PRIVATE -nostdlib -T${{CMAKE_SOURCE_DIR}}/app.ld)
set(keywords CALLS SEMIHOSTING TIMER CMSDK TIMER_BASE 0x40000000 TIMER_IRQ 8 TIMER_HZ 25000000)
{enable}
"""
ENABLE_BOTH = "bareprof_enable(app CALLS)\nbareprof_enable(app.elf ${keywords})"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and then moved, as a tarball is."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "my tools")


def build(folder, project, toolchain, *options, **how):
    (folder / "CMakeLists.txt").write_text(project)
    out = folder / "out"
    run("cmake", "-S", folder, "-B", out, "-G", "Ninja", "--toolchain", toolchain, *options, **how)
    return out / "app.elf", run("ninja", "-C", out, "-v", "-j2", timeout=600, **how).stdout


def build_own_project(folder, bring, enable, *options, **how):
    shutil.copytree(ROOT / "examples" / "makefile", folder, dirs_exist_ok=True)
    (folder / "toolchain.cmake").write_text(OWN_TOOLCHAIN)
    project = OWN_PROJECT.format(bring=bring, enable=enable)
    elf, commands = build(folder, project, folder / "toolchain.cmake", *options, **how)
    gmonpull(elf, "--qemu", BOARD, "--duration", "0.2s", "--rate", 10000, cwd=folder)
    report = load(elf, folder / "gmon.out")
    assert report.share("filter") == pytest.approx(0.75, abs=0.04)
    assert report.calls("filter") > 200
    return commands


def test_main_job_from_an_installed_copy(prefix, tmp_path):
    shutil.copy(DEMO, tmp_path)
    project = DEMO_PROJECT.format(bring="find_package(bareprof REQUIRED)", keywords="CALLS STACKS")
    toolchain = prefix / "share" / "bareprof" / "boards" / BOARD / "toolchain.cmake"
    elf, commands = build(tmp_path, project, toolchain, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert str(prefix / "bin" / "gmonstacks") in commands
    assert str(ROOT) not in commands

    run(prefix / "bin" / "gmonpull", elf, "--qemu", BOARD, "--rate", 5000, cwd=tmp_path)
    text = run(prefix / "bin" / "gmonreport", elf, "-b", cwd=tmp_path).stdout
    assert re.search(r"2400/2880 +hot_caller", text) and re.search(r"480/2880 +warm_caller", text)
    assert [stack for stack in load(elf, tmp_path / "gmon.out").stacks() if "hot_caller" in stack]


def test_find_package_from_the_users_toolchain_file(prefix, tmp_path):
    environment = dict(os.environ, PATH=f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}")
    bring = f"find_package(bareprof {VERSION} REQUIRED)"
    commands = build_own_project(tmp_path, bring, ENABLE_BOTH, env=environment)
    assert str(prefix) in commands and str(ROOT) not in commands


def test_find_package_refuses_another_version(prefix, tmp_path):
    project = "cmake_minimum_required(VERSION 3.20)\nproject(app NONE)\n"
    (tmp_path / "CMakeLists.txt").write_text(project + "find_package(bareprof 99 REQUIRED)")
    done = run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path, status=1)
    assert f"version: {VERSION}" in done.stderr


def test_fetchcontent_from_a_git_url(tmp_path):
    origin, folder = tmp_path / "origin", tmp_path / "project"
    shutil.copytree(ROOT, origin, ignore=shutil.ignore_patterns(".*", "build*", "tests"))
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=bareprof")
    bring = f"""include(FetchContent)
        FetchContent_Declare(bareprof GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
        FetchContent_MakeAvailable(bareprof)"""
    assert str(ROOT) not in build_own_project(folder, bring, ENABLE_BOTH)


def test_zephyr_module_in_a_build_of_zephyrs_shape(prefix, tmp_path):
    """As in Zephyr, the application is a library, and the module is a folder that is added."""
    bring = f"add_subdirectory([[{prefix}/share/bareprof/zephyr]] module)"
    enable = "bareprof_enable_zephyr(app ${keywords})\n"
    enable += f"target_include_directories(app.elf PRIVATE {ROOT}/target/include)"
    build_own_project(tmp_path, bring, enable)


def test_platformio_manifest_describes_this_version():
    manifest = json.loads((ROOT / "library.json").read_text())
    assert manifest["version"] == VERSION
    assert (ROOT / manifest["build"]["includeDir"] / manifest["headers"]).is_file()


def files_below(folder):
    names = (str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
    return sorted(names)


def test_packages_hold_what_is_installed_and_name_their_libraries(prefix, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, timeout=600)
    (tarball,), (deb,) = tmp_path.glob("*.tar.gz"), tmp_path.glob("*.deb")
    run("tar", "-xf", tarball, cwd=tmp_path)
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    for copy in (tmp_path / tarball.name.removesuffix(".tar.gz"), tmp_path / "deb" / "usr"):
        assert files_below(copy) == files_below(prefix)
        for program in PROGRAMS:
            assert VERSION in run(copy / "bin" / program, "--version").stdout
    depends = run("dpkg-deb", "--field", deb, "Depends").stdout
    for library in "libc6 libdwarf libjansson libprotobuf-c libutf8proc libuv zlib".split():
        assert library in depends


def long_options(program):
    """From the option table in the program's source."""
    sources = "".join(path.read_text() for path in ROOT.glob(f"host/cli/{program}/*.c"))
    names = re.findall(r"""\{(?:\w+|'.'), "([a-z-]+)",\s+(?:OPTION_|NONE|NEEDS|MAY)""", sources)
    assert "help" in names
    return sorted(f"--{name}" for name in names)


def formats():
    return sorted(gmonreport("--help").stdout.split("Formats:")[1].split("\n\n")[0].split())


@pytest.mark.parametrize("program", PROGRAMS)
def test_manual_page_is_well_formed_and_has_every_option(prefix, program):
    page = prefix / "share" / "man" / "man1" / f"{program}.1"
    assert run("mandoc", "-Tlint", "-Wwarning", page).stdout == ""
    tags = re.findall(r"^\.TP\n\\fB(.*)\\fR$", page.read_text().replace("\\-", "-"), re.MULTILINE)
    assert sorted(re.findall(r"--[a-z-]+", " ".join(tags))) == long_options(program)
    if program == "gmonreport":
        assert sorted(tag for tag in tags if not tag.startswith("-")) == formats()


SHELLS = {
    "bash": ("bash --norc", 'source "$SHARE/bash-completion/completions/gmonpull"'),
    "zsh": ("zsh -f", 'fpath+="$SHARE/zsh/site-functions"; autoload compinit; compinit -Du'),
}


def type_until(terminal, keys, expected):
    os.write(terminal, keys.encode())
    screen = ""
    while missing := [word for word in expected if word not in screen]:
        assert select.select([terminal], [], [], 60)[0], f"{missing} did not appear in\n{screen}"
        screen += os.read(terminal, 65536).decode()


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_offers_options_boards_formats_and_files(prefix, tmp_path, shell):
    (tmp_path / "firmware.elf").touch()
    expected = {f"{program} --": long_options(program) for program in PROGRAMS}
    expected |= {"gmonpull a.elf --qemu ": BOARDS, "gmonreport --format ": formats()}
    expected |= {"gmonreport --format=dis": ["assembly"], "gmonpull fi": ["rmware.elf"]}

    path = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    variables = {"PATH": path, "SHARE": prefix / "share", "TERM": "vt100", "HOME": tmp_path}
    terminal, inside = pty.openpty()
    termios.tcsetwinsize(inside, (500, 200))
    command, set_up = SHELLS[shell]
    with subprocess.Popen(
        ["setsid", "--ctty", *command.split()],
        stdin=inside,
        stdout=inside,
        stderr=inside,
        cwd=tmp_path,
        env=variables,
    ) as process:
        try:
            type_until(terminal, f"{set_up}\n", [])
            for number, (line, choices) in enumerate(expected.items()):
                # Ctrl-U clears the line. The new prompt shows that the line editor is listening.
                type_until(
                    terminal, "\x15" * bool(number) + f"PS1=ready''{number}:\n", [f"ready{number}:"]
                )
                type_until(terminal, f"{line}\t\t", choices)
        finally:
            process.kill()
            os.close(terminal)
            os.close(inside)


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_tools_are_position_independent(program):
    assert re.search(r"Type: +DYN", run("readelf", "--file-header", BUILD / "bin" / program).stdout)


@pytest.mark.parametrize(
    "script, program, banner, complaint",
    [
        ("qemu/demo", "cmake", "cmake version 3.16.3", "3.16.3, and this needs 3.20"),
        ("qemu/demo", "qemu-system-arm", "QEMU emulator version 4.2.1 (Debian 1:4.2-3)", "4.2.1"),
        ("tests/run", "qemu-system-arm", "QEMU emulator version 6.2.0", "this needs 7.2"),
        ("tests/run", "openocd", "Open On-Chip Debugger 0.11.0", "this needs 0.12"),
    ],
)
def test_an_old_tool_is_named_before_anything_is_built(
    tmp_path, script, program, banner, complaint
):
    (tmp_path / program).write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
    (tmp_path / program).chmod(0o755)
    changes = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "BAREPROF_BUILD": f"{tmp_path}/build"}
    arguments = ["configure"] if script == "tests/run" else []
    said = run(ROOT / script, *arguments, env=os.environ | changes, status=1).stderr
    assert said.startswith(f"{program} is version") and complaint in said
    assert not (tmp_path / "build").exists()
