"""Two emulators of chips that others wrote, Renode and rp2040js, behind one interface."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support.chips import MHZ, RAM, Chip
from support.firmware import locked
from support.processes import read_until, started
from support.tools import GMONPULL, ROOT, run

RIGS = Path(os.environ.get("BAREPROF_RIGS", ROOT / "build" / "rigs"))
RENODE = "renode-cli=1.16.1"
RP2040JS = "rp2040js@1.4.3"
VERSION = b"Renode, version"  # what it says at the start, and for the command `version`
GDB_PORT = 3333  # in a network namespace of its own

# Renode has no bus faults. A chip takes one for a write below its RAM, as a stack overflows.
FAULT_BELOW_RAM = f"""
belowRam: Python.PythonPeripheral @ sysbus {RAM - 0x1000:#x}
    size: 0x1000
    script: "if request.IsWrite: self.GetMachine()['sysbus.nvic'].SetPendingIRQ(3)"
"""


def _installed(name: str, marker: str, *command: object) -> Path:
    RIGS.mkdir(parents=True, exist_ok=True)
    with locked(RIGS / f"{name}.lock"):
        if not (RIGS / name / marker).exists():
            run(*command, timeout=1800)
    return RIGS / name


def _type(process: subprocess.Popen, *lines: str) -> None:
    process.stdin.write("".join(f"{line}\n" for line in lines).encode())
    process.stdin.flush()


class Rp2040js:
    has_breakpoints = False

    @contextlib.contextmanager
    def loaded(self, chip: Chip, elf: Path) -> Iterator[None]:
        """The firmware, at reset."""
        package = "node_modules/rp2040js"
        prefix = _installed("rp", package, "npm", "install", "--prefix", RIGS / "rp", RP2040JS)
        image = elf.with_suffix(".bin")
        run("arm-none-eabi-objcopy", "-O", "binary", elf, image)
        server = Path(__file__).with_name("rp2040_server.mjs")
        with started("node", server, prefix / package, image, stdin=subprocess.PIPE) as self._node:
            self._port = int(read_until(self._node.stdout, b"\n"))
            yield

    def start(self) -> None:
        _type(self._node, "start")

    def stamp(self, code: int, word: int) -> None:
        """When the core reaches `code`, the emulator writes its time in microseconds to `word`."""
        _type(self._node, f"stamp {code} {word}")

    def read(self, address: int, size: int) -> bytes:
        _type(self._node, f"read {address} {size}")
        return bytes.fromhex(read_until(self._node.stdout, b"\n").decode())

    def pull(self, elf: Path, status: int = 0) -> subprocess.CompletedProcess:
        return run(GMONPULL, elf, "--gdb", f"127.0.0.1:{self._port}", cwd=elf.parent, status=status)


class Renode:
    has_breakpoints = True

    def __init__(self, process: subprocess.Popen, platforms: Path):
        self._process = process
        self._platforms = platforms

    def _command(self, *lines: str) -> str:
        _type(self._process, *lines, "version")
        said = read_until(self._process.stdout, VERSION).decode()
        assert "error" not in said.lower(), said
        return said

    @contextlib.contextmanager
    def loaded(self, chip: Chip, elf: Path) -> Iterator[None]:
        """The firmware at reset, on a core that takes one cycle for an instruction."""
        platform = elf.with_name("chip.repl")
        platform.write_text(f'using "{self._platforms}/{chip.platform}.repl"\n{chip.extra}\n')
        self._core = chip.core
        try:
            self._command(
                "mach create",
                "logLevel 3",
                f"machine LoadPlatformDescription @{platform}",
                f"sysbus LoadELF @{elf}",
                f"{chip.core} VectorTableOffset {chip.flash}",
                f"{chip.nvic} Frequency {chip.hz}",
                f"{chip.core} PerformanceInMips {chip.hz // MHZ}",
            )
            yield
        finally:
            self._command("Clear")

    def start(self) -> None:
        self._command("start")

    def stamp(self, code: int, word: int) -> None:
        now = "int(machine.ElapsedVirtualTime.TimeElapsed.TotalMicroseconds)"
        hook = f"self.SyncTime(); machine.SystemBus.WriteDoubleWord({word}, {now})"
        self._command(f'{self._core} AddHook {code} "{hook}"')

    def read(self, address: int, size: int) -> bytes:
        said = self._command(f"sysbus ReadBytes {address} {size}")
        return bytes.fromhex("".join(re.findall(r"0x(\w\w),", said)))

    def pull(self, elf: Path, status: int = 0) -> subprocess.CompletedProcess:
        self._command(f"machine StartGdbServer {GDB_PORT} true")
        inside = ["nsenter", "-t", self._process.pid, "--user", "--net", "--preserve-credentials"]
        pull = [GMONPULL, elf, "--gdb", f"127.0.0.1:{GDB_PORT}"]
        return run(*inside, *pull, cwd=elf.parent, status=status)


@contextlib.contextmanager
def renode(folder: Path) -> Iterator[Renode]:
    """Its GDB server listens on every interface, so it gets a network with nothing but loopback."""
    install = ["micromamba", "create", "-y", "-p", RIGS / "renode", "-c", "conda-forge", RENODE]
    prefix = _installed("renode", "bin/renode", *install)
    platforms = shutil.copytree(prefix / "share/renode-cli/platforms", folder / "platforms")
    (folder / "scripts").symlink_to(prefix / "share/renode-cli/scripts")
    for path in platforms.glob("cpus/**/*.repl"):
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
