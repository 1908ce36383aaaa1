"""Firmware with start-up code of its own, which tells the profiler only the name of its chip."""

import os
from dataclasses import dataclass

from pytest import approx

from support.accuracy import noise
from support.firmware import FIRMWARE
from support.tools import BUILD, ROOT, run

RAM = 0x20000000

MAKEFILE = """\
CC = ccache arm-none-eabi-gcc
CFLAGS = {flags} -O2 -I{root}/boards/include $(BAREPROF_CFLAGS)
BAREPROF = {keywords}
BAREPROF_BUILD = runtime
include {root}/target/bareprof.mk
app.elf: {sources} $(BAREPROF_OBJECTS)
\t$(BAREPROF_LINK) $(CC) $(CFLAGS) $(BAREPROF_LDFLAGS) {link} $^ -o $@
"""


@dataclass(frozen=True)
class Chip:
    """What a project knows of its chip. Nothing here comes from the runtime's table."""

    part: str
    cpu: str
    hz: int
    vector: str
    irq: int
    ram_kib: int
    platform: str = None  # Renode's
    flash: int = 0x08000000
    extra: str = ""  # more of the platform's description
    core: str = "cpu"  # the platform's names
    nvic: str = "nvic"


MHZ = 10**6
PASSES = 600  # of the loop in chips/main.c, one a millisecond
F407 = Chip("STM32F407VG", "cortex-m4", 72 * MHZ, "TIM5_IRQHandler", 50, 128, "stm32f4")


def assert_loop_is_profiled(report, instructions_a_second):
    """A pass has 1,250 instructions in `sense` and 3,750 in `filter`."""
    summary = report.summary
    assert summary.seconds == approx(PASSES / 1000, rel=0.015), summary.seconds
    assert (report.calls("sense"), report.calls("filter")) == (PASSES, PASSES)
    for name, instructions in ("sense", 1250), ("filter", 3750):
        share = instructions * 1000 / instructions_a_second
        assert report.share(name) == approx(share, abs=noise(share, summary.events)), report.share(
            name
        )


def compiler_flags(chip):
    flags = f"-mcpu={chip.cpu} -mthumb -ffunction-sections -DBOARD_CPU_HZ={chip.hz}"
    return flags + f" -DVECTOR={chip.vector} -DVECTOR_IRQ={chip.irq}"


def link_flags(chip, low_stack_bytes=0):
    flags = "-nostartfiles --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections"
    flags += f",--defsym=flash_origin={chip.flash},--defsym=ram_origin={RAM}"
    flags += f",--defsym=low_stack_bytes={low_stack_bytes}"
    return flags + f",--defsym=ram_bytes={chip.ram_kib}K -T {FIRMWARE}/chips/app.ld"


def build(chip, folder, keywords, sources=("chips/main.c",), flags="", low_stack_bytes=0):
    flags, link = f"{flags} {compiler_flags(chip)}", link_flags(chip, low_stack_bytes)
    paths = " ".join(str(FIRMWARE / source) for source in ("chips/startup.c", *sources))
    (folder / "Makefile").write_text(
        MAKEFILE.format(root=ROOT, flags=flags, keywords=keywords, sources=paths, link=link)
    )
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run("make", "-C", folder, env=dict(os.environ, PATH=path, CCACHE_NOHASHDIR="1"))
    return folder / "app.elf"
