"""Small programs with frames of several shapes, for each instruction set."""

import shutil
import sys
from pathlib import Path

from support.firmware import FIRMWARE
from support.images import A9, M0, M3, RV32, RV64, UNPADDED
from support.synthetic import compile_program

SOURCE = """
volatile int sink;
__attribute__((noipa)) int use(volatile char *bytes) { return bytes[sink]; }
void __gnu_mcount_nc(void) { sink++; }
__attribute__((noipa)) int grow(int count) { return use(__builtin_alloca(count)) + 1; }
__attribute__((noipa)) int large(void) { char bytes[3000]; return use(bytes) + 1; }
int choose(int which)
{
    switch (which) {
    case 0: return grow(which) + 2;
    case 1: return large();
    case 2: return sink;
    case 3: return sink * 5;
    case 4: __builtin_trap();
    case 5: return choose(sink) + 1;
    }
    return 0;
}
void start(void) { for (;;) choose(sink); }
"""

for number, target in enumerate([M0, M3, A9, RV32, RV64]):
    flags = (*target[1:], "-O2", "-g0", UNPADDED, "-Wl,-Ttext=0x8000,-estart")
    program = compile_program({"seed.c": SOURCE}, flags, compiler=target[0], nm="llvm-nm")
    shutil.copy(program.elf, Path(sys.argv[1]) / f"{number}.elf")

helpers = (FIRMWARE / "stacks" / "helpers.S").read_text() + ".text\nspin: nop\n"
for number, target in enumerate([M3, RV32]):
    flags = (*target[1:], "-g0", UNPADDED, "-Wl,-Ttext=0x8000,-ewith_probes")
    program = compile_program({"seed.S": helpers}, flags, compiler=target[0], nm="llvm-nm")
    shutil.copy(program.elf, Path(sys.argv[1]) / f"described{number}.elf")
