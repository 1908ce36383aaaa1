"""The firmware that the tests of debug servers share, and what its profiles must show."""

import contextlib
import functools
import math
import re
import signal
import time
from types import SimpleNamespace

from support.firmware import build_firmware
from support.processes import PATIENCE, finish, read_until, started
from support.symbols import Symbols
from support.tools import GMONPULL

M3 = "mps2-an385"
M0 = "microbit"
RATE = 4000
ENDINGS = ["never", "stop", "exit", "fault", "hang_masked", "forget", "blink", "break"]

# The control block's words from `timer` on, as bareprof_format.h lays them out.
CONTROL_FIELDS = """timer_hz longest period0 period1 period2 period3 fault_pc blind dumps state
generation rate_slot mode acknowledged owner request_mode request_rate request_restart serial head
start tail events lost_events longest_late cost cost_high""".split()
TIMER_OFFSET = 48


@functools.cache
def firmware(board=M3, enable=f"CALLS RATE {RATE} ARC_SLOTS 64 HISTOGRAM_BYTES 1024"):
    flags = ["-O2", "-g"] + ["-DWITH_RUNTIME"] * (enable is not None)
    return build_firmware(board, "probe/rounds.c", enable=enable, flags=flags)


def ending(folder, kind, rounds, elf=None):
    """A firmware that does something else after so many rounds."""
    path = folder / f"{kind}.elf"
    return Symbols(elf or firmware()).patched(path, ending=ENDINGS.index(kind), rounds=rounds)


def control(server, elf):
    words = server.words(field_address(elf, CONTROL_FIELDS[0]), len(CONTROL_FIELDS))
    state = SimpleNamespace(**dict(zip(CONTROL_FIELDS, words)))
    state.rate = state.timer_hz / max(getattr(state, f"period{state.rate_slot}"), 1)
    return state


@functools.cache
def field_address(elf, name):
    return Symbols(elf)["bareprof_control"].address + TIMER_OFFSET + 4 * CONTROL_FIELDS.index(name)


def assert_as_found(server, elf):
    state = control(server, elf)
    assert (state.mode, state.owner, state.acknowledged) == (0, 0, state.serial)
    assert state.rate == RATE
    assert server.state() == "running"


def assert_three_to_one(report, least_samples=100):
    hot, warm = (report.functions[name].events for name in ("hot", "warm"))
    assert hot + warm >= least_samples
    assert abs(hot / (hot + warm) - 0.75) < 5 * math.sqrt(0.75 * 0.25 / (hot + warm))


def assert_whole_rounds(report, stretches=1, seconds_a_turn=2 * 128e-9):
    """Calls and samples cover the same time, and nothing is lost or doubled. Each stretch of it
    may start and end in the middle of a round."""
    assert_three_to_one(report)
    rounds = report.calls("one_round")
    assert abs(report.calls("warm") - rounds) <= stretches
    assert abs(report.calls("hot") - 3 * rounds) <= 3 * stretches
    spinning = sum(report.functions[name].self for name in ("hot", "warm"))
    assert math.isclose(spinning, rounds * 4 * 400 * seconds_a_turn, rel_tol=0.06)
    assert report.summary.lost_calls == 0


@contextlib.contextmanager
def gathering(*arguments, program=(GMONPULL,)):
    """A gmonpull in the background that has a hundred samples. `said` is what it has shown."""
    with started(*program, *arguments, "--live") as process:
        process.said = ""
        deadline = time.monotonic() + PATIENCE
        while not re.search(r"gmonpull: [\d,]{3,} samples", process.said):
            assert time.monotonic() < deadline, process.said[-2000:]
            process.said += read_until(process.stderr, b"ends the run").decode()
        yield process


def interrupt(process):
    process.send_signal(signal.SIGINT)
    finish(process)


def pull_enough(*arguments):
    """A pull that ends once it has a hundred samples, however slow the machine is."""
    with gathering(*arguments) as process:
        interrupt(process)
