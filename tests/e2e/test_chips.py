"""Chip presets: how a chip is named, what follows from it, and the same ELF under QEMU."""

import re
from dataclasses import replace

import pytest
from pytest import approx

from support import chips, conformance
from support.chips import F407, MHZ, Chip
from support.debug_servers import REAL_TIME, qemu_gdb
from support.firmware import FIRMWARE
from support.marks import slow
from support.report import load
from support.tools import ROOT, gmonpull, run

F405 = replace(F407, part="STM32F405RG", hz=168 * MHZ)
F205 = replace(F407, part="stm32f2", cpu="cortex-m3", hz=120 * MHZ)
NRF51 = Chip("nRF51822", "cortex-m0", 16 * MHZ, "TIMER2_IRQHandler", 10, 16, flash=0)


def test_the_header_and_the_manual_follow_the_table_of_chips():
    run(ROOT / "scripts" / "chips.py", "--check")


@pytest.mark.parametrize(
    "chip, machine, speed",
    [
        (F405, "netduinoplus2", 125 * MHZ),
        slow(F205, "netduino2", 31.25 * MHZ),
        slow(NRF51, "microbit", 15.625 * MHZ),
    ],
    ids=["F405", "F205", "nRF51"],
)
def test_the_elf_for_the_chip_runs_under_qemu(chip, machine, speed, tmp_path):
    elf = chips.build(chip, tmp_path, f"CALLS RATE=3000 CHIP={chip.part}")
    gmonpull(elf, "--qemu", machine, "--duration", "1s", cwd=tmp_path)
    chips.assert_loop_is_profiled(load(elf, tmp_path / "gmon.out"), speed)


