"""Generated Cortex-M3 firmware of any size, with made-up profiles. It is compiled, never run.

    program = generate_program(2000)
    write_profile(program, path, seed=1, recursion=0.01)
    gmonreport(program.elf, path)
"""

import hashlib
import os
import random
import shutil
from collections import namedtuple
from dataclasses import dataclass
from pathlib import Path

from support.capture import STACKS, Capture
from support.gmon import Histogram, gnu_file
from support.tools import BUILD, run

FUNCTIONS_A_FILE = 100
Function = namedtuple("Function", "name address size")


@dataclass
class Program:
    elf: Path
    functions: list  # by address

    @property
    def low(self):
        return self.functions[0].address

    @property
    def high(self):
        return self.functions[-1].address + self.functions[-1].size

    def __getitem__(self, name):
        return next(function for function in self.functions if function.name == name)


def read_program(elf, nm="arm-none-eabi-nm"):
    """Any ELF's sized functions, as binutils sees them."""
    rows = (line.split() for line in run(nm, "-nS", "--defined-only", elf).stdout.splitlines())
    code = [row for row in rows if len(row) == 4 and row[2] in "tTW"]
    return Program(Path(elf), [Function(row[3], int(row[0], 16), int(row[1], 16)) for row in code])


def compile_program(sources, flags=(), compiler="arm-none-eabi-gcc", nm="arm-none-eabi-nm"):
    """Builds {file name: text} without any library, once: the result is cached by content."""
    key = hashlib.sha256(repr((sources, flags, compiler)).encode()).hexdigest()[:16]
    folder = BUILD / "synthetic" / key
    elf = folder / "app.elf"
    if not elf.exists():
        scratch = folder / str(os.getpid())
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        for name, text in sources.items():
            (scratch / name).write_text(text)
        units = [name for name in sources if not name.endswith((".h", ".ld"))]
        command = [compiler, "-g", "-w", "-nostdlib", *flags, *units, "-o", elf.name]
        run(*command, cwd=scratch, timeout=900)
        (scratch / elf.name).replace(elf)
    return read_program(elf, nm)


def _function_text(index, count, rng):
    lines = [f"int fn{index}(int x)", "{"]
    for _ in range(rng.randrange(2, 9)):
        lines.append(f"    x = x * {rng.randrange(3, 99)} + sink;")
    if index + 1 < count:
        callee = rng.randrange(index + 1, count)
        lines += [f"    extern int fn{callee}(int);", f"    sink = fn{callee}(x);"]
    return "\n".join([*lines, "    return x;", "}", "", ""])


def generate_program(count, seed=1, address=0x08000000, flags=()):
    """`count` functions, fn0 and on, of different sizes and several lines each."""
    rng = random.Random(seed)
    sources = {}
    for first in range(0, count, FUNCTIONS_A_FILE):
        indexes = range(first, min(first + FUNCTIONS_A_FILE, count))
        head = ("extern " if first else "") + "volatile int sink;\n\n"
        sources[f"part{first}.c"] = head + "".join(_function_text(i, count, rng) for i in indexes)
    link = f"-Wl,-Ttext={address:#x},-efn0"
    return compile_program(sources, ("-mcpu=cortex-m3", "-mthumb", "-O0", link, *flags))


def arc(caller, callee, count, offset=6):
    """A call from `offset` bytes into the caller."""
    return caller.address + offset, callee.address + 4, count


def random_arcs(functions, rng, each=5, recursion=0.0, most_calls=1000):
    """Calls go to later functions, but for the share `recursion`, which makes cycles."""
    arcs = []
    for index, caller in enumerate(functions[:-1]):
        for _ in range(each):
            back = rng.random() < recursion
            target = rng.randrange(index + 1) if back else rng.randrange(index + 1, len(functions))
            offset = rng.randrange(4, caller.size - 2, 2)
            arcs.append(arc(caller, functions[target], rng.randint(1, most_calls), offset))
    return arcs


def random_histogram(program, rng, bin_bytes=2, fill=1.0, rate=1000, most=40):
    count = (program.high - program.low) // bin_bytes
    bins = [rng.randint(1, most) if rng.random() < fill else 0 for _ in range(count)]
    return Histogram(program.low, program.low + count * bin_bytes, bins, rate)


def write_profile(program, path, seed=1, recursion=0.0):
    """A gmon.out with a sample in every bin and five arcs a function."""
    rng = random.Random(seed)
    arcs = random_arcs(program.functions, rng, recursion=recursion)
    Path(path).write_bytes(gnu_file([random_histogram(program, rng)], arcs))
    return Path(path)


def random_stacks(program, count, depth=8, seed=1):
    """A capture with one sample in each of `count` stacks of `depth` functions under fn0."""
    rng = random.Random(seed)
    capture = Capture(features=STACKS)
    for _ in range(count):
        *callers, leaf = program.functions[0], *rng.sample(program.functions[1:], depth)
        capture.sample(leaf.address + 8, stack=[caller.address + 6 for caller in callers])
    return capture
