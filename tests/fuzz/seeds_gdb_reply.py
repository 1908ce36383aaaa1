"""Replies of the kinds that GDB servers send."""

import sys
from pathlib import Path

from support.scripted_servers import packet, with_run_lengths

REPLIES = [
    b"PacketSize=4000;QStartNoAckMode+",
    b"T02thread:01;",
    b"W00",
    b"O68690a",
    b"E14",
    b"6250726601000000xxxxxxxx",
    with_run_lengths(b"00000000ffffffff"),
    b'l<xi:include href="core.xml"/><reg name="psp" regnum="18"/><reg name=\'}]\'/>',
]

for number, reply in enumerate(REPLIES):
    (Path(sys.argv[1]) / f"reply-{number}").write_bytes(b"+" + packet(reply) + b"-")
    (Path(sys.argv[1]) / f"payload-{number}").write_bytes(reply)
