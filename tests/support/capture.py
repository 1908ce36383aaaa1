"""Writes capture files with made-up contents, independently of our own writer.

    capture = Capture(features=STACKS)
    capture.sample(pc, events=10, stack=[outer_return_address, inner_return_address])
    gmonreport(elf, capture.write(tmp_path / "app.capture"))
"""

import struct
import zlib

CALLS, STACKS, TASKS, TIMING, FAULTED, TIMER_TAKEN = 1, 2, 4, 8, 16, 256
MAIN_THREAD, HANDLER, TASK = range(3)
CALL, INTERRUPTED, CUT = range(3)
NONE = 0xFFFFFFFF
FACTS = """features firmware_id timer_hz period handler_ticks fault_pc sample_table_bytes arc_slots
    lost_calls arc_slots_needed timing_hz timing_hook_ticks timing_lost_slots timing_lost_depth
""".split()


class Capture:
    """By default an event is a millisecond."""

    def __init__(self, **facts):
        self.facts = {"timer_hz": 1_000_000, "period": 1000} | facts
        self.contexts = {(MAIN_THREAD, 0, b""): 0}
        self.frames = {}
        self.samples = []
        self.arcs = []
        self.timings = []

    def context(self, kind, number, name=b""):
        return self.contexts.setdefault((kind, number, name), len(self.contexts))

    def sample(self, pc, events=1, stack=(), context=0, masked=False, period=None, variance=0):
        """`stack` is outermost first: return addresses, or pairs of a frame's kind and address."""
        caller = NONE
        for frame in stack:
            kind, address = frame if isinstance(frame, tuple) else (CALL, frame)
            caller = self.frames.setdefault((address, caller, kind), len(self.frames))
        flags = masked | (variance > 0) << 1
        period = period or self.facts["period"]
        self.samples.append((pc, context, caller, period, flags, events, variance))

    def arc(self, return_address, callee, calls=1):
        self.arcs.append((return_address, callee, calls))

    def timing(self, address, hits, own, total, minimum=0, mean=0, maximum=0, region=False):
        self.timings.append((address, region, hits, own, total, minimum, mean, maximum))

    def write(self, path):
        lists = [
            ("Q", [(self.facts.get(name, 0),) for name in FACTS]),
            ("IQ32s", self.contexts),
            ("QII", self.frames),
            ("QIIIIQd", self.samples),
            ("QQQ", self.arcs),
            ("QIQ5d", self.timings),
        ]
        body = b"".join(
            struct.pack("<I", len(items)) + b"".join(struct.pack(f"<{code}", *i) for i in items)
            for code, items in lists
        )
        content = b"bareprof\r\n\x89\n" + struct.pack("<IQ", 1, 24 + len(body) + 4) + body
        path.write_bytes(content + struct.pack("<I", zlib.crc32(content)))
        return path
