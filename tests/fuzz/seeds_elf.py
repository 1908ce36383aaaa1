"""Small linked programs, without debug data."""

import shutil
import sys
from pathlib import Path

from support.images import A9, RV32, RV64, UNPADDED, link, link_inlining, link_thumb_shapes

programs = [
    link_thumb_shapes("-g0", UNPADDED),
    link(RV32, ["riscv.S"], "-g0", UNPADDED),
    link(RV64, ["riscv.S"], "-g0", UNPADDED),
    link_inlining(A9, "-g0", UNPADDED, "-mbig-endian"),
]
for number, elf in enumerate(programs):
    shutil.copy(elf, Path(sys.argv[1]) / f"{number}.elf")
