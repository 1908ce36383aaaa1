"""What a firmware really did under QEMU, as the plugin in tests/truth saw it.

    truth = pull_with_truth(elf, "mps2-an385", tmp_path)    # also leaves tmp_path / "gmon.out"
    truth.shares()["spin"], truth.arcs()["hot", "spin"], truth.sample_cost.mean

Every figure is in instructions. Counting begins at bareprof_start, where the firmware has it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support.symbols import Symbols
from support.tools import BUILD, gmonpull

PLUGIN = BUILD / "lib" / "libtruth.so"

CALL_HOOKS = ("__gnu_mcount_nc", "_mcount")
TIMING_HOOKS = ("__cyg_profile_func_enter", "__cyg_profile_func_exit")
VENEER = re.compile(r"__(.*)_(veneer|from_thumb|from_arm)$|__\w+Thunk_(.*)")
PROFILER = re.compile(
    r"(__)?(bareprof_|__gnu_mcount_nc|_mcount|__cyg_profile_func_)|moncontrol|monstartup|_mcleanup"
)

# As tests/truth/functions.h and decode.h number them.
VECTOR, SAMPLER, IS_VENEER, SETJMP, LONGJMP, ORIGIN, TRACED = (1 << bit for bit in range(7))
THUMB, ARM, RV32, RV64 = range(4)
ROLES = {
    SAMPLER: re.compile(r"bareprof_(sample|timer_handler)$"),
    IS_VENEER: VENEER,
    SETJMP: re.compile(r"_?setjmp$"),
    LONGJMP: re.compile(r"_?longjmp$"),
}

# The caller's part of a pass through a call hook: push {lr} or mv a0, ra, then the call.
CALL_SEQUENCE = 2


@dataclass(frozen=True)
class Cost:
    """Of each pass, with callees, and without the exceptions that broke in."""

    count: int = 0
    total: int = 0
    best: int = 0
    worst: int = 0

    @property
    def mean(self):
        return self.total / self.count

    def plus(self, each):
        return Cost(self.count, self.total + each * self.count, self.best + each, self.worst + each)


@dataclass(frozen=True)
class Level:
    """The part of a stack that one handler, or the thread, owns."""

    vector: int | None  # where the exception entered; None for thread code
    pc: int  # the next instruction to run
    returns: tuple[int, ...]  # return addresses without the Thumb bit, innermost first


def _vectors(symbols):
    """Addresses at which exceptions enter."""
    if symbols.is_cortex_m:
        table = min(section.address for section in symbols.sections)
        sized = [s.size // 4 for s in symbols.all if s.address == table and s.kind == "OBJECT"]
        words = symbols.words(table, max(sized + [16]))[2:]
        return {word - 1 for word in words if word - 1 in symbols.aliases}
    tables = [s for s in symbols.all if s.kind == "FUNC" and s.name.endswith("_vectors")]
    return {table.address + slot for table in tables for slot in range(0, table.size, 4)}


def _describe(symbols, since, traced):
    roles = dict.fromkeys(symbols.starts, 0)
    roles.update(dict.fromkeys(_vectors(symbols), VECTOR))
    for start, aliases in symbols.aliases.items():
        for role, pattern in ROLES.items():
            if any(pattern.match(symbol.name) for symbol in aliases):
                roles[start] |= role
    if since in symbols:
        roles[symbols[since].address] |= ORIGIN
    for name in traced:
        roles[symbols[name].address] |= TRACED

    if symbols.is_riscv:
        code = {0: RV64 if symbols.is_64_bit else RV32}
    else:
        marks = [s for s in symbols.all if s.name[:2] in ("$a", "$t")]
        code = {0: THUMB} | {s.address: ARM if s.name[1] == "a" else THUMB for s in marks}
    return "".join(
        f"{kind} {start} {values[start]}\n"
        for kind, values in (("function", roles), ("code", code))
        for start in sorted(values)
    )


def plugin_arguments(elf, folder, stacks=False, since="bareprof_start", traced=()):
    """QEMU's arguments for a run that Truth(elf, folder) can read once QEMU has exited."""
    functions, out = Path(folder) / "truth.functions", Path(folder) / "truth.out"
    functions.write_text(_describe(Symbols(elf), since, traced))
    return [
        "-plugin",
        f"{PLUGIN},functions={functions},out={out},stacks={'on' if stacks else 'off'}",
    ]


def pull_with_truth(elf, board, folder, *options, stacks=False, since="bareprof_start", **how):
    """Runs gmonpull in `folder`. `options` are gmonpull's, and `how` is for tools.run."""
    plugin = plugin_arguments(elf, folder, stacks, since)
    pull = gmonpull(elf, "--qemu", board, *options, "--", *plugin, cwd=folder, **how)
    truth = Truth(elf, folder)
    truth.pull = pull
    return truth


