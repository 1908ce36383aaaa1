"""Names, symbols and debug data as other toolchains write them, against LLVM's tools."""

import struct

import pytest
from support.capture import STACKS, TASK, Capture
from support.images import CLANG_M3, M3, link_inlining, query
from support.report import load
from support.symbols import Symbols
from support.synthetic import compile_program
from support.tools import gmonreport, run

pytestmark = pytest.mark.host

OLD_RUST = {
    "_ZN5motor14Pid$LT$f32$GT$4step17h{hash}E": "motor::Pid<f32>::step",
    "_ZN49_$LT$motor..Pid$u20$as$u20$core..clone..Clone$GT$5clone17h{hash}E.llvm.12": (
        "<motor::Pid as core::clone::Clone>::clone"
    ),
    "_ZN5motor3run28_$u7b$$u7b$closure$u7d$$u7d$17h{hash}E": "motor::run::{{closure}}",
    "_ZN5motor4idle32_$u7b$$u7b$vtable.shim$u7d$$u7d$17h{hash}E": "motor::idle::{{vtable.shim}}",
}
NEW_RUST = [
    "_RNvNtCs{crate}_5motor6filter6update",
    "_RINvCs{crate}_5motor3sumAhj4_EB2_",
    "_RNSNvCs{crate}_5motor4task6vtable",
]
TASK_VARIABLE = "_ZN5motor7CONTROL17h{hash}E"
FORMATS = "gprof prof samples disassembly tree html folded callgrind dot csv json".split()


def assemble(text, *flags):
    source = f".syntax unified\n.thumb\n{text}"
    return compile_program({"a.s": source}, (*M3[1:], "-g0", "-Wl,-Ttext=0x1000,-e0x1000", *flags))


def functions(names):
    return "".join(
        f'.type "{name}", %function\n"{name}": nop\nbx lr\n.size "{name}", 4\n' for name in names
    )


def sampled(folder, addresses, **how):
    capture = Capture()
    for address in addresses:
        capture.sample(address, 1000, **how)
    return capture.write(folder / "made")


def rust_build(folder, serial):
    """A build's hashes, and the names of its units, differ from every other's."""
    hashes = {"hash": f"{serial}123456789abcdef", "crate": f"{serial}234"}
    symbols = [name.format(**hashes) for name in [*OLD_RUST, *NEW_RUST]]
    twin = next(iter(OLD_RUST)).format(hash=f"{serial}fedcba987654321")
    variable = TASK_VARIABLE.format(**hashes)
    text = f'.file "motor.{serial}bc-cgu.0"\n' + functions([*symbols, twin])
    text += f".data\n.type {variable}, %object\n{variable}: .word 0\n.size {variable}, 4\n"
    elf = assemble(text, "-Wl,-Tdata=0x20000000").elf
    capture = Capture(features=STACKS)
    task = capture.context(TASK, 0x20000000)
    for index in range(len(symbols) + 1):
        capture.sample(0x1000 + 4 * index, 1000, context=task if index == len(OLD_RUST) else 0)
    names = [
        *OLD_RUST.values(),
        *run("llvm-cxxfilt", *symbols[len(OLD_RUST) :]).stdout.splitlines(),
    ]
    return elf, capture.write(folder / f"build{serial}"), names


def test_rust_names_in_reports_symspecs_and_tasks(tmp_path):
    elf, capture, names = rust_build(tmp_path, 0)
    assert "motor::filter::update" in names
    assert {name.split(" (0x")[0] for name in load(elf, capture).functions} >= set(names)
    for name in FORMATS:
        text = gmonreport(elf, capture, "--format", name).stdout
        assert "motor::filter::update" in text, name
        assert name in ("json", "html") or "123456789abcdef" not in text, name

    for name in [*names, "motor::sum"]:
        done = gmonreport(elf, capture, "-b", f"-p{name}")
        assert done.stderr == "" and name in done.stdout
        assert ("motor::filter::update" in done.stdout) == (name == "motor::filter::update")

    in_task = load(elf, capture, "--task", "motor::CONTROL")
    assert in_task.share("motor::filter::update") == 1


def test_a_diff_matches_rust_functions_across_builds(tmp_path):
    (old, old_capture, names), (new, new_capture, _) = (rust_build(tmp_path, i) for i in (1, 2))
    text = gmonreport(new, new_capture, "--diff", old, old_capture, "--format", "json").stdout
    assert [text.count(f'"{name}"') for name in names] == [1] * len(names)


def test_a_name_that_would_demangle_to_gigabytes_is_shown_as_it_is(tmp_path):
    def doubling(levels):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        return "_Z1f1AIiiE" + "".join(f"S_IS{digits[i]}_S{digits[i]}_E" for i in range(levels))

    small, huge = doubling(3), doubling(34)
    elf = assemble(functions([small, huge])).elf
    plain = run("llvm-cxxfilt", small).stdout.strip()
    done = gmonreport(elf, sampled(tmp_path, [0x1000, 0x1004]), "--format", "samples", timeout=30)
    assert len(plain) > 100 and plain in done.stdout
    assert huge in done.stdout


