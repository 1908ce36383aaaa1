"""Chip presets and their drivers, on models of the chips that others wrote."""

from dataclasses import replace

import pytest
from pytest import approx

from support import chips, conformance
from support.chips import F407, MHZ, PASSES, Chip
from support.report import load
from support.symbols import Symbols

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
def profile(tmp_path_factory):
    with chips.renode(tmp_path_factory.mktemp("renode")) as renode:

        def pull(chip, elf, **values):
            elf = Symbols(elf).patched(elf.with_name("patched.elf"), **values)
            if chip.platform:
                renode.pull(chip, elf)
            else:
                chips.pull_from_rp2040js(elf)
            return load(elf, elf.with_name("gmon.out"))

        yield pull


@pytest.mark.parametrize("chip", CHIPS, ids=lambda chip: chip.part)
def test_a_part_number_is_all_that_it_takes(chip, profile, tmp_path):
    report = profile(chip, chips.build(chip, tmp_path, f"CALLS RATE=5000 CHIP={chip.part}"))
    chips.assert_loop_is_profiled(report, chip.hz)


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


@pytest.mark.parametrize("chip", [F407, NRF, RP2040], ids=lambda chip: chip.part)
def test_conformance(chip, profile, tmp_path):
    """The scenarios that need no semihosting, against arithmetic."""
    elf = chips.build(chip, tmp_path, f"CALLS RATE=10000 CHIP={chip.part}", conformance.SOURCES)

    def scenario(name, **values):
        values.update(scenario=conformance.SCENARIOS.index(name), instruction_ns=40)
        return profile(chip, elf, **values)

    work = scenario("work", rounds=40)
    assert conformance.work_arcs(40).items() <= work.arcs().items()
    assert work.share("heavy") / work.share("in_ram") == approx(2, rel=0.25)

    preempted = scenario("preemption")
    assert preempted.calls("on_tick") > 200
    assert preempted.arcs()["shared", "leaf"] == 30000 + preempted.calls("on_tick")

    masked = scenario("masked", rounds=40).summary
    assert masked.masked_seconds / masked.firmware_seconds == approx(10 / 17, abs=0.05)

    idle = scenario("idle").summary
    assert idle.seconds == approx(50 * 0.004, rel=0.06)
    assert idle.idle_seconds > 0.95 * idle.firmware_seconds
