"""Small programs for the ELF and DWARF readers, and what host/image says about them."""

from support.synthetic import compile_program
from support.tools import BUILD, ROOT, run

IMAGE_QUERY = BUILD / "tests" / "bin" / "image_query"
SOURCES = ROOT / "tests" / "firmware" / "image"
M0 = ("arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb")
M3 = ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb")
A9 = ("arm-none-eabi-gcc", "-mcpu=cortex-a9", "-marm")
RV32 = ("riscv64-unknown-elf-gcc", "-march=rv32imac", "-misa-spec=2.2", "-mabi=ilp32")
RV64 = (
    "riscv64-unknown-elf-gcc",
    "-march=rv64imac",
    "-misa-spec=2.2",
    "-mabi=lp64",
    "-mcmodel=medany",
)
ROM = "void spin(unsigned rounds) { for (volatile unsigned i = 0; i < rounds; i++) {} }"
UNPADDED = "-Wl,--nmagic"
CLANG_M3 = ("clang", "--target=thumbv7m-none-eabi", "-fuse-ld=lld")
CLANG_RV32 = ("clang", "--target=riscv32", "-march=rv32imac", "-mno-relax", "-fuse-ld=lld")


def link(target, names, *flags, address=0x08000000, entry="start"):
    """Builds files of tests/firmware/image with no library. The result is never run."""
    sources = {name: (SOURCES / name).read_text() for name in names}
    options = (*target[1:], f"-Wl,-Ttext={address:#x},-e{entry}", *flags)
    return compile_program(sources, options, compiler=target[0], nm="llvm-nm").elf


def link_inlining(target, *flags, address=0x08000000):
    """Nested inlining across a header and two units, among functions that the link discards."""
    flags = ("-O2", "-ffunction-sections", "-Wl,--gc-sections,-Tbss=0x20000000", *flags)
    return link(target, ["inlining.c", "inlining_more.c", "inlining.h"], *flags, address=address)


def link_thumb_shapes(*flags):
    """thumb.S, with code in RAM that is too far from flash for a plain call."""
    return link(M3, ["thumb.S", "macros.h"], "-Wl,--section-start=.ramfunc=0x20000000", *flags)


def link_riscv_shapes(target, *flags):
    return link(target, ["riscv.S", "macros.h"], *flags)


def rom():
    """What tests/firmware/reports/calls_rom.c calls."""
    flags = (*M3[1:], "-O2", "-Wl,-Ttext=0x200000,-espin,--nmagic")
    return compile_program({"rom.c": ROM}, flags).elf


def query(what, elf):
    """The rows that tests/image/image_query.c prints, by address."""
    rows = (line.split("\t") for line in run(IMAGE_QUERY, what, elf).stdout.splitlines())
    return {int(row[0], 16): row[1:] for row in rows}
