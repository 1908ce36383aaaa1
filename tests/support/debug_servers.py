"""Real debug servers in front of QEMU: its own GDB stub, and OpenOCD through the virtual probe."""

import contextlib
import re
import socket
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

from support.firmware import describe_board
from support.processes import started, wait_until
from support.symbols import Symbols
from support.tools import BUILD, ROOT

VIRTUAL_PROBE = BUILD / "tests" / "bin" / "virtual_probe"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
SEMIHOSTING_CALL = b"\xab\xbe"

# 8 million instructions a second, held to the host's clock. QEMU then sleeps most of the time.
REAL_TIME = "shift=7,align=on,sleep=on"


def listen():
    return socket.create_server(("127.0.0.1", 0))


def address_of(listener):
    return f"127.0.0.1:{listener.getsockname()[1]}"


def _qemu(board, elf, icount):
    """`board` is a bundled one, or QEMU's command for another."""
    command = list(describe_board(board).qemu if isinstance(board, str) else board)
    if icount:
        command[command.index("-icount") + 1] = icount
    return command + ["-serial", "null"] + (["-kernel", elf] if elf else [])


@contextlib.contextmanager
def qemu_gdb(board, elf, *arguments, at_reset=False, icount=None):
    """Runs an ELF, and gives the "host:port" of QEMU's GDB stub. From `at_reset`, gmonpull keeps
    every call, and ends when the firmware exits. `icount` replaces the board's own pace."""
    with listen() as listener:
        stub = f"socket,id=stub,fd={listener.fileno()},server=on,wait=off,nodelay=on"
        command = _qemu(board, elf, icount) + ["-chardev", stub, "-gdb", "chardev:stub"]
        console = "gdb" if at_reset else "native"
        command += ["-semihosting-config", f"enable=on,userspace=on,target={console}", *arguments]
        command += ["-S"] * at_reset
        with started(*command, pass_fds=[listener.fileno()], **QUIET):
            yield address_of(listener)


class VirtualProbe:
    """tests/probe/main.c lists the commands. `script` is for OpenOCD."""

    def __init__(self, process, script):
        self._process = process
        self.script = script

    def command(self, *words):
        """Returns the counts so far: halts, bytes_read, bytes_written, stray_writes, ..."""
        print(*words, file=self._process.stdin, flush=True)
        pairs = re.findall(r"(\w+)=(\d+)", self._process.stdout.readline())
        assert pairs, "the virtual probe has ended"
        return SimpleNamespace(**{name: int(value) for name, value in pairs})

    def counts(self):
        return self.command("counts")

    def describe(self, elf):
        """Tells it where the semihosting calls are, and which memory is the runtime's."""
        symbols = Symbols(elf)
        for symbol in symbols.all:
            if symbol.kind == "FUNC" and symbol.name.startswith("bareprof_"):
                start = symbols.file_offset(symbol.address)
                for offset in range(0, symbol.size, 2):
                    if symbols.content.startswith(SEMIHOSTING_CALL, start + offset):
                        self.command("bkpt", symbol.address + offset)
            elif re.fullmatch(
                "bareprof_(control|samples|arcs|timing.*|timeline)(_by_core)?", symbol.name
            ):
                self.command("allow", symbol.address, symbol.address + symbol.size)


@contextlib.contextmanager
def virtual_probe(board, elf, run=True, blank=False, icount=REAL_TIME):
    """A Cortex-M board with a probe on it. A `blank` one has not been programmed yet."""
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(listen())
        gdb, qtest = socket.socketpair(), socket.socketpair()
        command = _qemu(board, None if blank else elf, icount) + ["-accel", "tcg", "-S"]
        command += ["-chardev", f"socket,id=stub,fd={gdb[1].fileno()}", "-gdb", "chardev:stub"]
        command += ["-chardev", f"socket,id=bus,fd={qtest[1].fileno()}"]
        command += ["-object", "qtest,id=qtest,chardev=bus,log=none"]
        theirs = [gdb[1].fileno(), qtest[1].fileno()]
        stack.enter_context(started(*command, pass_fds=theirs, **QUIET))

        ours = [listener.fileno(), gdb[0].fileno(), qtest[0].fileno()]
        pipes = {"stdin": subprocess.PIPE, "text": True}
        process = stack.enter_context(started(VIRTUAL_PROBE, *ours, pass_fds=ours, **pipes))
        for end in (*gdb, *qtest):
            end.close()

        script = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "board.cfg"
        port = listener.getsockname()[1]
        script.write_text(f"set PROBE_PORT {port}\nsource {{{ROOT}/tests/probe/openocd.cfg}}\n")
        probe = VirtualProbe(process, script)
        probe.describe(elf)
        if run and not blank:
            probe.command("run")
        yield probe


class OpenOCD:
    """`tcl` and `gdb` are the "host:port" of each."""

    def __init__(self, process, ports):
        self.process = process
        self.tcl = f"127.0.0.1:{ports['tcl']}"
        self.gdb = f"127.0.0.1:{ports['gdb']}"
        self._connection = socket.create_connection(("127.0.0.1", int(ports["tcl"])), timeout=60)

    def close(self):
        self._connection.close()

    def ask(self, script):
        self._connection.sendall(script.encode() + b"\x1a")
        reply = b""
        while not reply.endswith(b"\x1a"):
            more = self._connection.recv(65536)
            assert more, "OpenOCD has ended"
            reply += more
        return reply[:-1].decode()

    def words(self, address, count):
        return [int(word, 16) for word in self.ask(f"read_memory {address} 32 {count}").split()]

    def state(self):
        return self.ask("chip.cpu arp_poll; chip.cpu curstate")


@contextlib.contextmanager
def openocd(probe, *commands):
    """Runs in the folder of the probe's script. `commands` come before `init`."""
    ports = "bindto 127.0.0.1; telnet_port disabled; tcl_port 0; gdb_port 0"
    command = ["openocd", "-c", ports, "-f", probe.script]
    command += [word for text in commands for word in ("-c", text)]
    log = probe.script.with_suffix(".log")

    def listening():
        assert process.poll() is None, log.read_text()
        found = re.findall(r"Listening on port (\d+) for (\w+)", log.read_text())
        return len(found) == 2 and {kind: port for port, kind in found}

    with log.open("w") as output:
        with started(*command, stdout=output, stderr=output, cwd=log.parent) as process:
            wait_until(listening)
            with contextlib.closing(OpenOCD(process, listening())) as server:
                yield server
