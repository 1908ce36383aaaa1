"""Small linked programs, without debug data."""

import shutil
import sys
from pathlib import Path

from support.images import A9, RV32, RV64, UNPADDED
from support.images import link_inlining, link_riscv_shapes, link_thumb_shapes

programs = [
    link_thumb_shapes("-g0", UNPADDED),
    link_riscv_shapes(RV32, "-g0", UNPADDED),
    link_riscv_shapes(RV64, "-g0", UNPADDED),
    link_inlining(A9, "-g0", UNPADDED, "-mbig-endian"),
]
for number, elf in enumerate(programs):
    shutil.copy(elf, Path(sys.argv[1]) / f"{number}.elf")
