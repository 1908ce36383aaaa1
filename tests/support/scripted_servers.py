"""Servers that behave as others are known to, or as none should."""

import contextlib
import re
import select
import socket
import struct
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from support.debug_servers import address_of, listen


@contextlib.contextmanager
def serving(handle):
    """Gives the "host:port" of a server that hands its one connection to `handle`."""
    failures = []

    def serve(listener):
        try:
            with listener.accept()[0] as connection, contextlib.suppress(ConnectionError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                handle(connection)
        except Exception as failure:
            failures.append(failure)

    with listen() as listener:
        listener.settimeout(30)
        thread = threading.Thread(target=serve, args=[listener], daemon=True)
        thread.start()
        try:
            yield address_of(listener)
        finally:
            thread.join(30)
            if failures:
                raise failures[0]


def packet(payload):
    return b"$%s#%02x" % (payload, sum(payload) % 256)


def with_run_lengths(payload):
    """Runs of up to six, which need none of the counts that the protocol forbids."""
    return re.sub(rb"(.)\1{3,5}", lambda run: run[1] + b"*%c" % (len(run[0]) + 28), payload)


class PacketSocket:
    def __init__(self, connection):
        self.connection = connection
        self._input = b""

    def _match(self):
        return re.search(rb"\$([^#]*)#..|[\x03-]", self._input, re.DOTALL)

    def ready(self):
        return self._match() is not None

    def fill(self):
        more = self.connection.recv(65536)
        self._input += more
        return bool(more)

    def receive(self):
        """A payload, an interrupt or a refusal."""
        while not (found := self._match()):
            if not self.fill():
                raise ConnectionError
        self._input = self._input[found.end() :]
        return found[0] if found[1] is None else found[1]


@dataclass
class Quirks:
    packet_size: int = 0x1000
    no_ack: bool = False
    failed_read: bytes = b"E01"  # None: zeros
    on_connect: str = "halt"  # or "reset", "scan", "nothing"
    on_detach: str = "resume"  # or "stay", "unknown"
    on_close: str = "stay"  # or "resume"
    stop: bytes = b"T02"  # in answer to an interrupt
    needs_features: bool = False  # a bare qSupported is the end of it
    non_stop: bool = False  # offered; a client that leaves during `c` blocks the server for good
    poll_seconds: float = 0  # between its looks for an interrupt
    takes_refusals: bool = True  # or else a "-" is the end of it
    run_lengths: bool = False
    short_reads: bool = False
    chatter: bool = False  # console packets between the others
    line_noise: bool = False  # some packets are damaged, each way
    fail_every: int = 11  # reads
    reads_until_drop: int = None
    boot_rom: bool = False  # the core is found in one, and flash reads as zeros until it runs on


class QuirkyServer:
    """Another GDB server's manners, in front of QEMU's stub. It asserts that the client keeps to
    what every server can do."""

    def __init__(self, qemu_address, quirks):
        host, port = qemu_address.split(":")
        connection = socket.create_connection((host, int(port)), timeout=30)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._qemu = PacketSocket(connection)
        self.quirks = quirks
        self.halts = self.reads = self._packets = 0
        self._attached = quirks.on_connect != "scan"
        self._scanned = self._awaited = self._non_stop = self.running = False
        self._continued = 0
        self._acknowledging = True
        connection.sendall(packet(b"qAttached"))
        while self._qemu.receive().startswith(b"T"):  # QEMU 7.2 announces that we have halted it
            pass
        if not quirks.boot_rom:
            self._resume()

    def halt_and_count(self, address):
        """Adds one to a word of the target's memory."""
        self._halt()
        word = int.from_bytes(bytes.fromhex(self._ask(b"m%x,4" % address).decode()), "little")
        self._ask(b"M%x,4:" % address + (word + 1).to_bytes(4, "little").hex().encode())

    def _ask(self, request):
        """Reads work while the target runs, as they do on hardware."""
        was_running = self.running
        self._halt()
        self._qemu.connection.sendall(packet(request))
        reply = self._qemu.receive()
        if was_running:
            self._resume()
        return reply

    def _halt(self):
        if self.running:
            self._qemu.connection.sendall(b"\x03")
            self._qemu.receive()
            self.running = False

    def _resume(self):
        if not self.running:
            self._qemu.connection.sendall(packet(b"c"))
            self.running = True

    def _send(self, payload):
        self._last = packet(with_run_lengths(payload) if self.quirks.run_lengths else payload)
        noisy = self.quirks.line_noise and self._packets % 7 == 3
        chatter = packet(b"O" + b"still here\n".hex().encode()) * self.quirks.chatter
        self._client.connection.sendall(
            chatter + (self._last[:-2] + b"zz" if noisy else self._last)
        )

    def _read(self, request):
        address, size = (int(number, 16) for number in request[1:].split(b","))
        assert size <= (self.quirks.packet_size - 4) // 2 and (address | size) % 4 == 0, request
        self.reads += 1
        if self.reads == self.quirks.reads_until_drop:
            raise ConnectionError
        if self.reads % self.quirks.fail_every == 0:
            return b"00" * size if self.quirks.failed_read is None else self.quirks.failed_read
        size = min(size, 0x1FE if self.quirks.short_reads else size)
        pieces = (
            (at, min(0x800, address + size - at)) for at in range(address, address + size, 0x800)
        )
        return b"".join(self._ask(b"m%x,%x" % piece) for piece in pieces)

    def _answer(self, request):
        quirks = self.quirks
        assert len(request) + 4 <= quirks.packet_size
        assert not re.match(rb"qCRC|[xXkR]", request), request
        if request.startswith(b"qSupported"):
            listed = re.fullmatch(rb"qSupported:[^;]+(;[^;]+)*", request)
            assert listed or not quirks.needs_features, request
            features = b";QStartNoAckMode+" * quirks.no_ack + b";QNonStop+" * quirks.non_stop
            return b"PacketSize=%x" % quirks.packet_size + features
        if request == b"QNonStop:1" and quirks.non_stop:
            self._non_stop = True
            return b"OK"
        if request == b"vCont;c" and self._non_stop:
            self._resume()
            return b"OK"
        if request == b"QStartNoAckMode" and quirks.no_ack:
            self._acknowledging = False
            return b"OK"
        if request.startswith(b"qRcmd,"):
            self._scanned = bytes.fromhex(request[6:].decode()) == b"swdp_scan"
            self._client.connection.sendall(packet(b"O" + b"Targets:\n".hex().encode()))
            return b"1 ARM Cortex-M\n".hex().encode()
        if request == b"vAttach;1" and self._scanned:
            self._attached = True
            self._halt()
            return b"T05"
        if not self._attached:
            return b"W00" if request == b"?" else b"EFF"
        if request == b"?":
            return b"S05"
        if request.startswith(b"D") and quirks.on_detach != "unknown":
            if quirks.on_detach == "resume":
                self._resume()
            return b"OK"
        if request == b"c":
            self._awaited = True
            self._continued = time.monotonic()
            return self._resume()
        if quirks.boot_rom and not self._continued:
            if request == b"g":
                registers = self._ask(request)
                return registers[: 15 * 8] + b"ee00ff1f" + registers[16 * 8 :]
            if flash := re.fullmatch(rb"m\w{1,7},(\w+)", request):
                return b"00" * int(flash[1], 16)
        if request.startswith(b"m"):
            return self._read(request)
        if request.startswith(b"M"):
            return self._write(request)
        return self._ask(request) if request[:1] in b"gZz" else b""

    def _write(self, request):
        address, digits = re.fullmatch(rb"M(\w+),\w+:(\w+)", request).groups()
        for offset in range(0, len(digits), 0x800):
            piece = digits[offset : offset + 0x800]
            self._ask(b"M%x,%x:%s" % (int(address, 16) + offset // 2, len(piece) // 2, piece))
        return b"OK"

    def _take(self, request):
        client = self._client.connection
        if request == b"-":
            assert self.quirks.takes_refusals
            client.sendall(self._last)
        elif request == b"\x03":
            if self._awaited:
                if period := self.quirks.poll_seconds:
                    time.sleep(period - (time.monotonic() - self._continued) % period)
                self.halts += 1
                self._awaited = False
                self._halt()
                self._send(self.quirks.stop)
        else:
            assert not self._awaited, f"{request} came while the target ran"
            self._packets += 1
            if self.quirks.line_noise and self._packets % 7 == 5:
                client.sendall(b"-")
                return
            client.sendall(b"+" * self._acknowledging)
            if (reply := self._answer(request)) is not None:
                self._send(reply)

    def __call__(self, connection):
        self._client = PacketSocket(connection)
        if self.quirks.on_connect in ("halt", "reset"):
            self._halt()
        if self.quirks.on_connect == "reset":
            self._ask(b"qRcmd," + b"system_reset".hex().encode())
        with self._qemu.connection:
            with contextlib.suppress(ConnectionError):
                self._relay()
            assert not (self.quirks.non_stop and self._awaited), "it would take no second client"
            if self.quirks.on_close == "resume":
                self._resume()

    def _relay(self):
        while True:
            while self._client.ready():
                self._take(self._client.receive())
            sources = [self._client.connection, self._qemu.connection]
            readable = select.select(sources, [], [], 30)[0]
            assert readable, "the client has gone quiet"
            if self._client.connection in readable and not self._client.fill():
                return
            if self._qemu.connection in readable and self._qemu.fill() and self._qemu.ready():
                self.running = self._awaited = False
                self._send(self._qemu.receive())


SERVERS = {
    "openocd": Quirks(0x4000, no_ack=True, failed_read=None, on_detach="stay", chatter=True),
    # Up to 0.39 and with --persist, pyOCD leaves the target as it is when a client goes.
    "pyocd": Quirks(
        0x800, no_ack=True, on_detach="stay", needs_features=True, non_stop=True, short_reads=True
    ),
    "probe-rs": Quirks(
        0x1000,
        failed_read=b"E79",
        on_detach="stay",
        stop=b"S02",
        needs_features=True,
        poll_seconds=0.01,
        takes_refusals=False,
        run_lengths=True,
    ),
    "black-magic": Quirks(0x400, on_connect="scan", line_noise=True),
    "st-util": Quirks(
        0x3FFF, False, b"", "reset", "unknown", on_close="resume", stop=b"S05", poll_seconds=0.1
    ),
    "j-link": Quirks(0x4000, no_ack=True, on_connect="nothing", on_detach="stay", stop=b"T05"),
}


def with_clustered_histograms(gmon):
    """A gmon.out of OpenOCD 0.12's `profile`, as later versions write it: there is a histogram for
    each run of samples that lie less than 32 bytes apart, and none for the space between."""
    low, _, bins = struct.unpack_from("<3I", gmon, 21)
    counts = struct.unpack_from(f"<{bins}H", gmon, 53)
    clusters = []
    for index in (index for index, count in enumerate(counts) if count):
        if clusters and index - clusters[-1][1] < 16:
            clusters[-1][1] = index
        else:
            clusters.append([index, index])
    records = [
        struct.pack("<B3I", 0, low + 2 * first, low + 2 * last + 2, last + 1 - first)
        + gmon[33:53]
        + gmon[53 + 2 * first : 55 + 2 * last]
        for first, last in clusters
    ]
    return gmon[:20] + b"".join(records), len(records)


class LaterOpenOCD:
    """Passes requests to a real OpenOCD. `bursts` lists how many histograms each `profile` wrote,
    and `single_reads` counts the requests for DWT_PCSR since the first. The first of those
    requests meets a hitch of `stall` seconds."""

    def __init__(self, server, stall):
        self._server = server
        self._stall = stall
        self.bursts = []
        self.single_reads = 0

    def __call__(self, connection):
        while request := connection.recv(65536).decode():
            reply = self._server.ask(request.removesuffix("\x1a"))
            if "0xe000101c" in request:
                self.single_reads += bool(self.bursts)
                time.sleep(self._stall)
                self._stall = 0
            if burst := re.search(r'profile \d+ "(.*?)"', request):
                path = Path(burst[1])
                gmon, histograms = with_clustered_histograms(path.read_bytes())
                path.write_bytes(gmon)
                self.bursts.append(histograms)
            connection.sendall(reply.encode() + b"\x1a")
