"""A small capture with something in every list."""

import sys
from pathlib import Path

from support.capture import CALLS, STACKS, TASK, TIMING, Capture

capture = Capture(features=CALLS | STACKS | TIMING, timing_hz=25_000_000)
capture.sample(0x100, 5, stack=[0x200, 0x300], context=capture.context(TASK, 0x2000, b"blink"))
capture.sample(0x102, 2, masked=True, variance=4)
capture.arc(0x204, 0x100, 7)
capture.timing(0x100, 7, 70, 90, 10, 12, 20)
capture.write(Path(sys.argv[1], "capture"))
