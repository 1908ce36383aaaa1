"""Where the built programs are, and how tests run them."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BAREPROF_BUILD", ROOT / "build")).resolve()
GMONPULL = BUILD / "bin" / "gmonpull"
GMONREPORT = BUILD / "bin" / "gmonreport"


def run(*command, status=0, timeout=120, **options):
    """Runs a command and checks its exit status (None takes any). Output comes back as text."""
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    done = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout,
        **options,
    )
    assert status in (None, done.returncode), (
        f"{' '.join(done.args)} ended with {done.returncode}\n"
        f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    )
    return done


def gmonpull(*arguments, **options):
    return run(GMONPULL, *arguments, **options)


def gmonreport(*arguments, **options):
    return run(GMONREPORT, *arguments, **options)
