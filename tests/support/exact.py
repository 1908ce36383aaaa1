"""Exact profiles as their capture files hold them, and QEMU's own log to hold them against.

    counted = count(elf, "mps2-an385", tmp_path)    # also leaves tmp_path / "gmon.out"
    counted.executed[address], counted.arcs()["hot", "spin"], counted.stacks()
"""

import re
import struct
from collections import Counter
from dataclasses import dataclass

from support.capture import CALL, CUT, HANDLER, MAIN_THREAD, NONE
from support.firmware import describe_board
from support.symbols import Symbols
from support.tools import BUILD, gmonpull, run

PLUGIN = BUILD / "lib" / "bareprof" / "qemu-plugin.so"
ASLEEP = 1 << 20
CALLERS = {0xFFFFFFF8: "<interrupt>", 0: "<task>"}
ITEMS = {b"ctxt": "<IQ32sIQ", b"fram": "<QII", b"smpl": "<QIIIIQdQ", b"arcs": "<QQQ"}


def _sections(content):
    found = dict.fromkeys(ITEMS, ())
    at = 24
    while at < len(content) - 4:
        tag, size, number = struct.unpack_from("<4sII", content, at)
        starts = range(at + 12, at + 12 + size * number, size)
        if tag in ITEMS:
            found[tag] = [struct.unpack_from(ITEMS[tag], content, start) for start in starts]
        at = starts.stop
    return found


@dataclass(frozen=True)
class Context:
    kind: int
    first_function: str  # "" for a main thread
    number: int
    core: int


class Counted:
    """`executed` and `cycles` are by address, and `calls` by (return address, callee's address)."""

    def __init__(self, elf, capture, pull=None):
        self.symbols, self.pull = Symbols(elf), pull
        lists = _sections(capture.read_bytes())
        name = self.symbols.name_at
        self.contexts = [
            Context(kind, name(entry) if kind != MAIN_THREAD else "", number, core)
            for kind, number, _, core, entry in lists[b"ctxt"]
        ]
        self._paths = {NONE: ()}
        for index, (address, parent, kind) in enumerate(lists[b"fram"]):
            own = (name(address - 1),) if kind == CALL else ("<cut>",) * (kind == CUT)
            self._paths[index] = self._paths[parent] + own
        self.calls = Counter({(site, callee): calls for site, callee, calls in lists[b"arcs"]})
        self.executed, self.cycles, self.asleep = Counter(), Counter(), Counter()
        self._samples = []
        for pc, context, caller, _, flags, events, _, cycles in lists[b"smpl"]:
            if flags & ASLEEP:
                self.asleep[self.contexts[context].core] += events
            elif events > 0:
                self.executed[pc] += events
                self._samples.append((pc, context, caller, events))
            self.cycles[pc] += cycles

    def by_function(self, by_address):
        sums = Counter()
        for address, amount in by_address.items():
            sums[self.symbols.name_at(address)] += amount
        return sums

    def arcs(self):
        """{(caller, callee): calls}"""
        arcs = Counter()
        for (site, callee), calls in self.calls.items():
            caller = CALLERS.get(site) or self.symbols.name_at(site - 1)
            arcs[caller, self.symbols.name_at(callee)] += calls
        return arcs

    def stacks(self):
        """{(Context, (outermost, ..., innermost)): instructions}"""
        stacks = Counter()
        for pc, context, caller, events in self._samples:
            path = (*self._paths[caller], self.symbols.name_at(pc))
            stacks[self.contexts[context], path] += events
        return stacks

    def paths_to(self, function):
        return {path for _, path in self.stacks() if path[-1] == function}

    def handlers(self):
        return {context.first_function for context in self.contexts if context.kind == HANDLER}


def count(elf, machine, folder, *options, **how):
    """Runs gmonpull in `folder`. `options` are gmonpull's, and `how` is for tools.run."""
    pull = gmonpull(elf, "--qemu", machine, *options, cwd=folder, **how)
    return Counted(elf, folder / "gmon.out.capture", pull)


def logged_executions(board, elf, folder, *arguments, env=None):
    """{address: executions} in the ELF's code, by QEMU's log of single steps. The plugin is loaded
    only to wake the CPU on time, and counts nothing."""
    qemu = describe_board(board).qemu
    old = "version 7." in run(qemu[0], "--version", env=env).stdout
    steps = ["-singlestep"] if old else ["-accel", "tcg,one-insn-per-tb=on"]
    steps += ["-d", "exec,nochain", "-D", folder / "log", "-plugin", PLUGIN]
    semihosting = ["-semihosting-config", "enable=on,target=native,userspace=on,arg=firmware"]
    run(*qemu, *semihosting, *steps, "-kernel", elf, *arguments, env=env, cwd=folder)
    log = (folder / "log").read_text()
    (folder / "log").unlink()

    def addresses(pattern):
        return Counter({int(a, 16): n for a, n in Counter(re.findall(pattern, log)).items()})

    not_run = addresses(r"(?:rewound execution of TB to |chain before \S+ \[)(\w+)")
    started = addresses(r"Trace \d+: \S+ \[\w+/(\w+)") - not_run
    code = [section for section in Symbols(elf).sections if section.is_code]
    return Counter(
        {a: n for a, n in started.items() if any(0 <= a - s.address < s.size for s in code)}
    )


def calls_by_log(board, elf, executions):
    """Two things that the log says of calls, with objdump's help: how many each unconditional call
    instruction made, by its return address, and how often each function was entered."""
    symbols = Symbols(elf)
    listing = run(f"{describe_board(board).tools}objdump", "-d", elf).stdout
    rows = re.findall(r"(?m)^ *(\w+):\t([0-9a-f ]+?) *\t(\S+)\t?(.*)$", listing)
    made, looped = Counter(), set()
    for address, code, mnemonic, operands in rows:
        address = int(address, 16)
        named = re.search(r"(\w+) <", operands)
        target = int(named[1], 16) if named else None
        if mnemonic in ("bl", "blx", "jal", "jalr") and target in (None, *symbols.aliases):
            made[address + len(code.replace(" ", "")) // 2] = executions[address]
        elif target == symbols.start_of(address):
            looped.add(target)

    # libgcc's functions run on into each other.
    whole = (a for a in symbols.aliases if not symbols.name_at(a).startswith("__"))
    return +made, +Counter({a: executions[a] for a in whole if a not in looped})
