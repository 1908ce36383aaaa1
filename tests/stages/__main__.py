"""Builds, lints and tests bareprof. Stages run side by side, each as soon as it can."""

import argparse
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Callable

from stages import cross, host, lint
from stages.job import Failure, Job, stop_commands


@dataclass
class Stage:
    action: Callable
    needs: str = None
    urgent: bool = False  # on the longest path, so that the other stages yield to it
    by_default: bool = True


# A stage comes after the one that it needs.
STAGES = {
    "configure": Stage(host.configure, urgent=True),
    "build": Stage(host.build, "configure", urgent=True),
    "unit": Stage(host.unit, "build"),
    "e2e": Stage(host.end_to_end, "build", urgent=True),
    "clang": Stage(host.clang, urgent=True),
    "sanitize": Stage(host.sanitize, "clang", urgent=True),
    "fuzz": Stage(host.fuzz, "clang"),
    "windows": Stage(host.windows, "configure"),
    "slow": Stage(host.slow, "e2e", by_default=False),
    "wine": Stage(host.wine, "build", by_default=False),
    "libdwarf2": Stage(host.libdwarf2, by_default=False),
    "style": Stage(lint.style),
    "tidy": Stage(lint.tidy_host, "configure"),
    "tidy-firmware": Stage(lint.tidy_firmware),
    "runtime": Stage(cross.runtime),
}


def choose_stages():
    listing = "\n".join(f"  {name:15}{stage.action.__doc__}" for name, stage in STAGES.items())
    parser = argparse.ArgumentParser(
        prog="tests/run",
        description=__doc__,
        epilog=f"stages:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="STAGE",
        help="run only these and their needs, or `all` to add the slow stages",
    )
    chosen = set(parser.parse_args().names)
    if "all" in chosen:
        chosen = (chosen - {"all"}) | STAGES.keys()
    for name in chosen - STAGES.keys():
        parser.error(f"there is no stage '{name}'. Choose from {', '.join(STAGES)}.")
    chosen = chosen or {name for name, stage in STAGES.items() if stage.by_default}
    for name, stage in reversed(STAGES.items()):
        if name in chosen and stage.needs:
            chosen.add(stage.needs)
    return [name for name in STAGES if name in chosen]


def run_stage(name, needed):
    job = Job(name, STAGES[name].urgent)
    if needed and needed.result().failed:
        job.fail(f"Not run, because {needed.result().name} failed.")
        return job
    start = time.monotonic()
    try:
        STAGES[name].action(job)
    except Failure:
        pass
    except Exception:
        job.fail(traceback.format_exc())
    job.seconds = time.monotonic() - start
    return job


def main():
    names = choose_stages()
    print(f"Running {', '.join(names)}", flush=True)
    start = time.monotonic()
    futures = {}
    with ThreadPoolExecutor(len(names)) as threads:
        for name in names:
            futures[name] = threads.submit(run_stage, name, futures.get(STAGES[name].needs))
        try:
            for future in as_completed(futures.values()):
                job = future.result()
                verdict = f"FAILED (all of its output is in {job.log})" if job.failed else "ok"
                print(f"{job.name}: {verdict}", *job.complaints, sep="\n", flush=True)
        except KeyboardInterrupt:
            stop_commands()
            sys.exit(130)

    jobs = [future.result() for future in futures.values()]
    print(f"\n{'stage':15}{'seconds':>8}{'CPU':>8}{'passed':>8}{'failed':>8}")
    for job in jobs:
        print(f"{job.name:15}{job.seconds:8.0f}{job.cpu_seconds:8.0f}{job.passed:8}{job.failed:8}")
    print(f"{'all':15}{time.monotonic() - start:8.0f}{sum(job.cpu_seconds for job in jobs):8.0f}\n")
    failed = sum(job.failed for job in jobs)
    print(f"{sum(job.passed for job in jobs)} passed, {failed} failed")
    sys.exit(failed != 0)


main()
