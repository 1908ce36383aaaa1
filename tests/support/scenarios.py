"""The firmware in tests/firmware/accuracy, each build of which holds several scenarios."""

from support.firmware import build_firmware, describe_board
from support.symbols import Symbols
from support.tools import ROOT

CORTEX_M_BOARDS = ["mps2-an385", "mps2-an386", "microbit"]
TIMERS = {
    "mps2-an385": "CMSDK TIMER_BASE=0x40001000 TIMER_IRQ=9 TIMER_HANDLER=TIMER1_IRQHandler",
    "microbit": "NRF TIMER_BASE=0x40008000 TIMER_IRQ=8 TIMER_HANDLER=TIMER0_IRQHandler",
}


def sources(*names):
    return [f"accuracy/{name}.c" for name in (*names, "scenario")]


def choose(elf, board, scenario, folder):
    """A copy of the ELF that runs the function `scenario`."""
    symbols = Symbols(elf)
    table = symbols["scenarios"]
    names = [symbols.name_at(word) for word in symbols.words(table.address, table.size // 4)]
    values = {"chosen_scenario": names.index(scenario)}
    if "instruction_shift" in symbols:
        values["instruction_shift"] = describe_board(board).shift
    return symbols.patched(folder / f"{scenario}.elf", **values)


def build_whole_folder(board, own_sources, settings, flags):
    """Builds all of target/ as the user's own sources, with no help from bareprof_enable."""
    settings += f" TIMER_HZ=BOARD_CPU_HZ TIMER_{TIMERS[board]}"
    defines = [f"-DBAREPROF_{setting}" for setting in settings.split()]
    runtime = sorted((ROOT / "target").rglob("*.[cS]"))
    return build_firmware(board, own_sources + runtime, None, ["-g", *flags, *defines])
