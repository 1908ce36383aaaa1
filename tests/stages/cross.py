"""The CPUs, timers and features that the runtime is checked with."""

from dataclasses import dataclass

from support.tools import ROOT

STRICT = """-std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wundef -Wdouble-promotion -Werror"""

MAPPED = "TIMER_BASE=0x40000000 TIMER_IRQ=8 TIMER_HZ=16000000"
GIC = "GIC_BASE=0x08000000"
TASKS = "TASKS TASK_POINTER=running_task"
STACKS = "STACKS UNWIND_BYTES=0"
TIMING = "TIMING COUNTER_ADDRESS=0x40028018"
NARROW = "TIMING COUNTER_MASK=0xffff"
CORES = "CORES=2 CORE_ADDRESS=0xd0000000 CALLS SEMIHOSTING TASKS TIMING TIMELINE"
EVERYTHING = f"CALLS SEMIHOSTING {STACKS} {TIMING} {TASKS} TIMELINE"


@dataclass
class Cpu:
    triple: str
    flags: str
    timer: str
    features: list  # besides EVERYTHING. Between them, a family's CPUs have each feature alone.

    def options(self, features):
        definitions = [f"-DBAREPROF_{word}" for word in f"{self.timer} {features}".split()]
        return [*self.flags.split(), *definitions, f"-I{ROOT}/target/include"]


ARM, RISCV = "arm-none-eabi", "riscv64-unknown-elf"
CPUS = {
    "m0": Cpu(ARM, "-mcpu=cortex-m0 -mthumb", f"TIMER_NRF {MAPPED}", ["", "TIMING"]),
    "m3": Cpu(
        ARM, "-mcpu=cortex-m3 -mthumb", f"TIMER_CMSDK {MAPPED}", ["CALLS", "TIMING", "TIMELINE"]
    ),
    "m4": Cpu(ARM, "-mcpu=cortex-m4 -mfloat-abi=hard", f"TIMER_STM32 {MAPPED}", ["OFF", NARROW]),
    "m23": Cpu(ARM, "-mcpu=cortex-m23", "TIMER_SYSTICK TIMER_HZ=16000000", [STACKS, "TIMING"]),
    "m55": Cpu(ARM, "-mcpu=cortex-m55 -mfloat-abi=hard", f"TIMER_SSE {MAPPED}", [TASKS]),
    "a9": Cpu(ARM, "-mcpu=cortex-a9 -marm", f"TIMER_A9_PRIVATE {MAPPED} {GIC}", ["", "TIMING"]),
    "a15": Cpu(
        ARM, "-mcpu=cortex-a15 -mthumb", f"TIMER_ARM_GENERIC TIMER_IRQ=27 {GIC}", ["CALLS", STACKS]
    ),
    "rv32": Cpu(RISCV, "-march=rv32imac -mabi=ilp32", f"TIMER_CLINT {MAPPED}", ["", "TIMING"]),
    "rv64": Cpu(RISCV, "-march=rv64imac -mabi=lp64", f"TIMER_CLINT {MAPPED}", ["CALLS", STACKS]),
}

# A chip for each driver that only presets have, and for each branch of a preset's.
PRESETS = {
    "stm32": Cpu(ARM, "-mcpu=cortex-m33 -mcmse -DSTM32L552xx", "", []),
    "nrf51": Cpu(ARM, "-mcpu=cortex-m0 -DNRF51", "", []),
    "rp": Cpu(ARM, "-mcpu=cortex-m33", "CHIP_RP2350", []),
    "rp-riscv": Cpu(RISCV, "-march=rv32imac -mabi=ilp32", "CHIP_RP2350", []),
    "sam": Cpu(ARM, "-mcpu=cortex-m4", "CHIP_SAM4S", []),
    "same70": Cpu(ARM, "-mcpu=cortex-m7", "CHIP_SAME70", []),
    "samd": Cpu(ARM, "-mcpu=cortex-m0plus", "CHIP_SAMD21", []),
    "efr32": Cpu(ARM, "-mcpu=cortex-m33 -DSL_TRUSTZONE_SECURE", "CHIP_EFR32XG24", []),
    "ostimer": Cpu(ARM, "-mcpu=cortex-m33 -mcmse", "CHIP_IMXRT500", []),
    "gpt": Cpu(ARM, "-mcpu=cortex-m7", "CHIP_IMXRT1050", []),
}


def runtime(job):
    """target/ as strict C99, for each CPU family, timer and feature"""
    sources = sorted(ROOT.glob("target/**/*.c"))

    def compile_all(variant):
        number, (cpu, features) = variant
        compiler = [f"{cpu.triple}-gcc", "-ffreestanding", "-O2", *STRICT.split()]
        compiler += ["-misa-spec=2.2"] if cpu.triple == RISCV else []
        # Linking them into one object also finds a name that is defined twice.
        output = ["-r", "-nostdlib", "-o", job.scratch / f"{number}.o"]
        job.check(*compiler, *cpu.options(features), *output, *sources)

    variants = [(cpu, chosen) for cpu in CPUS.values() for chosen in [EVERYTHING, *cpu.features]]
    variants += [(cpu, "CALLS TIMING UNPRIVILEGED") for cpu in PRESETS.values()]
    several = (CPUS["m23"], CPUS["rv64"], PRESETS["rp"])
    variants += [(cpu, CORES) for cpu in several]
    job.for_each(enumerate(variants), compile_all)
