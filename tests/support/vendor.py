"""tests/firmware/exact/vendor.c, built as its vendor would: with one command, and no bareprof."""

import functools
import re

from support.firmware import CACHE, FIRMWARE, digest_of, locked
from support.symbols import Symbols
from support.tools import run

SOURCE, SCRIPT = (FIRMWARE / "exact" / name for name in ("vendor.c", "vendor.ld"))
STORIES = re.findall(r"\w+", re.search(r"enum story {(.*?)}", SOURCE.read_text(), re.S)[1])
FLASH = {"lm3s6965evb": 0, "stm32vldiscovery": 0x08000000, "microbit": 0}

# Its SysTick runs at 24 MHz, so the firmware ticks each millisecond.
MACHINE = "stm32vldiscovery"


@functools.cache
def _built(machine, flags):
    name = re.sub(r"\W", "", machine + "".join(flags))
    elf = CACHE / "vendor" / f"{name}-{digest_of([SOURCE, SCRIPT])[:16]}.elf"
    elf.parent.mkdir(parents=True, exist_ok=True)
    with locked(elf.with_suffix(".lock")):
        if not elf.exists():
            compiler = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-O2", "-g", "-nostdlib", *flags]
            origin = f"-Wl,--defsym=FLASH_ORIGIN={FLASH[machine]}"
            run(*compiler, origin, "-T", SCRIPT, SOURCE, "-o", elf)
    return Symbols(elf)


def firmware(path, story="PERIODIC", machine=MACHINE, flags=(), **values):
    """Writes a copy to `path`, in which `values` replace the constants of those names."""
    return _built(machine, tuple(flags)).patched(path, story=STORIES.index(story), **values)
