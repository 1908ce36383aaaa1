"""The RAM of real firmware, less its stack."""

import sys
import tempfile
from pathlib import Path

from support.endings import RAM, ram_image, symbols

with tempfile.TemporaryDirectory() as folder:
    image = ram_image(Path(folder))
Path(sys.argv[1], "ram").write_bytes(image[symbols()["board_bss_start"].address - RAM :])
