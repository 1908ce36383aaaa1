"""Holds a report against the ground truth."""

import math
from collections import Counter
from dataclasses import dataclass

from support.firmware import describe_board
from support.report import Report, load
from support.truth import PROFILER, Truth, pull_with_truth

DRAIN_OPTIONS = {"drained": [], "no-drain": ["--no-drain"]}

# The set-up for the smallest chips, in 1.25 KiB of RAM.
SMALLEST = "CALLS HISTOGRAM_BYTES 384 RING_BYTES 64 ARC_SLOTS 16"


def assert_arcs_of_flow(arcs, rounds):
    """The calls that the source of tests/firmware/accuracy/flow.c makes."""
    assert {arc: calls for arc, calls in arcs.items() if arc[1].startswith("flow_")} == {
        ("main", "flow_read_device"): rounds,
        ("main", "flow_tail"): rounds,
        ("main", "flow_switch"): rounds,
        ("main", "flow_nest"): rounds,
        ("flow_tail", "flow_leaf"): rounds,
        ("flow_nest", "flow_nest"): 4 * rounds,
        ("flow_nest", "flow_caught"): rounds,
        ("flow_caught", "flow_leaf"): rounds,
    }


def rate_for(board, instructions):
    """The rate that samples once in so many instructions, or as near as the runtime goes."""
    return min(100000, round(1e9 / 2 ** describe_board(board).shift / instructions))


def noise(share, samples):
    """Four standard deviations of a share that is estimated from `samples`."""
    return 4 * math.sqrt(share * (1 - share) / samples)


def distance(shares, others):
    """The share of time given to the wrong function: the total variation distance."""
    return sum(abs(shares.get(name, 0) - others.get(name, 0)) for name in {*shares, *others}) / 2


def _fractions(counts):
    firmware = {name: count for name, count in counts.items() if not PROFILER.match(name)}
    total = sum(firmware.values())
    return {name: count / total for name, count in firmware.items()}


def unlimited_shares(truth):
    """What the run's samples would show if each were kept. The run needs stacks=True."""
    return _fractions(Counter(truth.symbols.name_at(sample[0].pc) for sample in truth.samples))


def dense_shares(truth, table_bytes):
    """The same for a classic histogram: 16-bit bins that never wrap, as narrow as still covers the
    code, each shared among its functions by their bytes."""
    symbols = truth.symbols
    code = [section for section in symbols.sections if section.is_code and section.size]
    low = min(section.address for section in code)
    width = 2 * math.ceil((max(s.address + s.size for s in code) - low) / table_bytes)
    counts = Counter()
    for index, samples in Counter(
        (sample[0].pc - low) // width for sample in truth.samples
    ).items():
        for address in range(low + index * width, low + (index + 1) * width, 2):
            counts[symbols.name_at(address)] += samples
    return _fractions(counts)


def runtime_ram(symbols):
    """The bytes of the runtime's variables."""
    ram = symbols["board_ram_start"].address
    variables = (s for s in symbols.all if s.kind == "OBJECT" and s.address >= ram)
    return sum(symbol.size for symbol in variables if PROFILER.match(symbol.name))


@dataclass
class Comparison:
    """One run, seen both ways. The report's functions go by the names that the truth uses."""

    report: Report
    truth: Truth
    instruction_seconds: float

    def _name(self, listed):
        function = self.report.functions[listed]
        return (
            self.truth.symbols.name_at(function.address) if function.kind == "function" else listed
        )

    def _summed(self, member):
        sums = Counter()
        for name, function in self.report.functions.items():
            sums[self._name(name)] += getattr(function, member)
        return sums

    def shares(self):
        return self._summed("share")

    def events(self):
        return self._summed("events")

    def arcs(self):
        arcs = Counter()
        for (caller, callee), calls in self.report.arcs().items():
            arcs[self._name(caller), self._name(callee)] += calls
        return arcs

    def misplaced_time(self):
        return distance(self.shares(), self.truth.shares())

    def coverage(self):
        """For each function listed with time, whether its 95% interval holds the true share."""
        true = self.truth.shares()
        listed = [f for f in self.report.functions.values() if f.kind == "function" and f.share > 0]
        namesakes = Counter(self._name(function.name) for function in listed)
        return [
            function.share_low <= true.get(self._name(function.name), 0) <= function.share_high
            for function in listed
            if namesakes[self._name(function.name)] == 1
        ]

    def true_firmware_seconds(self):
        return self.truth.firmware_instructions().total() * self.instruction_seconds


def compare(elf, board, folder, *options, **how):
    """Takes the arguments of pull_with_truth."""
    truth = pull_with_truth(elf, board, folder, *options, **how)
    return Comparison(load(elf, folder / "gmon.out"), truth, 2 ** describe_board(board).shift / 1e9)
