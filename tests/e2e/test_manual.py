"""The manual's commands run and print what its pages show, and its links lead somewhere."""

import os
import pty
import re
import shutil
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import endings, inversion, rounds, rust, vendor
from support.capture import Capture
from support.debug_servers import openocd, qemu_gdb, virtual_probe
from support.faster import build_placed, lengthened, workload_flags, workload_sources
from support.firmware import build_firmware
from support.images import M3, ROM, rom
from support.manual import blocks, checkout, follow, scripts, type_in
from support.marks import slow
from support.processes import wait_until
from support.report import load
from support.synthetic import compile_program
from support.tools import ROOT, gmonpull

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("manual"))


def test_the_pages_on_reports(project):
    folder = follow("reports.md", "build/app.elf", project)
    for page in "gprof.md", "json.md", "stacks.md", "stack-use.md":
        follow(page, "build/app.elf", folder)


@pytest.mark.parametrize("page", ["deadlines.md", slow("timeline.md")])
def test_the_pages_on_timelines(project, page):
    shutil.rmtree(project / "examples" / "inversion" / "build", ignore_errors=True)
    follow(page, "build/inversion.elf", project, by_chance=["SysTick_Handler"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "page, example",
    [("chips.md", "cubemx"), ("choosing.md", "dispatch"), ("timing.md", "dispatch")],
)
def test_the_pages_that_build_an_example(project, page, example):
    assert (follow(page, f"examples/{example}", project) / "gmon.out").exists()


def test_the_pages_on_exact_profiles(tmp_path):
    vendor.firmware(tmp_path / "app.elf")
    follow("exact.md", "gmonpull", tmp_path)
    follow("exact.md", "--budget", tmp_path, status=3)
    follow("page.md", "app.elf", tmp_path)
    vendor.firmware(tmp_path / "old.elf")
    vendor.firmware(tmp_path / "new.elf", filter_steps=1003)
    follow("ci.md", "old.elf", tmp_path, status=3)


@pytest.mark.slow
def test_the_page_on_faster_firmware(tmp_path):
    built = build_placed("mps2-an385", workload_sources("duktape"), flags=workload_flags())
    shutil.copy(built.with_suffix(".map"), tmp_path / "app.map")
    elf = lengthened("duktape", built, tmp_path / "app.elf", 30_000_000)
    gmonpull(elf, "--qemu", "mps2-an385", "--exact", cwd=tmp_path)
    follow("faster.md", "app.elf", tmp_path)


@pytest.mark.slow
def test_a_new_project_on_a_bundled_board(tmp_path):
    page = "docs/integrating.md"
    lists = next(text for _, text in blocks(page) if "bareprof::board" in text)
    (tmp_path / "CMakeLists.txt").write_text(lists)
    shutil.copy(ROOT / "examples" / "demo" / "main.c", tmp_path)
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "bareprof").symlink_to(ROOT)
    [(script, _)] = scripts(page, "$HOME/bareprof")
    assert "fibonacci" in type_in(script, tmp_path, HOME=str(tmp_path / "home"))


@pytest.mark.slow
def test_the_page_on_rust(project):
    variables = rust.cargo_variables(project / "cargo")
    variables["elf"] = f"target/{rust.TARGET}/release/motor"
    folder = follow("rust.md", "cargo build", project / "examples" / "rust", **variables)
    assert load(folder / variables["elf"], folder / "gmon.out").total_share("motor::main") > 0.9


@pytest.mark.slow
def test_the_page_on_installing(tmp_path):
    """All but what would change this machine."""
    folder, root = checkout(tmp_path), tmp_path / "root"
    variables = dict(DESTDIR=str(root), CMAKE_C_COMPILER_LAUNCHER="ccache")
    ours = "--parallel\nsudo ", "--parallel 2\n"
    follow("install.md", "cmake --install", folder, ours=ours, **variables)
    assert "gmonpull" in type_in(f"{root}/usr/local/bin/gmonpull --version", folder)
    follow("install.md", "cpack", folder, ours=("sudo apt", "apt --simulate"))


@pytest.mark.slow
def test_the_tools_for_developers():
    """With less to do than the pages give them."""
    follow("testing.md", "tests/realtime", ROOT, ours=("0-19", "0"))
    [(script, _)] = scripts("docs/performance.md", "tests/bench/run")
    _, some, _ = script.splitlines()
    assert "| " in type_in(some.replace("cost accuracy", "footprint"), ROOT)


