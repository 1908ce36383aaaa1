"""A small capture with something in every list."""

import sys
from pathlib import Path

from support.capture import CALLS, STACKS, TASK, TIMING, Capture
from support.timeline import BEGIN, GAP, REGION, SAMPLE, SWITCH, Timeline

capture = Capture(features=CALLS | STACKS | TIMING, timing_hz=25_000_000)
capture.sample(0x100, 5, stack=[0x200, 0x300], context=capture.context(TASK, 0x2000, b"blink"))
capture.sample(0x102, 2, masked=True, variance=4)
capture.arc(0x204, 0x100, 7)
capture.timing(0x100, 7, 70, 90, 10, 12, 20)
timeline = Timeline(capture)
task = timeline.task(b"net")
timeline.add(5, SWITCH, task)
timeline.add(300, BEGIN, timeline.named(REGION, b"work", budget=9, whole_run=(4, 1, 20)))
timeline.add(900, SAMPLE, timeline.place(0x100, [0x200], task), 1000)
timeline.add(90_000, GAP, None, 12)
capture.write(Path(sys.argv[1], "capture"))
