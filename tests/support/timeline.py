"""Made-up timelines for a Capture, written independently of our own writer.

timeline = Timeline(capture)
tick = timeline.handler(15)
timeline.add(100, ENTER, tick)
timeline.add(130, EXIT)
"""

import struct

from support.capture import HANDLER, TASK, TASKS

CONTEXT, REGION, FUNCTION, LABEL, OBJECT = range(5)
ENTER, EXIT, SWITCH, RUNNING, READY, WAIT, BEGIN, END, MARK, VALUE = range(10)
MASK, UNMASK, SAMPLE, SLEEP, WAKE, GAP, PAUSE, TRIGGER = range(10, 18)
OTHER, DELAY, MUTEX, SEMAPHORE, QUEUE, EVENT = range(6)
BY_CALL, BY_FAULT, BY_BUDGET = range(3)


def leb128(number):
    packed = bytearray()
    while number >= 0x80:
        packed.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(packed) + bytes([number])


class Timeline:
    """By default a tick is a microsecond."""

    def __init__(self, capture, hz=1_000_000, core=0):
        self.capture, self.hz, self.core = capture, hz, core
        self.subjects = []
        self.places = {}
        self.events = bytearray()
        self.time = 0
        capture.timelines.append(self)

    def subject(self, kind, key, name=b"", name_at=0, budget=0, whole_run=None):
        """`whole_run` is what the target counted: passes, those over the budget, the longest."""
        counts = whole_run or (0, 0, 0)
        self.subjects.append((kind, key, name, name_at, budget, whole_run is not None, *counts))
        return len(self.subjects) - 1

    def handler(self, number):
        return self.subject(CONTEXT, self.capture.context(HANDLER, number, core=self.core))

    def task(self, name):
        self.capture.facts["features"] = self.capture.facts.get("features", 0) | TASKS
        handle = 0x20000000 + 64 * len(self.capture.contexts)
        return self.subject(CONTEXT, self.capture.context(TASK, handle, name, self.core))

    def named(self, kind, name, **details):
        return self.subject(kind, 0x30000000 + len(self.subjects), name, **details)

    def context_of(self, subject):
        return 0 if subject is None else self.subjects[subject][1]

    def place(self, pc, stack=(), subject=None):
        key = (pc, self.context_of(subject), self.capture.caller(stack), 0)
        return self.places.setdefault(key, len(self.places))

    def add(self, time, kind, subject=None, argument=0):
        self.events.append(kind | 0x40 * (subject is not None) | 0x80 * (argument != 0))
        self.events += leb128(time - self.time)
        self.events += leb128(subject) if subject is not None else b""
        self.events += leb128(argument & 0xFFFFFFFF) if argument else b""
        self.time = time

    def __bytes__(self):
        parts = [struct.pack("<QII", self.hz, self.core, len(self.subjects))]
        parts += [struct.pack("<IQ32sQQIQQQ", *subject) for subject in self.subjects]
        parts += [struct.pack("<I", len(self.places))]
        parts += [struct.pack("<QIII", *place) for place in self.places]
        return b"".join([*parts, struct.pack("<Q", len(self.events)), self.events])
