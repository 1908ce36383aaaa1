"""Exact profiles of two cores."""

import json

import pytest

from support.exact import count
from support.firmware import FIRMWARE
from support.report import load
from support.tools import gmonreport, run

PASSES = 40
STEPS = (2000, 5000)
MACHINES = {
    "mps2-an521": ("arm-none-eabi-gcc -mcpu=cortex-m33", 0x10000000, 0x38000000, ""),
    "virt": (
        "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -misa-spec=2.2",
        0x80000000,
        0x80100000,
        "-smp 2 -icount shift=5",
    ),
}


def counted_on(machine, folder, env):
    compiler, code, data, arguments = MACHINES[machine]
    source = FIRMWARE / "exact" / "cores.c"
    places = f"-Wl,--defsym=ORIGIN_OF_CODE={code},--defsym=ORIGIN_OF_DATA={data},-e,_start"
    options = ["-O2", "-g", "-nostdlib", "-ffreestanding", places, "-T", source.with_suffix(".ld")]
    run(*compiler.split(), *options, source, "-o", folder / "app.elf")
    duration = f"--duration={PASSES + 0.8}ms"
    return count(folder / "app.elf", machine, folder, duration, "--", *arguments.split(), env=env)


@pytest.mark.parametrize("machine", MACHINES)
def test_each_core_has_its_counts_its_load_and_its_timeline(machine, qemu_env, tmp_path):
    counted = counted_on(machine, tmp_path, qemu_env)
    files = tmp_path / "app.elf", tmp_path / "gmon.out"
    assert counted.arcs()["serve", "work"] == counted.arcs()["<interrupt>", "tick"] == 2 * PASSES
    report = load(*files)
    timelines = json.loads(gmonreport(*files, "--format=json", "--region=work").stdout)["timelines"]
    for core, steps in enumerate(STEPS):
        work = PASSES * (2 * steps + 1)
        stacks = counted.stacks().items()
        assert [n for (c, p), n in stacks if (c.core, p[-2:]) == (core, ("serve", "work"))] == [
            work
        ]
        load_share = work * 32e-9 / (PASSES + 0.8) * 1000
        assert report.summary.cores[core].load.share == pytest.approx(load_share, abs=0.004)
        alone = load(*files, "--core", core).functions["work"].instructions
        assert alone == pytest.approx(work, abs=PASSES * 21)
        tick = next(
            track for track in timelines[core]["tracks"] if track["name"] == f"tick (core {core})"
        )
        assert tick["elapsed"]["count"] == PASSES

        # As on a chip, a pass does not wait for the other core.
        tracks = {track["kind"]: track for track in timelines[core]["tracks"]}
        assert tracks["main"]["name"] == f"main (core {core})"
        longest = tracks["function"]["elapsed"]["maximum"]
        assert longest == pytest.approx(work / PASSES * 32e-9, abs=2e-6)

    before = (tmp_path / "gmon.out.capture").read_bytes()
    counted_on(machine, tmp_path, qemu_env)
    assert (tmp_path / "gmon.out.capture").read_bytes() == before


def test_a_task_that_moves_between_cores_keeps_its_stack(qemu_env, tmp_path):
    stacks = counted_on("virt", tmp_path, qemu_env).stacks()
    wanted = ("z_thread_entry", "fibre", "hand_back", "work")
    moved = {(c.first_function, c.core): n for (c, path), n in stacks.items() if path == wanted}
    assert moved == {("fibre", 0): PASSES // 2 * 21, ("fibre", 1): (PASSES // 2 - 1) * 21}
    assert not any("<cut>" in path for _, path in stacks)
