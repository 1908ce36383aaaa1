"""Firmware that names only its chip, and two emulators of such chips: Renode and rp2040js."""

import contextlib
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pytest import approx

from support.accuracy import noise
from support.firmware import FIRMWARE, locked
from support.processes import read_until, started
from support.tools import BUILD, GMONPULL, ROOT, run

RIGS = Path(os.environ.get("BAREPROF_RIGS", ROOT / "build" / "rigs"))
RENODE = "renode-cli=1.16.1"
RP2040JS = "rp2040js@1.4.3"
VERSION = b"Renode, version"  # what it says at the start, and for the command `version`
GDB_PORT = 3333  # in a network namespace of its own

MAKEFILE = """\
CC = ccache arm-none-eabi-gcc
CFLAGS = {flags} -O2 -I{root}/boards/include $(BAREPROF_CFLAGS)
BAREPROF = {keywords}
BAREPROF_BUILD = runtime
include {root}/target/bareprof.mk
app.elf: {sources} $(BAREPROF_OBJECTS)
\t$(BAREPROF_LINK) $(CC) $(CFLAGS) $(BAREPROF_LDFLAGS) {link} $^ -o $@
"""


@dataclass(frozen=True)
class Chip:
    """What a project knows of its chip. Nothing here comes from the runtime's table."""

    part: str
    cpu: str
    hz: int
    vector: str
    irq: int
    ram_kib: int
    platform: str = None  # Renode's
    flash: int = 0x08000000
    extra: str = ""  # more of the platform's description


MHZ = 10**6
PASSES = 600  # of the loop in chips/main.c, one a millisecond
F407 = Chip("STM32F407VG", "cortex-m4", 72 * MHZ, "TIM5_IRQHandler", 50, 128, "stm32f4")


def assert_loop_is_profiled(report, instructions_a_second):
    """A pass has 1,250 instructions in `sense` and 3,750 in `filter`."""
    summary = report.summary
    assert summary.seconds == approx(PASSES / 1000, rel=0.015), summary.seconds
    assert (report.calls("sense"), report.calls("filter")) == (PASSES, PASSES)
    for name, instructions in ("sense", 1250), ("filter", 3750):
        share = instructions * 1000 / instructions_a_second
        assert report.share(name) == approx(share, abs=noise(share, summary.events)), report.share(
            name
        )


def compiler_flags(chip):
    flags = f"-mcpu={chip.cpu} -mthumb -ffunction-sections -DBOARD_CPU_HZ={chip.hz}"
    flags += f" -DVECTOR={chip.vector} -DVECTOR_IRQ={chip.irq}"
    return flags + " -DWAIT_FOR_HOST" * (chip.part == "RP2040")


def link_flags(chip):
    flags = "-nostartfiles --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections"
    flags += f",--defsym=flash_origin={chip.flash},--defsym=ram_origin=0x20000000"
    return flags + f",--defsym=ram_bytes={chip.ram_kib}K -T {FIRMWARE}/chips/app.ld"


def build(chip, folder, keywords, sources=("chips/main.c",), flags=""):
    flags, link = f"{flags} {compiler_flags(chip)}", link_flags(chip)
    paths = " ".join(str(FIRMWARE / source) for source in ("chips/startup.c", *sources))
    (folder / "Makefile").write_text(
        MAKEFILE.format(root=ROOT, flags=flags, keywords=keywords, sources=paths, link=link)
    )
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run("make", "-C", folder, env=dict(os.environ, PATH=path, CCACHE_NOHASHDIR="1"))
    return folder / "app.elf"


def _installed(name, marker, *command):
    RIGS.mkdir(parents=True, exist_ok=True)
    with locked(RIGS / f"{name}.lock"):
        if not (RIGS / name / marker).exists():
            run(*command, timeout=1800)
    return RIGS / name


def pull_from_rp2040js(elf, *options):
    package = "node_modules/rp2040js"
    prefix = _installed("rp", package, "npm", "install", "--prefix", RIGS / "rp", RP2040JS)
    image = elf.with_suffix(".bin")
    run("arm-none-eabi-objcopy", "-O", "binary", elf, image)
    server = Path(__file__).with_name("rp2040_server.mjs")
    with started("node", server, prefix / package, image) as node:
        address = f"127.0.0.1:{int(node.stdout.readline())}"
        return run(GMONPULL, elf, "--gdb", address, *options, cwd=elf.parent)


class Renode:
    def __init__(self, process, platforms):
        self._process = process
        self._platforms = platforms

    def _command(self, *lines):
        self._process.stdin.write("\n".join([*lines, "version", ""]).encode())
        self._process.stdin.flush()
        said = read_until(self._process.stdout, VERSION).decode()
        assert "error" not in said.lower(), said

    def pull(self, chip, elf, *options):
        """Profiles the firmware from reset, at one instruction a cycle."""
        platform = elf.with_suffix(".repl")
        platform.write_text(f'using "{self._platforms}/{chip.platform}.repl"\n{chip.extra}\n')
        self._command(
            "mach create",
            "logLevel 3",
            f"machine LoadPlatformDescription @{platform}",
            f"sysbus LoadELF @{elf}",
            f"cpu VectorTableOffset {chip.flash}",
            f"nvic Frequency {chip.hz}",
            f"cpu PerformanceInMips {chip.hz // 10**6}",
            f"machine StartGdbServer {GDB_PORT} true",
        )
        inside = ["nsenter", "-t", self._process.pid, "--user", "--net", "--preserve-credentials"]
        try:
            pull = [GMONPULL, elf, "--gdb", f"127.0.0.1:{GDB_PORT}", *options]
            return run(*inside, *pull, cwd=elf.parent)
        finally:
            self._command("Clear")


@contextlib.contextmanager
def renode(folder):
    """Its GDB server listens on every interface, so it gets a network with nothing but loopback."""
    install = ["micromamba", "create", "-y", "-p", RIGS / "renode", "-c", "conda-forge", RENODE]
    prefix = _installed("renode", "bin/renode", *install)
    platforms = shutil.copytree(prefix / "share/renode-cli/platforms", folder / "platforms")
    (folder / "scripts").symlink_to(prefix / "share/renode-cli/scripts")
    for path in platforms.glob("cpus/*.repl"):
        # These lines download names for registers, which only the log would use.
        path.write_text(re.sub(r"ApplySVD .*", 'Tag <0xfffffff0 4> "none"', path.read_text()))
    environment = dict(os.environ, CONDA_PREFIX=str(prefix), DOTNET_ROOT=f"{prefix}/lib/dotnet")
    environment.update(XDG_CONFIG_HOME=str(folder), TMPDIR=str(folder))
    apart = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    command = [prefix / "bin" / "renode", "--console", "--disable-gui", "--plain"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with started(*apart, *command, **pipes, env=environment, cwd=folder) as process:
        read_until(process.stdout, VERSION)
        yield Renode(process, platforms / "cpus")
