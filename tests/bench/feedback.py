"""What a compiler gains from a profile, on input that it was not trained on."""

import itertools
import tempfile
from pathlib import Path

from support.feedback import COMPILERS, Experiment
from support.markdown import print_table
from support.workloads import WORKLOADS

LEVELS = ["-O2", "-Os"]
KINDS = ["exact", "sampled"]
CASES = {name: (name, None) for name in WORKLOADS}
CASES["duktape, on another script"] = ("duktape", "duktape_other")


def measure(experiment):
    plain = experiment.measure()
    cells = [f"{plain.cycles / 1e6:.2f} M", f"{plain.code_bytes / 1024:.0f} KiB"]
    for kind in KINDS:
        trained = experiment.measure(experiment.train(kind))
        assert trained.output == plain.output
        cells.append(f"{trained.cycles / plain.cycles - 1:+.1%}")
        cells.append(f"{trained.code_bytes / plain.code_bytes - 1:+.0%}")
    return cells


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for title, (name, driver) in CASES.items():
            for compiler, level in itertools.product(COMPILERS.values(), LEVELS):
                cells = measure(Experiment(name, compiler, level, Path(folder), driver))
                rows.append((title, f"{compiler.name} `{level}`", *cells))
    print(
        "Modelled cycles and code size on `mps2-an385`, with clang 14 and GCC 12. Each build is\n"
        "measured on other data than it was trained on. A sampled profile has 48,000 samples.\n"
    )
    changes = [word for kind in KINDS for word in (f"Cycles, {kind}", f"Code, {kind}")]
    print_table(["Workload", "Build", "Cycles", "Code", *changes], rows)


if __name__ == "__main__":
    main()
