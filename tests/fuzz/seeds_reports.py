"""Sampled, exact and made-up captures of the fixture's firmware, for each format."""

import sys
import tempfile
from pathlib import Path

from support import timeline as events
from support.capture import CALLS, STACKS, Capture
from support.symbols import Symbols
from support.tools import ROOT, gmonpull

FIXTURE = ROOT / "tests" / "fixtures" / "0.2.0"
FORMATS, COMPARED = 24, 16


def made_up(path):
    work = Symbols(FIXTURE / "app.elf")["work"].address
    capture = Capture(features=CALLS | STACKS)
    line = events.Timeline(capture)
    net, logger, tick = line.task(b"net"), line.task(b"logger"), line.handler(15)
    region = line.named(events.REGION, b"work", budget=9, whole_run=(4, 1, 20))
    mutex, label = line.named(events.OBJECT, b"bus"), line.named(events.LABEL, b"depth")
    for task in net, logger:
        capture.sample(work, 5, stack=[work + 8], context=line.context_of(task))
    place = line.place(work, [work + 8], logger)
    steps = [(events.ENTER, tick), (events.READY, net), (events.EXIT,), (events.SWITCH, net)]
    steps += [(events.BEGIN, region), (events.WAIT, mutex, events.MUTEX), (events.SWITCH, logger)]
    steps += [(events.MASK, place), (events.SAMPLE, place, 1000), (events.UNMASK,)]
    steps += [(events.READY, net), (events.SWITCH, net), (events.VALUE, label, 7)]
    steps += [(events.END, region), (events.WAIT, None, events.DELAY), (events.SWITCH, logger)]
    steps += [(events.SLEEP,), (events.WAKE,)]
    ends = [(events.TRIGGER, region, events.BY_BUDGET), (events.GAP, None, 12), (events.PAUSE,)]
    for number, step in enumerate(steps * 2 + ends + steps):
        line.add(10 * number, *step)
    return capture.write(path).read_bytes()


def without_stacks(path):
    symbols = Symbols(FIXTURE / "app.elf")
    capture = Capture(features=CALLS)
    for name in "main", "heavy", "work", "bareprof_dump":
        capture.sample(symbols[name].address + 8, 7)
    capture.arc(symbols["main"].address + 8, symbols["heavy"].address, 3)
    return capture.write(path).read_bytes()


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    exact = ["--qemu", "mps2-an385", "--exact", "--duration=1ms"]
    gmonpull(FIXTURE / "app.elf", *exact, cwd=folder)
    captures = {
        "sampled": (FIXTURE / "gmon.out.capture").read_bytes(),
        "exact": (folder / "gmon.out.capture").read_bytes(),
        "made_up": made_up(folder / "made_up"),
        "flat": without_stacks(folder / "flat"),
    }
choices = [(0, which) for which in range(FORMATS)] + [(COMPARED, which) for which in range(4)]
for name, content in captures.items():
    for number, choice in enumerate(choices):
        Path(sys.argv[1], f"{name}{number}").write_bytes(content[:-2] + bytes(choice))
