"""A short map of each linker."""

import sys
from pathlib import Path

GNU = """Discarded input sections

 .text.unused   0x00000000        0x8 main.o

LOAD main.o
.text           0x08000000       0x40
 *(.text .text.*)
 .text.a_name_that_needs_its_own_line
                0x08000000       0x10 my build/main.o
 .text          0x08000010       0x28 C:\\gcc\\libgcc.a(_udivsi3.o)
 .text.__stub   0x08000038        0x8 linker stubs
"""

LLD = """     VMA      LMA     Size Align Out     In      Symbol
 8000000  8000000       44     4 .text
 8000000  8000000       10     4         main.o:(.text.main)
 8000001  8000001       10     1                 main
 8000010  8000010       28     4         /usr/lib/libgcc.a(_udivsi3.o):(.text)
 8000038  8000038        c     4         <internal>:(.text.thunk)
"""

# Three functions of the fixture's firmware.
FITTING = """.text           0x00000000      0x100
 .text.work     0x0000007c       0x38 main.o
 .text          0x000000b4       0x2c lib/libc.a(heavy.o)
 .text.startup  0x000000e0       0x10 C:\\build\\light.o
"""

for name, text in {"gnu": GNU, "lld": LLD, "fitting": FITTING}.items():
    (Path(sys.argv[1]) / name).write_text(text)
