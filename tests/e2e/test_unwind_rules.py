"""The unwind table and the host's walk, on code that does not run here."""

import re

import pytest
from support.conda import conda_tools
from support.images import IMAGE_QUERY, M3, RV32
from support.symbols import Symbols
from support.synthetic import compile_program
from support.tools import BUILD, ROOT, run
from support.unwind_table import Frame, UnwindTable, compiler_frames

pytestmark = pytest.mark.host

GMONSTACKS = BUILD / "bin" / "gmonstacks"
ROOM = """
.section .rodata
.balign 4
.global bareprof_unwind_table
bareprof_unwind_table: .space 65536
.size bareprof_unwind_table, 65536
"""


def function(name, body):
    return (
        f".text\n.global {name}\n.type {name}, %function\n{name}:\n{body}\n.size {name}, .-{name}\n"
    )


@pytest.mark.parametrize(
    "exc_return, followed",
    [(0xFFFFFFF9, True), (0xFFFFFFB8, True), (0xFFFFFFB9, False), (0xFFFFFFF8, False)],
    ids=["secure", "non-secure", "secure-over-non-secure", "non-secure-over-secure"],
)
def test_an_exception_frame_is_followed_within_one_security_state(exc_return, followed):
    text = ".syntax unified\n.thumb\n" + function("start", "bl work\nb start")
    text += function("work", "nop\nadds r0, #1\nbx lr")
    text += function("handler", "push {r4, lr}\nbl work\npop {r4, pc}")
    program = compile_program({"a.s": text}, (*M3[1:], "-Wl,-estart"))
    start, work, handler = (program[name].address & ~1 for name in ("start", "work", "handler"))
    exception_frame = [0, 0, 0, 0, 0, start + 5, work + 2, 1 << 24]
    registers = [work + 2, 0x20000100, handler + 7]
    words = map(str, [*registers, 0, exc_return, *exception_frame])
    found = run(IMAGE_QUERY.with_name("image_walk"), program.elf, *words).stdout.split()
    expected = [handler + 6, work + 2, start + 4, "whole"] if followed else [handler + 6, "cut"]
    assert found == list(map(str, expected))


def table_of(elf, folder):
    """From the machine code alone."""
    run("llvm-objcopy", "--strip-debug", elf, folder / "bare.elf")
    run(GMONSTACKS, folder / "bare.elf")
    return UnwindTable(Symbols(folder / "bare.elf"))


def test_zcmp_pushes_and_pops(tmp_path):
    push, pop, pop_and_return = ".insn 0xb876", ".insn 0xba76", ".insn 0xbe76"  # {ra, s0-s2}, 32
    body = f"{push}\njal start\nbeqz a0, 1f\n{pop}\nj start\n1: {pop_and_return}"
    text = '.attribute arch, "rv32i2p0_c2p0"\n' + function("start", "j start") + function("f", body)
    elf = compile_program({"a.s": text + ROOM}, (*RV32[1:], "-Wl,-estart"), RV32[0], "llvm-nm").elf

    # This assembler does not know the extension's name.
    content = elf.read_bytes().replace(b"rv32i2p0_c2p0", b"rv32i2p0_zcmp")
    (tmp_path / "a.elf").write_bytes(content)
    table, start = table_of(tmp_path / "a.elf", tmp_path), Symbols(elf)["f"].address
    framed, bare = Frame("sp", 32, 16), Frame("sp", 0, 0)
    found = [table.frame_at(start + offset) for offset in (0, 2, 6, 8, 10, 12)]
    assert found == [bare, framed, framed, framed, bare, framed]


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        "--target=riscv32 -march=rv32ima_zca_zcb_zcmp -Os",
        "--target=riscv64 -march=rv64ima_zca_zcb_zcmp -O2",
        "--target=riscv32 -march=rv32imac -Oz -moutline",
        "--target=riscv32 -march=rv32imac -Os -msave-restore",
    ],
)
def test_the_newest_clang_has_the_frames_that_it_describes(tmp_path, flags):
    tools, elf = conda_tools("clang", "clang>=19", "lld"), tmp_path / "app.elf"
    (tmp_path / "room.s").write_text(ROOM)
    sources = [ROOT / "tests/workloads/stb_library.c", tmp_path / "room.s"]
    headers = ["-isystem", "/usr/lib/picolibc/riscv64-unknown-elf/include", "-I/usr/include/stb"]
    libgcc = run(*RV32, "-print-libgcc-file-name").stdout.split() * ("save-restore" in flags)
    linking = ["-fuse-ld=lld", "-nostdlib", "-Wl,--unresolved-symbols=ignore-all,-estbi_image_free"]
    options = [*flags.split(), "-g", "-w", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]
    run(tools / "clang", *options, *headers, *linking, *sources, *libgcc, "-o", elf)

    table, symbols = table_of(elf, tmp_path), Symbols(elf)
    framed = [row for row in compiler_frames(elf, "riscv64-unknown-elf-") if row[2].return_at]
    rows = map(str.split, run(IMAGE_QUERY, "instructions", elf).stdout.splitlines())
    instructions = {int(row[0], 16): row for row in rows}
    compared = 0
    for start, end, frame in framed:
        for address in range(start, end, 2):
            _, size, kind, target, *_ = instructions.get(address, [0] * 4)
            helper = kind == "call" and re.match(
                "OUTLINED|__riscv", symbols.name_at(int(target, 16))
            )
            if kind == "call" and not helper and frame.base == "sp":
                assert table.frame_at(address + int(size) + 1) == frame, hex(address)
                compared += 1
    assert compared > 150
    cut = [at for at in instructions if table.frame_at(at) is None and not table.is_root(at)]
    cut = [at for at in cut if not symbols.name_at(at).startswith("__riscv_restore")]
    assert len(cut) < 0.002 * len(instructions), {symbols.name_at(at) for at in cut}
