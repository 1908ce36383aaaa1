"""Programs that a test talks to while they run."""

import contextlib
import os
import select
import subprocess
import time
from pathlib import Path

PATIENCE = 60


@contextlib.contextmanager
def started(*command, **options):
    """A process that does not outlive the block. Its outputs are pipes of bytes, unless given."""
    pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    # Under nohup or in the background, it would inherit signals that are ignored.
    command = ["env", "--default-signal", *command]
    with subprocess.Popen([str(word) for word in command], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(source, text):
    """Reads a pipe or a descriptor until `text` has come, and returns all that came."""
    descriptor = source if isinstance(source, int) else source.fileno()
    seen = b""
    deadline = time.monotonic() + PATIENCE
    while text not in seen:
        ready = select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]
        piece = os.read(descriptor, 65536) if ready else b""
        assert piece, f"{text} never came, only {seen[-2000:]}"
        seen += piece
    return seen


def finish(process, status=0):
    """Waits for the end, checks the status, and returns the rest of the standard error."""
    errors = (process.communicate(timeout=PATIENCE)[1] or b"").decode()
    assert process.returncode == status, errors
    return errors


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False
