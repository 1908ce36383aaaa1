"""Firmware for the MPS2's Cortex-M3 that has its own start-up code and linker script, and the
runtime's own default sizes. It is built as a vendor's IDE would build it."""

import functools
import os
import tempfile

from support.firmware import CACHE, product_digest
from support.tools import BUILD, ROOT, run

BOARD = "mps2-an385"
SCRIPT = ROOT / "examples" / "makefile" / "app.ld"
TIMER = "SEMIHOSTING TIMER_CMSDK TIMER_BASE=0x40000000 TIMER_IRQ=8 TIMER_HZ=25000000"
CALL_HOOKS = ["-fprofile", "-fno-optimize-sibling-calls"]


def compiler(keywords):
    flags = ["-mcpu=cortex-m3", "-mthumb", "-O2", "-g", "-nostdlib", "-ffunction-sections"]
    flags += [f"-DBAREPROF_{word}" for word in f"{TIMER} {keywords}".split()]
    return ["arm-none-eabi-gcc", *flags, f"-I{ROOT}/target/include"]


@functools.cache
def runtime(keywords):
    """All of target/ as one object."""
    path = CACHE / "runtime" / f"{product_digest()[:16]} {keywords}.o"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as part:
            run(*compiler(keywords), "-r", *sorted(ROOT.glob("target/**/*.[cS]")), "-o", part.name)
        os.replace(part.name, path)
    return path


def link(elf, keywords, inputs, script=SCRIPT):
    """`inputs` are sources, objects and flags, in the order of the link."""
    hooks = CALL_HOOKS if "CALLS" in keywords else []
    wrapper = [BUILD / "bin" / "gmonstacks", "--link"] if "STACKS" in keywords else []
    flags = [*hooks, f"-T{script}", "-Wl,--gc-sections"]
    run(*wrapper, *compiler(keywords), *flags, *inputs, "-lgcc", "-o", elf)
    return elf
