"""Small programs with hooks, and with code that is copied to RAM."""

import shutil
import sys
from pathlib import Path

from support.images import M0, M3, RV32, UNPADDED
from support.synthetic import compile_program

SOURCE = """
#define HOOK __attribute__((noipa, no_instrument_function))
volatile int sink;
HOOK void __gnu_mcount_nc(void) { sink++; }
HOOK void _mcount(void) { sink--; }
HOOK void __cyg_profile_func_enter(void *callee, void *caller) { sink = 1; }
HOOK void __cyg_profile_func_exit(void *callee, void *caller) { sink = 2; }
__attribute__((noipa)) void light(void) { sink = 3; }
__attribute__((noipa, section(".ramfunc"))) void erase(void) { light(); sink = 4; }
__attribute__((naked)) void bare(void) { __asm__("nop"); }
__asm__(".text; .balign 4; bareprof_quick_gate: nop; nop; bareprof_quick_step: nop; nop");
void (*volatile action)(void) = erase;
void start(void) { for (;;) { erase(); action(); bare(); } }
"""
SCRIPT = """SECTIONS {
  .text 0x08000000 : { *(.text*) }
  .data 0x20000000 : AT(0x08001000) { *(.ramfunc) *(.data* .sdata*) }
}"""

for number, target in enumerate([M0, M3, RV32]):
    hooks = ("-fprofile", "-finstrument-functions", "-ffunction-sections")
    flags = (*target[1:], *hooks, "-O2", "-g1", UNPADDED, "-Tseed.ld", "-Wl,-estart")
    program = compile_program(
        {"seed.c": SOURCE, "seed.ld": SCRIPT}, flags, compiler=target[0], nm="llvm-nm"
    )
    shutil.copy(program.elf, Path(sys.argv[1]) / f"{number}.elf")
