"""Writes capture files with made-up contents, independently of our own writer.

    capture = Capture(features=STACKS)
    capture.sample(pc, events=10, stack=[outer_return_address, inner_return_address])
    gmonreport(elf, capture.write(tmp_path / "app.capture"))
"""

import struct
import zlib

CALLS, STACKS, TASKS, TIMING, FAULTED, TIMER_TAKEN = 1, 2, 4, 8, 16, 256
HANDLER_APART, CALLS_CUT_SHORT, EXACT = 1024, 2048, 1 << 20
LATE, MERGED, BEHIND_HANDLER, PERHAPS_BEHIND = 1, 2, 4, 8
MAIN_THREAD, HANDLER, TASK = range(3)
CALL, INTERRUPTED, CUT = range(3)
NONE = 0xFFFFFFFF
FACTS = """features firmware_id timer_hz period handler_ticks fault_pc sample_table_bytes arc_slots
    lost_calls arc_slots_needed timing_hz timing_hook_ticks timing_lost_slots timing_lost_depth
    cycle_model fault_kind fault_target folded_calls lost_events longest_late_ticks
    timer_range_ticks
""".split()


class Capture:
    """By default an event is a millisecond."""

    def __init__(self, **facts):
        self.facts = {"timer_hz": 1_000_000, "period": 1000} | facts
        self.contexts = {(MAIN_THREAD, 0, b"", 0): 0}
        self.frames = {}
        self.samples = []
        self.arcs = []
        self.timings = []
        self.rivals = []
        self.cores = []  # the number and handler ticks of each but core 0
        self.order = []
        self.timelines = []  # see timeline.py

    def context(self, kind, number, name=b"", core=0):
        return self.contexts.setdefault((kind, number, name, core), len(self.contexts))

    def caller(self, stack):
        """`stack` is outermost first: return addresses, or pairs of a frame's kind and address."""
        caller = NONE
        for frame in stack:
            kind, address = frame if isinstance(frame, tuple) else (CALL, frame)
            caller = self.frames.setdefault((address, caller, kind), len(self.frames))
        return caller

    def sample(
        self, pc, events=1, stack=(), context=0, masked=False, period=None, variance=0, flags=0
    ):
        caller = self.caller(stack)
        flags |= LATE * masked | MERGED * (variance > 0)
        period = period or self.facts["period"]
        self.samples.append((pc, context, caller, period, flags, events, variance))

    def arc(self, return_address, callee, calls=1):
        self.arcs.append((return_address, callee, calls))

    def timing(self, address, hits, own, total, minimum=0, mean=0, maximum=0, region=False):
        self.timings.append((address, region, hits, own, total, minimum, mean, maximum))

    def sample_in_order(self, pc):
        self.sample(pc)
        self.order.append((pc, 0, NONE, 0, 1))

    def rival(self, number, core=0):
        self.rivals.append((number, core))

    def write(self, path):
        sections = [
            (b"fact", "<Q", [(self.facts.get(name, 0),) for name in FACTS]),
            (b"ctxt", "<IQ32sI", self.contexts),
            (b"fram", "<QII", self.frames),
            (b"smpl", "<QIIIIQd", self.samples),
            (b"ordr", "<QIIIQ", self.order),
            (b"arcs", "<QQQ", self.arcs),
            (b"timg", "<QIQ5d", self.timings),
            (b"rivl", "<II", self.rivals),
            (b"core", "<IQ", self.cores),
        ]
        body = b"".join(
            struct.pack("<4sII", tag, struct.calcsize(code), len(items))
            + b"".join(struct.pack(code, *item) for item in items)
            for tag, code, items in sections
        )
        for timeline in map(bytes, self.timelines):
            body += struct.pack("<4sII", b"time", 1, len(timeline)) + timeline
        content = b"bareprof\r\n\x89\n" + struct.pack("<IQ", 2, 24 + len(body) + 4) + body
        path.write_bytes(content + struct.pack("<I", zlib.crc32(content)))
        return path