def test_a_sized_absolute_symbol_names_code_in_rom(tmp_path):
    text = (
        functions(["own"]) + ".type rom_copy, %function\n.set rom_copy, 0x401\n.size rom_copy, 16"
    )
    elf = assemble(text + "\n.global rom_copy, STACK_BYTES\n.set STACK_BYTES, 0x410\n").elf
    report = load(elf, sampled(tmp_path, [0x400, 0x40E, 0x410, 0x1000]))
    assert [report.share(name) for name in ("rom_copy", "<outside>", "own")] == [0.5, 0.25, 0.25]
    for name in FORMATS:
        assert "rom_copy" in gmonreport(elf, tmp_path / "made", "--format", name).stdout, name


def with_line_table(sequences):
    """`sequences` are (start, end, [(address, line)]), for two functions of 16 bytes at 0x1000."""
    program = b""
    for start, end, rows in sequences:
        program += struct.pack("<BBBI", 0, 5, 2, start)
        last_address, last_line = start, 1
        for address, line in rows:
            program += bytes([2, address - last_address, 3, (line - last_line) & 0x7F, 1])
            last_address, last_line = address, line
        program += bytes([2, end - last_address, 0, 1, 1])
    header = bytes([1, 1, 0, 1, 4, 0, 1, 1]) + b"\0unit.c\0\0\0\0\0"
    table = struct.pack("<HI", 2, len(header)) + header + program
    unit = struct.pack("<HIBB", 2, 0, 4, 1) + b"unit.c\0" + struct.pack("<3I", 0, 0x1000, 0x1020)
    sections = {
        "line": struct.pack("<I", len(table)) + table,
        "abbrev": bytes([1, 0x11, 0, 3, 8, 0x10, 6, 0x11, 1, 0x12, 1, 0, 0, 0]),
        "info": struct.pack("<I", len(unit)) + unit,
    }
    text = "".join(
        f".type {name}, %function\n{name}: .rept 8\nnop\n.endr\n.size {name}, 16\n"
        for name in ("first", "second")
    )
    for name, content in sections.items():
        text += f".section .debug_{name}\n.byte {','.join(map(str, content))}\n"
    return assemble(text).elf


def test_a_sequence_of_lines_that_reaches_into_the_next_ends_there():
    elf = with_line_table([(0x1000, 0x1012, [(0x1000, 10)]), (0x1010, 0x1020, [(0x1010, 20)])])
    lines = {address: frames[0].split("|")[2] for address, frames in query("frames", elf).items()}
    inside = [0x1000, 0x100E, 0x1012, 0x101E]
    reference = run("llvm-addr2line", "-e", elf, *map(hex, inside)).stdout.split()
    assert [f"unit.c:{lines[address]}" for address in inside] == reference
    assert lines[0x1010] == "20"


def test_line_zero_is_no_line(tmp_path):
    elf = with_line_table([(0x1000, 0x1020, [(0x1000, 10), (0x1004, 0), (0x1008, 11)])])
    assert run("llvm-addr2line", "-e", elf, "0x1004").stdout == "unit.c:0\n"
    capture = sampled(tmp_path, [0x1000, 0x1004, 0x1008])
    for options in (["-l", "-b"], ["--format", "lines"], ["--format", "disassembly"]):
        text = gmonreport(elf, capture, *options).stdout
        assert "unit.c:11" in text and "unit.c:0" not in text, options


def test_debug_sections_compressed_in_the_older_way():
    packed = link_inlining(M3, "-gz=zlib-gnu")
    assert ".zdebug_info" in run("llvm-readelf", "-S", packed).stdout

    def lines(elf):
        frames = query("frames", elf).values()
        return [[frame.split("|")[::2] for frame in chain] for chain in frames]

    assert lines(packed) == lines(link_inlining(M3))
    assert any(len(chain) > 1 for chain in lines(packed))


@pytest.mark.parametrize("target", [M3, CLANG_M3], ids=["gcc", "clang"])
def test_unreadable_debug_data_costs_only_its_own_lines(tmp_path, target):
    elf = link_inlining(target)
    frames = query("frames", elf)
    capture = sampled(tmp_path, frames)
    offsets = {
        row[row.index("PROGBITS") - 1]: int(row[row.index("PROGBITS") + 2], 16)
        for row in map(str.split, run("llvm-readelf", "-S", elf).stdout.splitlines())
        if "PROGBITS" in row
    }

    def damaged(section):
        content = bytearray(elf.read_bytes())
        struct.pack_into("<H", content, offsets[section] + 4, 99)  # the first unit's version
        (tmp_path / "app.elf").write_bytes(content)
        return tmp_path / "app.elf"

    done = gmonreport(damaged(".debug_line"), capture, "--format", "lines")
    assert "inlining_more.c:" in done.stdout and "inlining.c:" not in done.stdout
    assert done.stderr.count("unreadable debug data in .debug_line") == 1

    for name in FORMATS:
        done = gmonreport(damaged(".debug_info"), capture, "--format", name)
        assert Symbols(elf).name_at(min(frames)) in done.stdout, name
    refused = gmonreport(tmp_path / "app.elf", capture, "--format", "source", status=1)
    assert "unreadable debug data" in refused.stderr and " -g" not in refused.stderr
