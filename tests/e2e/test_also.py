"""--also: a bootloader beside the application."""

import pytest
from pytest import approx

from support import capture as made
from support.capture import Capture
from support.images import M3, RV32
from support.labelled import Firmware
from support.symbols import Symbols
from support.synthetic import compile_program
from support.tools import gmonreport, run

pytestmark = pytest.mark.host

PROGRAM = """\
volatile int sink;
static inline __attribute__((always_inline)) void NAME_mix(void) { sink *= 3; }
__attribute__((noipa)) void NAME_work(void) { NAME_mix(); }
__attribute__((noipa, section(".ramfunc"))) void NAME_in_ram(void) { sink *= 5; }
__attribute__((noipa)) void NAME_tick(void) { sink++; }
int main(void) { for (;;) { NAME_work(); } }
__attribute__((section(".vectors"))) void *const vectors[16] = {[1] = main, [15] = NAME_tick};
"""


def program(name, address, target=M3):
    places = {".vectors": address, ".text": address + 0x100, ".ramfunc": 0x20000000}
    flags = [f"-Wl,--section-start={section}={at:#x}" for section, at in places.items()]
    flags = (*target[1:], "-O1", "-Wl,-emain,-Tbss=0x20001000", *flags)
    sources = {f"{name}.c": PROGRAM.replace("NAME", name)}
    return compile_program(sources, flags, target[0], "llvm-nm").elf


@pytest.fixture(scope="module")
def boot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boot")
    (folder / "boot.elf").write_bytes(program("boot", 0x08000000).read_bytes())
    return Firmware(folder / "boot.elf", folder)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return Firmware(program("app", 0x08010000), tmp_path_factory.mktemp("app"))


@pytest.fixture
def capture(app, boot):
    capture = Capture()
    capture.sample(boot.boot_work, 30)
    capture.sample(boot.main, 5)
    capture.sample(app.app_work, 40)
    capture.sample(app.main, 10)
    capture.sample(app.app_in_ram, 7)
    capture.sample(app.app_tick, 8, context=capture.context(made.HANDLER, 15))
    return capture


def test_each_function_says_which_image_it_is_in(app, boot, capture):
    assert app.report(capture).share("<outside>") == approx(0.35)
    report = app.report(capture, "--also", boot.elf)
    assert {name: row.events for name, row in report.functions.items()} == {
        "boot_work (boot.elf)": 30,
        "main (boot.elf)": 5,
        "app_work": 40,
        "main": 10,
        "app_in_ram": 7,
        "app_tick": 8,
    }
    assert report.functions["main (boot.elf)"].image == str(boot.elf)
    assert report.functions["main"].image == str(app.elf)
    assert set(report.contexts) == {"main", "app_tick"}


def test_lines_and_inlined_functions_come_from_each_image(app, boot, capture):
    report = app.report(capture, "--also", boot.elf)
    for elf, name in [(boot.elf, "boot_work (boot.elf)"), (app.elf, "app_work")]:
        row = report.functions[name]
        chain = run("arm-none-eabi-addr2line", "-ie", elf, hex(row.address)).stdout.split()
        assert f"{row.file}:{row.line}" == chain[-1]
    stacks = report.stacks(inlined=True)
    assert stacks["boot_work (boot.elf)", "boot_mix"] == approx(0.03)
    assert stacks["app_work", "app_mix"] == approx(0.04)
    listing = gmonreport(app.elf, app.path, "--also", boot.elf, "--format", "disassembly").stdout
    assert listing.count("mov") + listing.count("ldr") >= 2 and "boot_work" in listing


def test_a_stack_goes_through_both_images(app, boot):
    listing = run("arm-none-eabi-objdump", "-d", boot.elf).stdout
    call = next(line for line in listing.splitlines() if "\tbl\t" in line)
    capture = Capture(features=made.STACKS)
    capture.sample(app.app_work, 10, [int(call.split(":")[0], 16) + 4])
    stacks = app.report(capture, "--also", boot.elf).stacks()
    assert stacks == approx({("main (boot.elf)", "app_work"): 0.01})


def test_an_elf_that_cannot_be_there_too_is_refused(app, boot, capture, tmp_path):
    path = capture.write(app.path)
    stripped = tmp_path / "stripped.elf"
    run("arm-none-eabi-strip", boot.elf, "-o", stripped)
    for other, cause in [
        (app.elf, "lies where another ELF's does"),
        (program("other", 0, RV32), "another kind of CPU"),
        (stripped, "stripped"),
        (tmp_path / "absent.elf", "absent.elf"),
    ]:
        assert cause in gmonreport(app.elf, path, "--also", other, status=1).stderr
    refusal = gmonreport(app.elf, path, "--also", boot.elf, "-o", boot.elf, status=2).stderr
    assert "its own input" in refusal and "boot_work" in Symbols(boot.elf)
