"""The Windows programs, under Wine."""

import contextlib
import os
import shlex
import subprocess

from support.tools import BUILD, run

PROGRAMS = ["gmonpull", "gmonreport", "gmonstacks"]
FOLDER = BUILD / "windows"

# With these overrides Wine does not offer to download .NET and a browser.
SETTINGS = {
    "WINEPREFIX": str(FOLDER / "wine"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=",
    "LC_ALL": "C.UTF-8",
}


def command(program, *arguments):
    settings = [f"{name}={value}" for name, value in SETTINGS.items()]
    return ["env", *settings, "wine", program, *arguments]


def tool(name, *arguments):
    return command(FOLDER / "bin" / f"{name}.exe", *arguments)


def path(host_path):
    """As a Windows user types it."""
    return "Z:" + str(host_path).replace("/", "\\")


@contextlib.contextmanager
def running():
    """Keeps this prefix's server and services up. Without that, each program would start them, and
    they would hold its pipes open."""
    environment = os.environ | SETTINGS
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    (FOLDER / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], env=environment, check=True, **quiet)
    try:
        subprocess.run(["wine", "wineboot"], env=environment, check=True, **quiet)
        yield
    finally:
        run("wineserver", "--kill", env=environment, status=None)


def make_stand_in(folder):
    """A build folder whose programs are the Windows ones, for tests that were written for any
    system. There is no Windows QEMU here, so a pull from QEMU stays with the native gmonpull."""
    (folder / "bin").mkdir(parents=True)
    for entry in BUILD.iterdir():
        if entry.name != "bin":
            (folder / entry.name).symlink_to(entry)
    for name in PROGRAMS:
        native = shlex.quote(str(BUILD / "bin" / name))
        script = folder / "bin" / name
        script.write_text(
            "#!/bin/sh\n"
            f'case " $* " in *" --qemu"*|*" --link "*) exec {native} "$@";; esac\n'
            f'exec {shlex.join(map(str, tool(name)))} "$@"\n'
        )
        script.chmod(0o755)
