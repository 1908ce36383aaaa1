"""Small linked programs with each kind of debug data."""

import shutil
import sys
from pathlib import Path

from support.images import CLANG_M3, M3, UNPADDED, link_inlining

programs = [
    link_inlining(M3, UNPADDED, "-gdwarf-4", address=0),
    link_inlining(M3, UNPADDED, "-gdwarf-5"),
    link_inlining(M3, UNPADDED, "-gz"),
    link_inlining(CLANG_M3, UNPADDED, "-gdwarf-5"),
]
for number, elf in enumerate(programs):
    shutil.copy(elf, Path(sys.argv[1]) / f"{number}.elf")
