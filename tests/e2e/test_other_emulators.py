"""Chip presets and their drivers, on models of the chips that others wrote."""

from dataclasses import replace

import pytest
from pytest import approx

from support import chips, conformance, emulators
from support.chips import F407, MHZ, PASSES, Chip
from support.processes import wait_until
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull

pytestmark = pytest.mark.slow

NRF = Chip("nRF52840", "cortex-m4", 64 * MHZ, "TIMER3_IRQHandler", 26, 256, "nrf52840", flash=0)
RP2040 = Chip("RP2040", "cortex-m0plus", 125 * MHZ, "isr_irq2", 2, 256, flash=0x10000000)
# Renode's GPT has no clock sources, and must be told its rate.
IMXRT = Chip("MIMXRT1064", "cortex-m7", 72 * MHZ, "GPT1_IRQHandler", 100, 128, "imxrt1064", flash=0)
IMXRT = replace(IMXRT, extra="gpTimer1: { frequency: 3000000 }")
IMXRT500 = Chip("MIMXRT595S", "cortex-m33", 48 * MHZ, "OS_EVENT_IRQHandler", 41, 256, "imxrt500")
IMXRT500 = replace(
    IMXRT500,
    core="cpu0",
    nvic="nvic0",
    extra=f"""
ostimer: {{ frequency: {IMXRT500.hz} }}
clkctl1: @ none
clockBits: Memory.ArrayMemory @ sysbus 0x40021000 {{ size: 0x1000 }}""",
)
SAMD = Chip("ATSAMD21J17D", "cortex-m0plus", 48 * MHZ, "TC4_Handler", 19, 16, "atsamd21j17d-aft", 0)
SAMD = replace(SAMD, core="cpu0", nvic="nvic0")
# The platform lacks the timer, which is the SAM4S's. The master clock is half of the CPU's.
SAME70 = Chip(
    "SAME70Q21",
    "cortex-m7",
    96 * MHZ,
    "TC2_Handler",
    25,
    256,
    "sam_e70",
    0x400000,
    """
tc0: Timers.SAM_TC @ sysbus 0x4000c000 { masterClockFrequency: 48000000; [0-2] -> nvic@[23-25] }
sysbus:
    init add:
        Tag <0x400e0630 4> "PMC_MCKR" 0x100""",
)
# The model has no prescaler. Its 19 MHz is near half of the CPU's rate, and must not pass for that.
EFR32 = Chip("EFR32BG22C224", "cortex-m33", 39 * MHZ, "TIMER4_IRQHandler", 11, 32, flash=0)
EFR32 = replace(
    EFR32, platform="silabs/efr32s2/efr32xg22", extra=f"timer4: {{ frequency: {19 * MHZ // 32} }}"
)
F072 = Chip("STM32F072RB", "cortex-m0", 72 * MHZ, "TIM14_IRQHandler", 19, 16, "stm32f072")
CHIPS = [
    F072,
    Chip("STM32F103C8", "cortex-m3", 72 * MHZ, "TIM4_IRQHandler", 30, 20, "stm32f103"),
    F407,
    Chip("STM32F746", "cortex-m7", 216 * MHZ, "TIM5_IRQHandler", 50, 256, "stm32f746"),
    Chip("stm32g071", "cortex-m0plus", 72 * MHZ, "TIM14_IRQHandler", 19, 32, "stm32g0"),
    Chip("STM32H743ZI", "cortex-m7", 96 * MHZ, "TIM5_IRQHandler", 50, 128, "stm32h743"),
    Chip("STM32L072", "cortex-m0plus", 32 * MHZ, "TIM21_IRQHandler", 20, 20, "stm32l072"),
    Chip("STM32L151", "cortex-m3", 32 * MHZ, "TIM11_IRQHandler", 27, 16, "stm32l151"),
    Chip("STM32L552ZE", "cortex-m33", 32 * MHZ, "TIM5_IRQHandler", 48, 192, "stm32l552"),
    Chip("STM32WBA52", "cortex-m33", 16 * MHZ, "TIM2_IRQHandler", 41, 64, "stm32wba52"),
    Chip("ATSAM4S16C", "cortex-m4", 20 * MHZ, "TC2_Handler", 25, 128, "sam4s", flash=0x400000),
    SAMD,
    SAME70,
    IMXRT,
    IMXRT500,
    EFR32,
    NRF,
    RP2040,
]