class Truth:
    """
    executed     {address: executions}
    calls        {(return address, callee's address): calls}, looking through veneers
    tail_calls   the same for jumps to a function, by the address after the jump
    entries      for the `traced` functions, in order: (name, the instructions run before it)
    sample_cost  the Cost of a sampling interrupt, from its first instruction to its return
    samples      with stacks=True: for each sampling interrupt in time order, the Levels of what it
                 broke into, innermost first. A sample whose code never resumes is left out. A tail
                 call leaves no frame. Tasks are told apart only by where they resume.
    """

    def __init__(self, elf, folder):
        self.symbols = Symbols(elf)
        self.pull = None
        rows = {}
        for line in (Path(folder) / "truth.out").read_text().splitlines():
            kind, *numbers = line.split()
            rows.setdefault(kind, []).append(tuple(map(int, numbers)))
        assert "end" in rows, "QEMU was killed before the plugin could write its counts"

        self.executed = dict(rows["executed"])
        self.entries = [(self.symbols.name_at(at), n) for at, n in rows.get("entered", [])]
        self.calls, self.tail_calls = Counter(), Counter()
        for kind, arcs in (("call", self.calls), ("tail_call", self.tail_calls)):
            for site, callee, count in rows.get(kind, []):
                arcs[site, callee] += count
        self._call_costs, self._exception_costs, sample_costs = (
            {start: Cost(*cost) for start, *cost in rows.get(kind, [])}
            for kind in ("call_cost", "exception_cost", "sample_cost")
        )
        self.sample_cost = sample_costs.get(0, Cost())
        self.samples = _join_levels(rows.get("sample", []), rows.get("level", []))

    @property
    def total(self):
        return sum(self.executed.values())

    def call_cost(self, function):
        """From the function's first instruction to its return. Tail calls to it are left out."""
        return self._call_costs.get(self.symbols[function].address, Cost())

    def exception_cost(self, vector):
        return self._exception_costs.get(self.symbols[vector].address, Cost())

    def hook_cost(self):
        """Of counting one call, with the caller's sequence."""
        hook = next(name for name in CALL_HOOKS if name in self.symbols)
        return self.call_cost(hook).plus(CALL_SEQUENCE)

    def instructions(self):
        """{function: its own instructions}, the profiler's functions too."""
        counts = Counter()
        for address, executions in self.executed.items():
            counts[self.symbols.name_at(address)] += executions
        return counts

    def hooked(self):
        """{function: the times that it called the call hook}"""
        counts = Counter()
        for (caller, callee), calls in self._named(self.calls).items():
            if callee in map(self.symbols.canonical, CALL_HOOKS):
                counts[caller] += calls
        return counts

    def firmware_instructions(self):
        """As instructions(), without the profiler and the call hook's sequence."""
        counts = self.instructions()
        counts.subtract({name: CALL_SEQUENCE * calls for name, calls in self.hooked().items()})
        return Counter({name: n for name, n in counts.items() if not PROFILER.match(name)})

    def shares(self):
        """{function: its fraction of firmware_instructions()}"""
        counts = self.firmware_instructions()
        total = counts.total()
        return {name: count / total for name, count in counts.items()}

    def _named(self, arcs):
        named = Counter()
        for (site, callee), calls in arcs.items():
            named[self.symbols.name_at(site - 1), self.symbols.name_at(callee)] += calls
        return named

    def arcs(self):
        """{(caller, callee): calls}, tail calls included, the profiler's functions left out."""
        arcs = self._named(self.calls + self.tail_calls)
        return Counter({arc: n for arc, n in arcs.items() if not any(map(PROFILER.match, arc))})

    def counted_arcs(self):
        """The arcs() that a build with CALLS must report: those to instrumented functions."""
        hooked = self.hooked()
        return Counter({arc: calls for arc, calls in self.arcs().items() if arc[1] in hooked})

    def stack_names(self, sample):
        """The functions of one of `samples`, innermost first."""
        return [
            self.symbols.name_at(address)
            for level in sample
            for address in (level.pc, *(address - 1 for address in level.returns))
        ]


def _join_levels(samples, levels):
    by_exception = {exception: rest for exception, *rest in levels}
    stacks = []
    for (exception,) in samples:
        stack = []
        while exception in by_exception:
            exception, vector, pc, *returns = by_exception[exception]
            stack.append(Level(vector if exception else None, pc, tuple(returns)))
        if not exception:
            stacks.append(tuple(stack))
    return stacks
