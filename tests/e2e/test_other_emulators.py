"""Chip presets and their drivers, on models of the chips that others wrote."""

from dataclasses import replace

import pytest
from pytest import approx

from support import chips, conformance, emulators
from support.chips import F407, MHZ, PASSES, Chip
from support.report import load
from support.symbols import Symbols
from support.tools import gmonpull

pytestmark = pytest.mark.slow

NRF = Chip("nRF52840", "cortex-m4", 64 * MHZ, "TIMER3_IRQHandler", 26, 256, "nrf52840", flash=0)
RP2040 = Chip("RP2040", "cortex-m0plus", 125 * MHZ, "isr_irq2", 2, 256, flash=0x10000000)
# Renode's GPT has no clock sources, and must be told its rate.
IMXRT = Chip("MIMXRT1064", "cortex-m7", 72 * MHZ, "GPT1_IRQHandler", 100, 128, "imxrt1064", flash=0)
IMXRT = replace(IMXRT, extra="gpTimer1: { frequency: 3000000 }")
CHIPS = [
    Chip("STM32F072RB", "cortex-m0", 72 * MHZ, "TIM14_IRQHandler", 19, 16, "stm32f072"),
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
    IMXRT,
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


@pytest.mark.parametrize("scenario", [2, 3], ids=["from the start", "in mid run"])
def test_the_applications_timer_is_left_alone(f407, profile, scenario):
    report = profile(F407, f407, scenario=scenario)
    assert (report.calls("filter"), report.calls("timer_was_left_alone")) == (20, 1)
    assert "timer_taken" in report.diagnoses


@pytest.fixture(scope="module", params=[F407, NRF, RP2040], ids=lambda chip: chip.part)
def conforming(request, tmp_path_factory):
    """One chip for each driver, and its build of the suite."""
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