def test_a_timer_in_use_is_not_the_clock_of_timed_calls(tmp_path):
    """To read an nRF's timer is to capture its count in a register of the application's."""
    flags = "-DSET_UP=0x4000a508,1,0x4000a544,99"
    elf = chips.build(NRF51, tmp_path, "CALLS REGIONS CHIP=nRF51822", ["chips/own_timer.c"], flags)
    gmonpull(elf, "--qemu", "microbit", "--duration", "1s", cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert report.calls("register_was_left_alone") == 2
    assert "timer_taken" in report.diagnoses


def test_the_cubemx_example(tmp_path):
    example = ROOT / "examples" / "cubemx"
    options = ["--toolchain", example / "cmake" / "gcc-arm-none-eabi.cmake", "-G", "Ninja"]
    options += ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_COMPILER_LAUNCHER=ccache"]
    run("cmake", "-S", example, "-B", tmp_path, *options)
    run("ninja", "-C", tmp_path, "-j2")
    gmonpull("app.elf", "--qemu", "netduinoplus2", "--duration", "500ms", cwd=tmp_path)
    report = load(tmp_path / "app.elf", tmp_path / "gmon.out")
    assert report.calls("smooth") == approx(1000 * report.summary.seconds, rel=0.02)
    assert report.share("<idle>") > report.share("smooth") > report.share("acquire")


@pytest.mark.parametrize(
    "chip, macro, machine, speed",
    [
        (F405, "STM32F405xx", "netduinoplus2", 125 * MHZ),
        slow(NRF51, "NRF51", "microbit", 15.625 * MHZ),
    ],
    ids=["F405", "nRF51"],
)
def test_an_ide_whose_assembler_lacks_the_vendors_macro(chip, macro, machine, speed, tmp_path):
    runtime = ROOT / "target"
    compiler = ["arm-none-eabi-gcc", *chips.compiler_flags(chip).split(), "-DBAREPROF_CALLS"]
    run(*compiler, "-r", "-nostdlib", *runtime.rglob("*.S"), "-o", tmp_path / "assembly.o")
    sources = [*runtime.rglob("*.c"), FIRMWARE / "chips/startup.c", FIRMWARE / "chips/main.c"]
    compiler += [f"-D{macro}", f"-I{runtime}/include", "-fprofile", "-Os"]
    run(*compiler, *sources, "assembly.o", *chips.link_flags(chip).split(), cwd=tmp_path)
    gmonpull("a.out", "--qemu", machine, "--duration", "1s", cwd=tmp_path)
    chips.assert_loop_is_profiled(load(tmp_path / "a.out", tmp_path / "gmon.out"), speed)


@pytest.fixture(scope="module")
def sdk_shaped(tmp_path_factory):
    """For mps2-an385."""
    chip = Chip("", "cortex-m3", 25 * MHZ, "unused", 0, 64, flash=0)
    keywords = "STACKS TIMER=SYSTICK TIMER_HANDLER=SysTick_Handler"
    flags = "-DRESET_VECTOR=sdk_reset -Wl,-e,sdk_entry"
    folder = tmp_path_factory.mktemp("sdk")
    return chips.build(chip, folder, keywords, ["chips/sdk_shapes.c"], flags)


def test_stacks_are_whole_where_the_entry_point_is_not_the_reset_handler(sdk_shaped, tmp_path):
    gmonpull(sdk_shaped, "--qemu", "mps2-an385", "--duration", "200ms", cwd=tmp_path)
    stacks = load(sdk_shaped, tmp_path / "gmon.out").stacks()
    assert stacks.most_common(1)[0][0] == ("sdk_reset", "Reset_Handler", "main", "work")


def test_a_variable_after_a_routine_in_ram_is_not_taken_for_changed_code(sdk_shaped, tmp_path):
    with qemu_gdb("mps2-an385", sdk_shaped, icount=REAL_TIME) as address:
        for _ in "from the start, perhaps", "running":
            done = gmonpull(sdk_shaped, "--gdb", address, "--duration", "100ms", cwd=tmp_path)
    assert "is not the ELF's" not in done.stderr


def test_the_applications_own_handler_for_the_timer_stops_the_link(tmp_path):
    (tmp_path / "own.c").write_text("void TIM5_IRQHandler(void) {}")
    with pytest.raises(AssertionError, match="multiple definition of `TIM5_IRQHandler'"):
        chips.build(F405, tmp_path, "CHIP=STM32F405", ["chips/main.c", tmp_path / "own.c"])


def test_a_vector_that_never_reaches_the_runtime_is_named(tmp_path):
    elf = chips.build(F405, tmp_path, "CHIP=STM32F405 TIMER_HANDLER=TIM5_Handler")
    said = gmonpull(elf, "--qemu", "netduinoplus2", "--duration", "50ms", cwd=tmp_path).stderr
    assert re.search("vector of IRQ 50.* is Default_Handler", said)


@pytest.mark.parametrize("keywords, level", [("", 1), slow("TIMER_PRIORITY=3", 3)])
def test_the_priority_beside_a_softdevice(keywords, level, tmp_path):
    flags = "-DNRF51 -DSOFTDEVICE_PRESENT"
    elf = chips.build(NRF51, tmp_path, f"CALLS {keywords}", ["chips/priority.c"], flags)
    gmonpull(elf, "--qemu", "microbit", "--duration", "1s", cwd=tmp_path)
    assert load(elf, tmp_path / "gmon.out").calls("level") == level


def settings(*macros, status=0):
    """What the runtime makes of these definitions."""
    names = "TIMER_BASE TIMER_IRQ TIMER_HANDLER TIMER_PRIORITY ARC_SLOTS"
    source = f'#include "{ROOT}/target/config.h"\n' + " ".join(
        f"BAREPROF_{name};" for name in names.split()
    )
    command = ["arm-none-eabi-gcc", "-E", "-P", "-xc", "-", *(f"-D{macro}" for macro in macros)]
    done = run(*command, "-DBAREPROF_SHARED_FLAGS", input=source, status=status)
    return done.stderr if status else [value.strip() for value in done.stdout.split(";")[:-1]]


@pytest.mark.parametrize(
    "macros, address, irq, vector, priority",
    [
        ("STM32F407xx", 0x40000C00, 50, "TIM5_IRQHandler", 0),
        ("STM32F407xx BAREPROF_TIMER_TIM3", 0x40000400, 29, "TIM3_IRQHandler", 0),
        ("STM32F407xx BAREPROF_CHIP_STM32G0", 0x40002000, 19, "TIM14_IRQHandler", 0),
        ("NRF52840_XXAA SOFTDEVICE_PRESENT", 0x4001A000, 26, "TIMER3_IRQHandler", 2),
        ("NRF51 SOFTDEVICE_PRESENT", 0x4000A000, 10, "TIMER2_IRQHandler", 1),
        ("NRF5340_XXAA_APPLICATION", 0x50011000, 17, "TIMER2_IRQHandler", 0),
        ("NRF9160_XXAA NRF_TRUSTZONE_NONSECURE", 0x40011000, 17, "TIMER2_IRQHandler", 0),
        ("__SAMD21G18A__", 0x42003000, 19, "TC4_Handler", 0),
        ("EFR32MG24B210F1536IM48", 0x50058000, 8, "TIMER4_IRQHandler", 0),
        ("BGM220PC22HNA SL_TRUSTZONE_SECURE", 0x40058000, 11, "TIMER4_IRQHandler", 0),
        ("PICO_RP2350", 0x400B0000, 2, "isr_irq2", 0),
        ("PICO_RP2350 PICO_RISCV", 0xD0000000, 7, "isr_riscv_machine_timer", 0),
    ],
)
def test_the_vendors_macro_is_enough(macros, address, irq, vector, priority):
    base, *others, _ = settings(*macros.split())
    assert sum(int(term, 0) for term in re.findall(r"\w+", base)) % 2**32 == address
    assert others == [str(irq), vector, str(priority)]


def test_a_timer_of_the_users_own_turns_the_preset_off():
    assert settings("STM32F030x6")[-1] == "16"
    for own in "BAREPROF_TIMER_CUSTOM", "BAREPROF_TIMER_HANDLER=tick":
        base, *_, slots = settings("STM32F030x6", own)
        assert (base, slots) == ("BAREPROF_TIMER_BASE", "256")


def test_a_timer_that_the_chip_lacks_lists_those_it_has():
    assert "one of TIM5, TIM2, TIM3" in settings("STM32F407xx", "BAREPROF_TIMER_TIM21", status=1)


def look_up(tool, part, folder, status=0):
    if tool == "make":
        rules = f"include {ROOT}/target/bareprof.mk\nall:; @echo $(BAREPROF_CFLAGS)"
        done = run("make", "-f-", f"BAREPROF=CHIP={part}", input=rules, status=status and 2)
    else:
        script = folder / "find.cmake"
        script.write_text(
            f"include({ROOT}/cmake/firmware_chips.cmake)\n"
            f'_bareprof_find_chip(row {ROOT} {part})\nmessage("BAREPROF_CHIP_${{row}}")'
        )
        done = run("cmake", "-P", script, status=status)
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("tool", ["make", "cmake"])
def test_part_numbers_in_any_case_and_in_part(tool, tmp_path):
    for part, row in [
        ("STM32F407VGT6", "STM32F4"),
        ("stm32f4", "STM32F4"),
        ("STM32F103C8T6", "STM32F103X8"),
        ("STM32F103", "STM32F1"),
        ("nRF52840-QIAA", "NRF52840"),
        ("nrf5340_network", "NRF5340_NETWORK"),
        ("RP2350B", "RP2350"),
        ("ATSAMD21G18A-AU", "SAMD21X18"),
        ("efr32bg22", "EFR32XG22"),
        ("MGM240PB32VNA", "EFR32XG24"),
    ]:
        assert re.search(rf"BAREPROF_CHIP_{row}\b", look_up(tool, part, tmp_path))
    refusal = look_up(tool, "STM32H7", tmp_path, status=1)
    assert re.search("nearest are STM32H7A,? STM32H7R,? STM32H74\\. .*three functions", refusal)


@pytest.mark.slow
def test_a_machine_timer_in_another_layout(tmp_path):
    board = "virt-rv32"
    where = "TIMER_BASE 0 TIMER_TIME 0x0200bff8 TIMER_COMPARE 0x02004000"
    done = conformance.profile(conformance.build(board, where), board, tmp_path, "work")
    conformance.assert_seconds_are_right(done)


@pytest.mark.slow
def test_systick_takes_its_rate_from_the_cpu(tmp_path):
    elf = chips.build(F405, tmp_path, "CHIP=STM32F405 TIMER=SYSTICK", ["chips/no_tick.c"])
    gmonpull(elf, "--qemu", "netduinoplus2", "--duration", "1s", cwd=tmp_path)
    assert load(elf, tmp_path / "gmon.out").summary.seconds == approx(0.04, rel=0.06)
