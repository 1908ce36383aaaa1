"""A small program and profiles of it with numbers of our choice, for tests of reports.

shapes = Shapes(folder)
capture = Scene(shapes)
capture.stack("main parse hash", 30)
gmonreport(shapes.elf, capture.write(path))
"""

import os
import re
from pathlib import Path

from support.capture import CALLS, STACKS, TASK, TASKS, TIMING, Capture
from support.tools import ROOT, run

SOURCE = ROOT / "tests" / "firmware" / "reports" / "shapes.c"

# Bytes that mean something to a page, a spreadsheet, a graph, a shell or a terminal, and what a
# report shows for them.
HOSTILE = {
    "hash": (b"</script><img src=x onerror=alert(1)><!--<script>", None),
    "parse": (b'=cmd|"a,b";+1`x` 7\\N&lt;', None),
    "draw": (b"caf\xc3\xa9\xff\x1b[2J\n\xe2\x80\xae", r"café\xff\x1b[2J\x0a\xe2\x80\xae"),
}
HOSTILE_SHOWN = {key: shown or raw.decode() for key, (raw, shown) in HOSTILE.items()}
HOSTILE_COMMENT = b'</script><b>"bold"</b> \xe9'


class Shapes:
    """tests/firmware/reports/shapes.c for Cortex-M3, with addresses from objdump."""

    def __init__(self, folder, hostile=False):
        folder = Path(folder) / ('</script>"a;b, é' if hostile else "shapes")
        folder.mkdir(parents=True)
        self.source = folder / "shapes.c"
        self.elf = folder / "app.elf"
        text = SOURCE.read_bytes()
        self.source.write_bytes(text.replace(b"hashing", HOSTILE_COMMENT) if hostile else text)
        flags = ["-mcpu=cortex-m3", "-O1", "-g", "-nostdlib", "-Wl,-emain,-Ttext=0x8000000"]
        run("arm-none-eabi-gcc", *flags, self.source, "-o", self.elf)
        self._read_listing(run("arm-none-eabi-objdump", "-dl", self.elf).stdout)
        if hostile:
            renames = [
                f"--redefine-sym={old}={os.fsdecode(new)}" for old, (new, _) in HOSTILE.items()
            ]
            run("arm-none-eabi-objcopy", *renames, self.elf)

    def _read_listing(self, listing):
        self.starts, self.returns, self.lines = {}, {}, {}
        for text in listing.splitlines():
            if found := re.match(r"(\w+) <(\w+)>:", text):
                function = found[2]
                self.starts[function] = int(found[1], 16)
            elif found := re.search(r"shapes\.c:(\d+)", text):
                line = int(found[1])
            elif found := re.match(r" *(\w+):\t[\w ]+\t(\S+)(?:.*<(\w+)>)?", text):
                address = int(found[1], 16)
                self.lines.setdefault(line, address)
                if found[2] == "bl":
                    self.returns[function, found[3]] = address + 4
                elif found[2] == "wfi":
                    self.starts["<idle>"] = address + 2
        self.starts["mix"] = self.lines[line_with("/* inlined */")]


def line_with(text):
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


class Scene(Capture):
    """A capture of Shapes, in which functions go by name."""

    def __init__(self, shapes, features=0):
        super().__init__(features=features, timing_hz=1_000_000, sample_table_bytes=4096)
        self.shapes = shapes

    def task(self, name):
        self.facts["features"] |= TASKS
        return self.context(TASK, 0x20000000 + 4 * len(self.contexts), name)

    def locate(self, names):
        """The PC and the stack. `names` are outermost first, and the last may be "mix", inlined in
        draw, or "<idle>"."""
        names = names.split()
        real = [name for name in names if name not in ("mix", "<idle>")]
        stack = [self.shapes.returns[pair] for pair in zip(real, real[1:])]
        self.facts["features"] |= STACKS if stack else 0
        return self.shapes.starts[names[-1]], stack

    def stack(self, names, events, **options):
        pc, stack = self.locate(names)
        if events > 0:
            self.sample(pc, events, stack, **options)

    def call(self, caller, callee, count):
        self.facts["features"] |= CALLS
        self.arc(self.shapes.returns[caller, callee], self.shapes.starts[callee], count)

    def timed(self, name, hits, own, total, minimum, maximum):
        """Times are in us."""
        self.facts["features"] |= TIMING
        self.timing(self.shapes.starts[name], hits, own, total, minimum, total / hits, maximum)


# Of 1,000 ms: hash 400, parse 100, draw 250 (150 of them in mix), idle 200, tick 50.
SELF_MS = {"hash": 400, "parse": 100, "draw": 250, "<idle>": 200, "tick": 50}


def with_stacks(shapes, task=b"logger"):
    capture = Scene(shapes)
    capture.stack("main parse hash", 40)
    capture.stack("main draw hash", 360)
    capture.stack("main parse", 100)
    capture.stack("main draw", 100)
    capture.stack("main draw mix", 150)
    capture.stack("main doze <idle>", 200)
    capture.stack("tick", 50, context=capture.task(task))
    capture.timed("hash", 8, own=4000, total=4000, minimum=100, maximum=2500)
    capture.timed("draw", 4, own=1000, total=4600, minimum=900, maximum=2900)
    return capture


def without_stacks(shapes):
    capture = Scene(shapes)
    for name, events in (SELF_MS | {"draw": 100, "mix": 150}).items():
        capture.stack(name, events)
    return capture


def with_calls(shapes):
    """By count, a third of hash's time is parse's."""
    capture = without_stacks(shapes)
    for caller, callee, count in [
        ("main", "parse", 10),
        ("main", "draw", 20),
        ("parse", "hash", 1000),
        ("draw", "hash", 2000),
    ]:
        capture.call(caller, callee, count)
    return capture


KINDS = {"stacks": with_stacks, "calls": with_calls, "flat": without_stacks}
