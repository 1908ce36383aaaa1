"""The chips, timer drivers and modes that generated firmware is built for."""

from dataclasses import dataclass

from support.firmware import Board, describe_board

# An instruction takes at least 2**5 ns. On a faster CPU a sample would cost the host too much.
LEAST_SHIFT = 5
SYSTICK_IRQ = -1


@dataclass(frozen=True)
class Target:
    core: str
    board_name: str
    cpu: str  # the compiler's flags
    flash: int
    ram: int
    timer: str  # keywords, as Make takes them
    irq: int | None = None  # of the timer, on Cortex-M
    flags: str = ""  # for the runtime
    qemu: tuple[str, ...] = ()

    @property
    def board(self) -> Board:
        return describe_board(self.board_name)

    @property
    def driver(self) -> str:
        return self.timer.split()[0].removeprefix("TIMER=")

    @property
    def shift(self) -> int:
        return max(self.board.shift, LEAST_SHIFT)

    @property
    def instructions_a_second(self) -> float:
        return 1e9 / 2**self.shift


def _mapped(driver: str, base: int, irq: int, hz: int) -> dict:
    timer = f"TIMER={driver} TIMER_BASE={base:#x} TIMER_IRQ={irq} TIMER_HZ={hz}"
    return {"timer": timer, "irq": irq}


def _systick(hz: int) -> dict:
    return {"timer": f"TIMER=SYSTICK TIMER_HZ={hz}", "irq": SYSTICK_IRQ}


_M0 = ("M0", "microbit", "-mcpu=cortex-m0 -mthumb", 0, 0x20000000)
_M3 = ("M3", "mps2-an385", "-mcpu=cortex-m3 -mthumb", 0, 0x20000000)
_M4 = ("M4", "netduinoplus2", "-mcpu=cortex-m4 -mfloat-abi=hard", 0x08000000, 0x20000000)
_M33 = ("M33", "mps2-an505", "-mcpu=cortex-m33+nodsp -mfloat-abi=hard", 0x10000000, 0x38000000)
_M55 = ("M55", "mps3-an547", "-mcpu=cortex-m55 -mfloat-abi=hard", 0x10000000, 0x31000000)
_A9 = ("A9", "xilinx-zynq-a9", "-mcpu=cortex-a9 -marm", 0x00100000, 0x02000000)
_A15 = ("A15", "virt-a15", "-mcpu=cortex-a15 -mthumb", 0x40200000, 0x42000000)
_RV32 = ("RV32", "virt-rv32", "-march=rv32imac -mabi=ilp32 -misa-spec=2.2", 0x80000000, 0x82000000)

# The runtime's default tables do not fit the micro:bit's RAM.
_MORE_RAM = ("-global", "nrf51-soc.sram-size=131072")
_A9_TIMER = "TIMER=A9_PRIVATE TIMER_BASE=0xf8f00600 TIMER_IRQ=29 TIMER_HZ=100000000"

TARGETS = {
    "m0": Target(*_M0, **_mapped("NRF", 0x40008000, 8, 16_000_000), qemu=_MORE_RAM),
    "m3": Target(*_M3, **_mapped("CMSDK", 0x40001000, 9, 25_000_000)),
    "m33": Target(*_M33, **_mapped("CMSDK", 0x50001000, 4, 20_000_000)),
    "a15": Target(*_A15, "TIMER=ARM_GENERIC TIMER_IRQ=27 GIC_BASE=0x08000000"),
    "rv32": Target(*_RV32, "TIMER=CLINT TIMER_BASE=0x02000000 TIMER_HZ=10000000"),
    "m3-systick": Target(*_M3, **_systick(25_000_000)),
    "m0-systick": Target(*_M0, **_systick(16_000_000), qemu=_MORE_RAM),
    "a9": Target(*_A9, f"{_A9_TIMER} GIC_BASE=0xf8f01000"),
    "m4": Target(*_M4, **_mapped("STM32", 0x40000C00, 50, 10**9)),
    "m55": Target(*_M55, **_mapped("SSE", 0x58001000, 4, 32_000_000)),
    "m3-custom": Target(*_M3, "TIMER=CUSTOM", irq=8),
}

TASKS = "TASK_POINTER=rt_running TASK_HEADER=kernel.h TASK_NAME=name"


@dataclass(frozen=True)
class Mode:
    """The costs are generous guesses in instructions. They leave the firmware room to keep up."""

    keywords: str
    sample_cost: int
    call_cost: int = 0


MODES = {
    "samples": Mode("", 300),
    "calls": Mode("CALLS HOOKS_IN_RAM", 300, 60),
    "stacks": Mode(f"STACKS {TASKS}", 2500),
    "timing": Mode("TIMING TIMING_SLOTS=256 TIMING_DEPTH=128", 1000, 800),
    "calls+stacks": Mode("CALLS STACKS", 2500, 60),
}
