"""Runs a stage's commands, and keeps its log, its CPU time and its score."""

import os
import shlex
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from support.tools import BUILD

CORES = os.cpu_count()
FOLDER = BUILD / "stages"

_stopping = threading.Event()


class Failure(Exception):
    """Ends a stage. The job has the reason."""


def stop_commands():
    """Ctrl-C reaches the running commands by itself. This keeps more from starting."""
    _stopping.set()


class Job:
    def __init__(self, name, urgent):
        self.name = name
        self.priority = [] if urgent else ["nice"]
        self.passed = self.failed = self.seconds = self.cpu_seconds = 0
        self.complaints = []
        self.lock = threading.Lock()
        self.scratch = FOLDER / name
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        self.log = FOLDER / f"{name}.log"
        self.log.write_text("")

    def fail(self, complaint, count=1):
        with self.lock:
            self.failed += count
            self.complaints.append(complaint)

    def _run(self, command, cwd=None, **variables):
        """What went wrong, or None."""
        if _stopping.is_set():
            raise Failure
        command = [str(word) for word in command]
        with subprocess.Popen(
            self.priority + command,
            cwd=cwd,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        line = shlex.join(command)
        with self.lock, open(self.log, "a", encoding="utf-8") as log:
            self.cpu_seconds += usage.ru_utime + usage.ru_stime
            log.write(f"$ {line}\n{output}")
        return f"$ {line[:300]}\n{output}" if status else None

    def prepare(self, *command, **how):
        """A step that the rest of the stage cannot do without."""
        if complaint := self._run(command, **how):
            self.fail(complaint)
            raise Failure

    def check(self, *command, **how):
        """A command that counts as one test."""
        if complaint := self._run(command, **how):
            self.fail(complaint)
        else:
            with self.lock:
                self.passed += 1

    def check_all(self, commands, **how):
        self.for_each(commands, lambda command: self.check(*command, **how))

    def for_each(self, items, action):
        items = list(items)
        assert items, "the stage found nothing to check"
        with ThreadPoolExecutor(CORES) as threads:
            list(threads.map(action, items))

    def suite(self, *command, results, **how):
        """A test runner, whose option `results` makes it write JUnit XML."""
        path = self.scratch / f"{os.path.basename(command[0])}.xml"
        complaint = self._run([*command, results, path], **how)
        cases = list(ElementTree.parse(path).iter("testcase")) if path.exists() else []
        # Nothing may skip itself: that would hide a missing tool.
        bad = [case for case in cases if {"failure", "error", "skipped"} & {c.tag for c in case}]
        self.passed += len(cases) - len(bad)
        if complaint or bad:
            skipped = f"Skipped: {', '.join(case.get('name') for case in bad)}"
            self.fail(complaint or skipped, max(1, len(bad)))
