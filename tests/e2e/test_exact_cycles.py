"""The cycles of a Cortex-M0+, against rp2040js, an emulator that counts them."""

import pytest

from support.firmware import FIRMWARE
from support.report import load
from support.symbols import Symbols
from support.tools import BUILD, ROOT, gmonpull, run
from support.workloads import FLAGS, FOLDER, WORKLOADS

pytestmark = pytest.mark.slow
BOARD = "mps2-an385"


@pytest.fixture(scope="module")
def core():
    folder = BUILD / "rp2040js"
    module = folder / "node_modules" / "rp2040js" / "dist" / "cjs" / "cortex-m0-core.js"
    if not module.exists():
        run("npm", "install", "--ignore-scripts", "--prefix", folder, "rp2040js@1.4.3")
    return module


@pytest.mark.parametrize("workload", WORKLOADS)
def test_a_round_of_each_workload(workload, core, tmp_path):
    elf = tmp_path / "app.elf"
    sources = [FIRMWARE / "exact" / "one_round.c", FOLDER / f"{workload}_driver.c"]
    sources += FOLDER.glob(f"{workload}_library.c")
    link = ["-nostartfiles", "-specs=nosys.specs", "-Wl,--section-start=.vectors=0,-e,reset", "-lm"]
    compiler = ["arm-none-eabi-gcc", "-mcpu=cortex-m0plus", *FLAGS, "-g0"]
    run(*compiler, *sources, *link, "-o", elf, timeout=900)
    gmonpull(elf, "--qemu", BOARD, "--cpu", "cortex-m0plus", cwd=tmp_path)
    ours = load(elf, tmp_path / "gmon.out").timings["workload_round"].maximum_cycles

    run("arm-none-eabi-objcopy", "-O", "binary", elf, tmp_path / "flash")
    start = Symbols(elf)["workload_round"].address
    script = ROOT / "tests" / "support" / "m0plus.cjs"
    theirs, pushes = map(int, run("node", script, core, tmp_path / "flash", start).stdout.split())
    print(f"{workload}: {ours:,.0f}; rp2040js {theirs:,}, and {pushes:,} pushes of LR")

    # It gives no cycle to LR in a push. Arm's manual does, and so do measurements of silicon.
    assert ours == pytest.approx(theirs + pushes, rel=0.001)