@pytest.fixture(scope="module")
def emulator_of(tmp_path_factory):
    with emulators.renode(tmp_path_factory.mktemp("renode")) as renode:
        yield lambda chip: renode if chip.platform else emulators.Rp2040js()


@pytest.fixture(scope="module")
def profile(emulator_of):
    def pull(chip, elf, **values):
        emulator = emulator_of(chip)
        values.update(host_is_awaited=not emulator.has_breakpoints)
        elf = Symbols(elf).patched(elf.with_name("patched.elf"), **values)
        with emulator.loaded(chip, elf):
            emulator.pull(elf)
        return load(elf, elf.with_name("gmon.out"))

    return pull


@pytest.mark.parametrize("chip", CHIPS, ids=lambda chip: chip.part)
def test_a_part_number_is_all_that_it_takes(chip, profile, tmp_path):
    report = profile(chip, chips.build(chip, tmp_path, f"CALLS RATE=5000 CHIP={chip.part}"))
    chips.assert_loop_is_profiled(report, chip.hz)


@pytest.mark.parametrize(
    "chip, compare",
    [(F072, 0x40002034), (SAME70, 0x4000C09C), (EFR32, 0x50058068)],
    ids=["STM32", "SAM", "EFR32"],
)
def test_each_deadline_at_the_wrap_of_a_narrow_timer_interrupts(
    chip, compare, emulator_of, tmp_path
):
    """Each of five deadlines is set three times."""
    flags = f"-DCOMPARE_ADDRESS={compare}"
    elf = chips.build(chip, tmp_path, f"CHIP={chip.part}", ["chips/deadlines.c"], flags)
    symbols, emulator = Symbols(elf), emulator_of(chip)
    with emulator.loaded(chip, elf):
        emulator.start()
        wait_until(lambda: any(emulator.read(symbols["finished"].address, 4)))
        assert list(emulator.read(symbols["came"].address, 5)) == [3] * 5


def test_one_elf_serves_the_chip_and_qemu(profile, tmp_path):
    chip = replace(F407, part="STM32F405RG", hz=168 * MHZ)
    elf = chips.build(chip, tmp_path, f"CALLS RATE=5000 CHIP={chip.part}")
    chips.assert_loop_is_profiled(profile(chip, elf), chip.hz)
    gmonpull(elf, "--qemu", "netduinoplus2", "--duration", "1s", "-o", "qemu.out", cwd=tmp_path)
    chips.assert_loop_is_profiled(load(elf, tmp_path / "qemu.out"), 125 * MHZ)


def test_the_second_core_of_an_rp_has_an_alarm_of_its_own(profile, tmp_path):
    keywords = "CALLS RATE=5000 CHIP=RP2040 CORES=2 CORE_ADDRESS=0x20041000"
    elf = chips.build(RP2040, tmp_path, keywords, ("chips/main.c", "chips/second_core.c"))
    report = profile(RP2040, elf)
    assert report.summary.cores[1].seconds == approx(PASSES / 1000, rel=0.05)
    assert report.calls("filter") == PASSES


@pytest.fixture(scope="module")
def f407(tmp_path_factory):
    """With the vendor's macro, and no word about the chip."""
    return chips.build(F407, tmp_path_factory.mktemp("f407"), "CALLS", flags="-DSTM32F407xx")


