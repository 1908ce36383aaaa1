"""An ELF that is not one, is cut short or is damaged gets one error, quickly."""

import random
import re
import struct

import pytest

from support.capture import Capture
from support.images import IMAGE_QUERY, M3, UNPADDED, link_inlining
from support.tools import gmonreport, run

pytestmark = pytest.mark.host


@pytest.fixture(scope="module")
def elf():
    return link_inlining(M3, UNPADDED, "-gdwarf-5")


def section(elf, name):
    """Its index, its offset in the file and its size."""
    listing = run("arm-none-eabi-readelf", "-SW", elf).stdout
    index, offset, size = re.search(rf"(\d+)\] {name} +\w+ +\w+ (\w+) (\w+)", listing).groups()
    return int(index), int(offset, 16), int(size, 16)


def refusal(path, content=None):
    if content is not None:
        path.write_bytes(content)
    message = run(IMAGE_QUERY, "frames", path, status=1, timeout=20).stderr
    assert message.startswith(f"{path}: ") and message.count("\n") == 1
    return message


def patched(elf, offset, code, value):
    content = bytearray(elf.read_bytes())
    struct.pack_into(code, content, offset, value)
    return content


def test_files_of_other_kinds(elf, tmp_path):
    path = tmp_path / "app.elf"
    assert "No such file" in refusal(path)
    assert "directory" in refusal(tmp_path)
    assert "empty" in refusal(path, b"")
    assert "not a .bin or .hex" in refusal(path, b":020000040800F2\r\n")
    assert "object file" in refusal(path, patched(elf, 16, "<H", 1))
    run("arm-none-eabi-strip", elf, "-o", path)
    assert "stripped" in refusal(path)


def test_a_file_past_the_limit_is_not_read(elf, tmp_path):
    path = tmp_path / "huge.elf"
    with path.open("wb") as file:
        file.write(elf.read_bytes())
        file.truncate(3 << 30)
    assert "2 GiB" in refusal(path)
    path.unlink()


def test_damaged_tables_are_named_by_offset(elf, tmp_path):
    path = tmp_path / "app.elf"
    (headers,) = struct.unpack_from("<I", elf.read_bytes(), 32)
    index, symbols, _ = section(elf, ".symtab")
    entry = headers + 40 * index
    assert f"offset {headers:#x}" in refusal(path, elf.read_bytes()[: headers + 100])
    assert f"offset {entry:#x}" in refusal(path, patched(elf, entry + 20, "<I", 0x7FFFFFF0))
    assert f"offset {symbols + 32:#x}" in refusal(path, patched(elf, symbols + 32, "<I", 1 << 30))


@pytest.mark.parametrize(
    "name, at, code, value, words",
    [
        (".debug_info", 0, "<I", 0xFFFFFF00, ".debug_info at offset 0x0"),
        (".debug_line", 4, "<H", 9, ".debug_line at offset 0x6"),
        (".debug_rnglists", 12, "100s", b"w" * 100, "a bad list of address ranges"),
    ],
)
def test_damaged_debug_data_spares_the_functions(elf, tmp_path, name, at, code, value, words):
    path = tmp_path / "app.elf"
    assert words in refusal(path, patched(elf, section(elf, name)[1] + at, code, value))
    capture = Capture()
    capture.sample(0x08000002)
    assert "first_kept" in gmonreport(path, capture.write(tmp_path / "made"), "-b").stdout


def test_a_compressed_section_cannot_claim_a_huge_size(tmp_path):
    elf = link_inlining(M3, "-gdwarf-5", "-gz")
    content = patched(elf, section(elf, ".debug_info")[1] + 4, "<I", 0x7FFFFFF0)
    assert "does not decompress" in refusal(tmp_path / "app.elf", content)


def test_random_damage_ends_in_an_answer_or_an_error(elf, tmp_path):
    rng = random.Random(5)
    path = tmp_path / "app.elf"
    outcomes = set()
    for _ in range(60):
        content = bytearray(elf.read_bytes())
        for _ in range(8):
            content[rng.randrange(len(content))] = rng.randrange(256)
        path.write_bytes(content)
        outcomes.add(run(IMAGE_QUERY, "frames", path, status=None, timeout=20).returncode)
    assert outcomes == {0, 1}
