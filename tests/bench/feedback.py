"""What a compiler gains from a profile, on input that it was not trained on."""

import tempfile
from pathlib import Path

from support.feedback import COMPILERS, Experiment
from support.markdown import print_table
from support.workloads import WORKLOADS

LEVELS = ["-O2", "-Os"]
KINDS = ["exact", "sampled"]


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
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            (
                name,
                f"{compiler.name} `{level}`",
                *measure(Experiment(name, compiler, level, Path(folder))),
            )
            for name in WORKLOADS
            for compiler in COMPILERS.values()
            for level in LEVELS
        ]
    print(
        "Modelled cycles and code size on `mps2-an385`, with clang 14 and GCC 12. A sampled\n"
        "profile has about 48,000 samples. Duktape is trained on one script and measured on\n"
        "another; the other workloads are measured on other data.\n"
    )
    changes = [word for kind in KINDS for word in (f"Cycles, {kind}", f"Code, {kind}")]
    print_table(["Workload", "Build", "Cycles", "Code", *changes], rows)


if __name__ == "__main__":
    main()