def test_the_three_questions_of_the_readme(tmp_path):
    exact, on_a_board, deadline = (script for script, _ in scripts("README.md", "gmonpull"))
    elf, page = tmp_path / "app.elf", tmp_path / "profile.html"
    vendor.firmware(elf)
    type_in(exact, tmp_path)
    assert "log_state" in page.read_text()

    inversion.inversion(tmp_path, "go_on").replace(elf)
    pace = "shift=5,align=on,sleep=on"
    with virtual_probe(inversion.BOARD, elf, icount=pace) as probe, openocd(probe) as server:
        ours = "--openocd --duration 10s", f"--openocd {server.tcl} --duration 1s"
        type_in(on_a_board.replace(*ours), tmp_path)
        assert "update_motor" in page.read_text()
        # Which passes fall in this second, and so the status, depends on the machine's speed.
        said = type_in(deadline.replace(*ours), tmp_path, status=None)
        assert re.search(r"Budget +control: .* passes over 2.00 ms", said)


def test_the_page_on_pulling(tmp_path):
    log = endings.console_log(tmp_path)
    (tmp_path / "console.log").write_bytes(2 * log)
    follow("pulling.md", "--qemu mps2-an385", tmp_path)
    follow("pulling.md", "--file console.log", tmp_path)

    [(script, _)] = scripts("docs/pulling.md", "--serial")
    on_linux = script.splitlines()[0]
    board, port = pty.openpty()
    with open(board, "wb", buffering=0) as wire, open(port) as tty, ThreadPoolExecutor() as pool:
        pull = pool.submit(type_in, on_linux.replace("/dev/ttyUSB0", os.ttyname(port)), tmp_path)
        wait_until(lambda: pull.done() or termios.tcgetattr(tty)[4] == termios.B921600)
        wire.write(log)
        pull.result()
    assert endings.calls(load(tmp_path / "app.elf", tmp_path / "gmon.out")) == endings.calls_of()


@pytest.mark.slow
def test_the_page_on_probes(tmp_path):
    elf = rounds.ending(tmp_path, "stop", 2000).rename(tmp_path / "app.elf")
    [(script, _)] = scripts("docs/probes.md", "--flash")
    _, flashing, by_gdb = script.splitlines()

    def calls_after(command):
        type_in(command, tmp_path)
        return load(elf, tmp_path / "gmon.out").calls("one_round")

    with virtual_probe(rounds.M3, elf, blank=True) as probe:
        shutil.copy(probe.script, tmp_path / "board.cfg")
        assert calls_after(flashing) == 2000
    (tmp_path / "gmon.out").unlink()
    with qemu_gdb(rounds.M3, elf, at_reset=True) as address:
        assert calls_after(by_gdb.replace("localhost:2331", address)) == 2000

    shutil.copy(rounds.firmware(), elf)
    with virtual_probe(rounds.M3, elf) as probe, openocd(probe) as server:
        wait_until(lambda: rounds.control(server, elf).events > 100)
        ours = "--openocd", f"--openocd {server.tcl}"
        follow("probes.md", "--openocd --duration 2s", tmp_path, ours=ours)
        wait_until(lambda: rounds.control(server, elf).events > 100)
        server.ask("halt")
        follow("probes.md", "--openocd 2>&1", tmp_path, ["__gnu_mcount_nc"], ours=ours)


def test_a_second_elf_and_sources_that_have_moved(tmp_path):
    shutil.copy(build_firmware(rounds.M3, "reports/calls_rom.c", None), tmp_path / "app.elf")
    shutil.copy(rom(), tmp_path / "boot.elf")
    [(script, _)] = scripts("docs/reports.md", "--also")
    assert "spin (boot.elf)" in type_in(script, tmp_path)

    (tmp_path / "firmware").mkdir()
    (tmp_path / "firmware" / "moved.c").write_text(ROM)
    flags = (*M3[1:], "-Wl,-espin", "-fdebug-prefix-map=moved.c=C:\\build\\app\\moved.c")
    program = compile_program({"moved.c": ROM}, flags)
    shutil.copy(program.elf, tmp_path / "app.elf")
    capture = Capture()
    capture.sample(program["spin"].address)
    capture.write(tmp_path / "gmon.out")
    [(script, _)] = scripts("docs/gprof.md", "--prefix-map")
    script = script.replace("/home/me/app", f"{tmp_path}/firmware")
    assert type_in(script, tmp_path, HOME=str(tmp_path)).count(ROM) == 2


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
