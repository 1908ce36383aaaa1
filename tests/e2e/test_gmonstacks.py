"""The post-link step, as a build outside CMake meets it."""

import re
import shutil

import pytest
from support.firmware import build_firmware
from support.images import M3
from support.manual import follow
from support.report import load
from support.symbols import Symbols
from support.tools import BUILD, ROOT, gmonpull, run
from support.unwind_table import Frame, UnwindTable

pytestmark = pytest.mark.host

GMONSTACKS = BUILD / "bin" / "gmonstacks"
BOARD = "mps2-an385"
PROGRAM = """
extern const char bareprof_unwind_table[];
__attribute__((noipa)) void use(const volatile void *bytes) {}
void start(void) { for (;;) use(bareprof_unwind_table); }
"""


def link_command(folder, room, more="", output="app é.elf"):
    (folder / "main.c").write_text(PROGRAM + more)
    flags = [
        "-O2",
        "-nostdlib",
        "-Wl,-estart",
        "-DBAREPROF_STACKS",
        f"-DBAREPROF_UNWIND_BYTES={room}",
    ]
    sources = [folder / "main.c", ROOT / "target" / "stacks" / "unwind_table.c"]
    return [*M3, *flags, *sources, "-o", folder / output]


def test_too_little_room_is_refused_with_a_size_that_works(tmp_path):
    command = link_command(tmp_path, 8)
    run(*command)
    before = command[-1].read_bytes()
    advice = run(GMONSTACKS, command[-1], status=1).stderr
    assert command[-1].read_bytes() == before

    run(*link_command(tmp_path, re.search(r"-DBAREPROF_UNWIND_BYTES=(\d+)", advice)[1]))
    assert "the unwind table takes" in run(GMONSTACKS, command[-1]).stdout
    filled = command[-1].read_bytes()
    run(GMONSTACKS, command[-1])
    assert command[-1].read_bytes() == filled != before


def test_link_brings_its_own_room_and_more_rules_than_a_segment_holds(tmp_path):
    sizes = range(8, 8 * 400, 8)
    more = "".join(f"void f{size}(void) {{ char b[{size}]; use(b); }}\n" for size in sizes)
    command = link_command(tmp_path, 0, more)
    run(GMONSTACKS, "--link", *command)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["app é.elf", "main.c"]

    symbols = Symbols(command[-1])
    table = UnwindTable(symbols)
    assert table.segments > 1
    for size in sizes:
        last = symbols[f"f{size}"].address + symbols[f"f{size}"].size
        frames = {table.frame_at(key) for key in range(symbols[f"f{size}"].address, last, 2)}
        assert Frame("sp", size + 8, 4) in frames


def test_the_link_command_of_the_manual(tmp_path):
    _, *words, _, _ = map(str, link_command(tmp_path, 0))
    variables = {"LDFLAGS": " ".join(words[:-2]), "OBJECTS": " ".join(words[-2:])}
    follow("stacks.md", "gmonstacks --link", tmp_path, **variables)
    assert UnwindTable(Symbols(tmp_path / "app.elf")).segments == 1


def test_the_output_may_be_named_in_a_response_file(tmp_path):
    compiler, *words, elf = link_command(tmp_path, 0)
    run(GMONSTACKS, "--link", compiler, *words, elf)
    expected = Symbols(elf)["bareprof_unwind_table"].size
    elf.unlink()
    (tmp_path / "link.rsp").write_text("\r\n".join(f'"{word}"' for word in [*words, "@out.rsp"]))
    (tmp_path / "out.rsp").write_text(elf.name.replace(" ", "\\ "))
    run(GMONSTACKS, "--link", compiler, "@link.rsp", cwd=tmp_path)
    assert Symbols(elf)["bareprof_unwind_table"].size == expected > 16


def test_a_failed_link_shows_its_errors_once_and_leaves_no_file(tmp_path):
    command = link_command(tmp_path, 0, "void absent(void); void f(void) { absent(); }")
    said = run(GMONSTACKS, "--link", *command, status=1).stderr
    assert said.count("undefined reference to `absent'") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["main.c"]


@pytest.mark.parametrize(
    "top, ranges",
    [
        (0x20010000, [(0x20000000, 0x10000)]),
        (0x24080000, [(0x20000000, 0x100), (0x24000000, 0x80000)]),
    ],
)
def test_a_walk_is_bounded_by_the_memory_that_holds_the_stack(tmp_path, top, ranges):
    command = link_command(tmp_path, 0, "char variables[0x100];")
    run(
        GMONSTACKS,
        "--link",
        *command,
        f"-Wl,-Tdata=0x20000000,-Tbss=0x20000000,--defsym=_estack={top}",
    )
    assert UnwindTable(Symbols(command[-1])).ram == ranges


def test_too_much_code_is_refused_quickly(tmp_path):
    command = link_command(tmp_path, 512, '__asm__(".text\\n.space 33 << 20");')
    run(*command)
    assert "at most" in run(GMONSTACKS, command[-1], status=1, timeout=20).stderr


def test_wrong_input_gets_one_clear_error(tmp_path):
    command = link_command(tmp_path, 512)
    run(*command, "-s")
    plain = shutil.copy(build_firmware(BOARD, "stacks/frames.c"), tmp_path)
    for arguments, status, words in [
        ([command[-1]], 1, "symbol"),
        ([plain], 1, "-DBAREPROF_STACKS"),
        ([tmp_path / "main.c"], 1, "ELF"),
        ([tmp_path / "absent.elf"], 1, "absent.elf"),
        ([], 2, "ELF file"),
        (["--link", "cc", "main.c"], 2, "-o"),
        (["--link", "no-such-compiler", "-o", tmp_path / "x.elf"], 1, "no-such-compiler"),
    ]:
        assert words in run(GMONSTACKS, *arguments, status=status).stderr


def test_a_missing_or_stale_table_is_noticed(tmp_path):
    symbols = Symbols(build_firmware(BOARD, "stacks/frames.c", "STACKS"))
    table = symbols["bareprof_unwind_table"]
    for offset, size, words in [
        (symbols.file_offset(table.address), table.size, "never filled in"),
        (symbols.file_offset(symbols["descend"].address), 2, "changed after"),
    ]:
        elf = symbols.patched(tmp_path / "app.elf", scenario=1, rounds=100)
        with open(elf, "r+b") as file:
            file.seek(offset)
            file.write(bytes(size))
        assert words in gmonpull(elf, "--qemu", BOARD, cwd=tmp_path).stderr
        report = load(elf, tmp_path / "gmon.out")
        assert any(words in text for text in report.diagnoses.values())
        assert report.share("spin") > 0.9