def test_the_rate_follows_a_change_of_clock(f407, profile):
    summary = profile(F407, f407, scenario=1).summary
    assert summary.rate_hz == approx(1000, rel=0.01)
    # The change is noticed within 64 samples, which come four times too fast.
    assert summary.seconds == approx(PASSES / 1000, abs=0.08)


@pytest.mark.parametrize("scenario", [2, 3, 4], ids=["from the start", "in mid run", "in a sleep"])
def test_the_applications_timer_is_left_alone(f407, profile, scenario):
    report = profile(F407, f407, scenario=scenario)
    assert (report.calls("filter"), report.calls("timer_was_left_alone")) == (20, 1)
    assert "timer_taken" in report.diagnoses and "timer_wrapped" not in report.diagnoses


def test_a_timeline_ends_when_the_application_takes_its_clock(profile, tmp_path):
    """The tenth tick, of 5 ms each, takes it."""
    elf = chips.build(F407, tmp_path, f"TIMELINE CHIP={F407.part}")
    (timeline,) = profile(F407, elf, scenario=4).timelines
    assert timeline.end == approx(0.05, rel=0.01)
    (tick,) = (track for track in timeline.tracks if track.name == "SysTick_Handler")
    assert tick.whole_run.count == 10 and tick.whole_run.maximum < 10e-6


@pytest.mark.parametrize(
    "chip, set_up",
    [
        (SAME70, {0x4000C084: 0xC001, 0x4000C09C: 999}),
        (SAMD, {0x42003000: 0x28, 0x42003018: 999}),
        (IMXRT500, {0x40021010: 1 << 27, 0x40021480: 1}),
        (EFR32, {0x50058004: 3 << 18, 0x50058030: 1}),
        (NRF, {0x4001A504: 1, 0x4001A548: 999}),
    ],
    ids=["SAM", "SAMD", "OSTIMER", "EFR32", "NRF"],
)
def test_a_timer_in_use_is_not_even_the_timelines_clock(chip, set_up, profile, tmp_path):
    """`set_up` is what the application has written to its registers."""
    flags = "-DSET_UP=" + ",".join(str(word) for pair in set_up.items() for word in pair)
    elf = chips.build(
        chip, tmp_path, f"CALLS TIMELINE CHIP={chip.part}", ["chips/own_timer.c"], flags
    )
    report = profile(chip, elf)
    assert report.calls("register_was_left_alone") == len(set_up)
    assert "timer_taken" in report.diagnoses


@pytest.fixture(scope="module", params=[F407, NRF, RP2040], ids=lambda chip: chip.part)
def conforming(request, tmp_path_factory):
    """A chip for each of the main drivers, and its build of the suite."""
    chip = request.param
    vacated = "rom2: @ none" if chip is F407 else ""  # it ends where RAM begins
    chip = replace(chip, extra=vacated + emulators.FAULT_BELOW_RAM)
    return chip, conformance.build_for_chip(chip, tmp_path_factory.mktemp("conformance"))


@pytest.mark.parametrize("scenario", conformance.SCENARIOS)
def test_conformance(conforming, scenario, emulator_of, tmp_path):
    chip, elf = conforming
    done = conformance.profile_chip(emulator_of(chip), chip, elf, tmp_path, scenario)
    conformance.CHECKS[scenario](done)
    if scenario in ("work", "preemption", "masked", "idle"):
        assert done.report.summary.seconds == approx(done.seconds, rel=0.01)
        assert done.report.summary.lost_calls == 0


@pytest.mark.parametrize("chip", [SAME70, SAMD, IMXRT, IMXRT500, EFR32], ids=lambda chip: chip.part)
def test_the_other_drivers_keep_masked_time(chip, emulator_of, tmp_path):
    elf = conformance.build_for_chip(chip, tmp_path)
    done = conformance.profile_chip(emulator_of(chip), chip, elf, tmp_path, "masked")
    conformance.check_masked(done)
    assert done.report.summary.seconds == approx(done.seconds, rel=0.01)
