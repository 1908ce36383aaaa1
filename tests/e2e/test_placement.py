"""--format placement: the firmware is linked again as advised, and QEMU counts what runs where."""

import shutil
from types import SimpleNamespace

import pytest

from support.accuracy import rate_for
from support.faster import advice, build_placed, claimed, count_run, place_workload
from support.marks import slow
from support.tools import gmonpull, gmonreport, run
from support.workloads import WORKLOADS

SOURCES = ["faster/placed.c"]
FLAGS = ["-O2", "-Wl,--wrap=board_start", "-Wno-unused-command-line-argument"]


def profiled(board, folder, compiler="gcc", flags=()):
    """A copy of the ELF in `folder`, with no map beside it, and its profile."""
    how = {"flags": [*FLAGS, *flags], "compiler": compiler}
    built = build_placed(board, SOURCES, **how)
    elf = shutil.copy(built, folder / "app.elf")
    gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 1000), cwd=folder)
    link_map, gmon = built.with_suffix(".map"), folder / "gmon.out"
    return SimpleNamespace(board=board, elf=elf, gmon=gmon, link_map=link_map, how=how)


@pytest.fixture(scope="module")
def m3(tmp_path_factory):
    return profiled("mps2-an385", tmp_path_factory.mktemp("m3"))


def relinked(firmware, budget, *options):
    """The names of the functions in RAM, once the claims about them have been checked."""
    script = advice(firmware.elf, firmware.gmon, ".ld", "--bytes", budget, *options)
    placed = build_placed(firmware.board, SOURCES, script, **firmware.how)
    folder = firmware.gmon.parent
    before, after = (count_run(firmware.board, elf, folder) for elf in (firmware.elf, placed))
    size, share = claimed(script)
    assert after.output == before.output
    assert len(after.ram) <= size <= budget
    assert after.share(after.ram) == pytest.approx(share, abs=0.04)
    return {symbol.name for symbol in after.symbols.all if symbol.address in after.ram}


@pytest.mark.parametrize(
    "board, compiler",
    [
        ("mps2-an385", "clang"),
        slow("microbit", "gcc"),
        slow("microbit", "clang"),
        slow("virt-rv32", "gcc"),
    ],
)
def test_with_a_map_library_members_move_and_early_code_stays(board, compiler, tmp_path):
    """The budget is what a micro:bit has to spare."""
    firmware = profiled(board, tmp_path, compiler)
    in_ram = relinked(firmware, 5632, "--link-map", firmware.link_map)
    assert {"filter", "tiny", "sprawl"} <= in_ram
    assert in_ram & {"__aeabi_dmul", "__muldf3"}
    assert "scramble" not in in_ram


def test_with_no_map_a_small_budget_takes_the_dense_caller_and_callee_together(m3):
    in_ram = relinked(m3, 1000)
    assert {"filter", "tiny"} <= in_ram
    assert in_ram & {"__aeabi_dadd", "__aeabi_dmul"}
    assert not {"sprawl", "scramble"} & in_ram


def test_the_report_shows_what_each_budget_buys_and_why_it_ends(m3):
    text = gmonreport(m3.elf, m3.gmon, "--bytes", "3k", "--link-map", m3.link_map).stdout
    table = text.split("Busy time")[1].split("\n\n")[0].splitlines()[1:]
    rows = [[float(word.strip("%").replace(",", "")) for word in row.split()[:4]] for row in table]
    assert [row[0] for row in rows][:4] == [512, 1024, 2048, 3072]
    assert all(used <= budget for budget, used, _, _ in rows)
    assert [row[3] for row in rows] == sorted(row[3] for row in rows)

    counted = count_run(m3.board, m3.elf, m3.gmon.parent)
    early = counted.symbols["scramble"]
    stays = counted.share(range(early.address, early.address + early.size))
    assert rows[-1][3] == pytest.approx(100 * (1 - stays), abs=2.5)
    assert "such as scramble, stays in flash" in text


def test_it_says_when_function_sections_are_lacking(tmp_path):
    firmware = profiled("mps2-an385", tmp_path, flags=["-fno-function-sections"])
    done = gmonreport(firmware.elf, firmware.gmon, "--bytes", "8k", "-o", tmp_path / "hot.ld")
    assert "without -ffunction-sections" in done.stderr
    assert "such as sprawl, stays in flash" in done.stderr  # it shares a section with scramble
    assert "filter" not in (tmp_path / "hot.ld").read_text()


def test_it_asks_for_a_map_when_nothing_else_tells_the_sections(m3, tmp_path):
    run("arm-none-eabi-objcopy", "--strip-debug", m3.elf, tmp_path / "app.elf")
    done = gmonreport(tmp_path / "app.elf", m3.gmon, "--bytes", "8k", "-o", tmp_path / "hot.ld")
    assert "-Wl,-Map" in done.stderr


def test_a_map_beside_the_elf_is_found_whatever_its_line_endings(m3, tmp_path):
    folder = tmp_path / "dé jà"
    folder.mkdir()
    elf = shutil.copy(m3.elf, folder / "app.elf")
    (folder / "app.map").write_bytes(m3.link_map.read_bytes().replace(b"\n", b"\r\n"))
    found = advice(elf, m3.gmon, ".ld", "--bytes", "8k")
    assert found == advice(m3.elf, m3.gmon, ".ld", "--bytes", "8k", "--link-map", m3.link_map)
    assert "libgcc.a:" in found.read_text()


def test_bad_input_is_refused_by_name(m3, tmp_path):
    def refusal(*options, status):
        return gmonreport(m3.elf, m3.gmon, *options, status=status).stderr

    other = build_placed(m3.board, SOURCES, flags=[*FLAGS, "-fno-function-sections"])
    assert "not the map of" in refusal("--link-map", other.with_suffix(".map"), status=1)
    assert "lists no code" in refusal("--link-map", m3.gmon, status=1)
    assert "needs a budget" in refusal("-o", tmp_path / "hot.ld", status=1)
    assert "go only with" in refusal("--bytes", "8k", "--format", "csv", status=2)
    for size in ("0", "-1", "8kB", "k", "", "99999999999999999999", "2048M"):
        assert "--bytes needs a size" in refusal("--bytes", size, status=2)
    assert not (tmp_path / "hot.ld").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKLOADS)
def test_samples_place_nearly_as_well_as_any_choice_could(name, tmp_path):
    for placed in place_workload(name, "mps2-an385", "gcc", [4096, 8192, 16384], tmp_path):
        assert placed.ram_bytes <= placed.claimed_bytes <= placed.budget
        assert placed.ram_share == pytest.approx(placed.claimed_share, abs=0.03)
        assert placed.ram_share >= 0.92 * placed.best
