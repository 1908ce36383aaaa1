"""Servers that fail. Each ends in one clear error, and an earlier profile survives."""

import itertools
import socket

import pytest

from support.debug_servers import address_of
from support.rounds import firmware
from support.scripted_servers import PacketSocket, packet, serving
from support.tools import gmonpull

pytestmark = pytest.mark.host
SOURCES = ["--openocd", "--gdb"]


@pytest.fixture
def fails(tmp_path):
    def check(*arguments):
        gmon = tmp_path / "gmon.out"
        gmon.write_text("earlier")
        errors = gmonpull(firmware(), *arguments, "-o", gmon, status=1, timeout=30).stderr
        assert gmon.read_text() == "earlier" and errors.count("\n") == 1
        return errors

    return check


def silent(connection):
    while connection.recv(4096):
        pass


def hanging_up(connection):
    connection.recv(4096)


def babbling(connection):
    while True:
        connection.sendall(b"$" + b"babble " * 10000)


def tcl(answer):
    """`answer` gives the reply to a request, or None for that of a sound server."""

    def handle(connection):
        while request := connection.recv(65536).decode():
            usual = "0 running" if "curstate" in request else "0 read_memory"
            connection.sendall((answer(request) or usual).encode() + b"\x1a")

    return handle


def gdb(**replies):
    """Replies by a request's first letter."""
    replies = {"?": b"S05", "\x03": b"S02", "c": None} | replies

    def handle(connection):
        client = PacketSocket(connection)
        while True:
            reply = replies.get(client.receive()[:1].decode(), b"")
            connection.sendall(b"+" + (b"" if reply is None else packet(reply)))

    return handle


@pytest.mark.parametrize("source", SOURCES)
def test_a_refused_connection(fails, source):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # so that no other test's server can get the port
        assert "refused" in fails(source, address_of(held)).lower()


@pytest.mark.parametrize(
    "source, handle", itertools.product(SOURCES, [silent, hanging_up, babbling])
)
def test_a_server_that_is_none(fails, source, handle):
    with serving(handle) as address:
        errors = fails(source, address)
    assert address in errors and "Is that" in errors


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("address", ["127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:port"])
def test_a_bad_address(fails, source, address):
    assert "HOST:PORT" in fails(source, address)


@pytest.mark.parametrize(
    "asked, reply, message",
    [
        ("info commands", "Open On-Chip Debugger\r\n> ", "not one of Tcl's"),
        ("info commands", "0 ", "older than 0.12"),
        ("curstate", "-4 ", "could not find a target"),
        ("{read_memory", "1 0x66725062 0x1\nread_memory: failed to read", "failed to read"),
        ("{read_memory", "0 0x66725062 0x1", "did not give"),
    ],
)
def test_replies_from_openocd(fails, asked, reply, message):
    with serving(tcl(lambda request: reply if asked in request else None)) as address:
        assert message in fails("--openocd", address)


def test_flashing_that_fails(fails):
    log = "1 ** Programming Started **\nError: flash is write-protected\n** Programming Failed **"
    with serving(tcl(lambda request: log if "program" in request else None)) as address:
        assert "write-protected" in fails("--openocd", address, "--flash")


@pytest.mark.parametrize(
    "replies, message",
    [
        ({"?": b"W00", "v": b"E01"}, "finds no target"),
        ({"m": b"E14"}, "answered 'E14'"),
        ({"m": b"00" * 4096}, "could not read"),
        ({"m": b"E01", "c": b"X1d"}, "no longer has the target"),
    ],
)
def test_replies_from_a_gdb_server(fails, replies, message):
    with serving(gdb(**replies)) as address:
        assert message in fails("--gdb", address)
