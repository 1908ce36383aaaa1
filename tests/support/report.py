"""A profile as gmonreport sees it, read through --format json. docs/json.md lists the members."""

import json
from collections import Counter
from types import SimpleNamespace

from support.tools import gmonreport


def load(elf, gmon, *options):
    """Runs gmonreport. `options` may hold further gmon.out files."""
    return Report(gmonreport(elf, gmon, *options, "--format", "json").stdout)


def _record(members):
    for key in ("address", "id"):
        if members.get(key) is not None:
            members[key] = int(members[key], 16)
    return SimpleNamespace(**members)


def _by_name(records):
    return {record.name: record for record in records}


class Report:
    """`functions`, `contexts` and `timings` are by name, `edges` by (caller, callee), and
    `diagnoses` by kind. Their members and the summary's are attributes."""

    def __init__(self, text):
        document = json.loads(text, object_hook=_record)
        names = [function.name for function in document.functions]
        self.summary = document.summary
        self.functions = _by_name(document.functions)
        self.contexts = _by_name(document.contexts)
        self.timings = _by_name(document.timings)
        self.edges = {(names[edge.caller], names[edge.callee]): edge for edge in document.edges}
        self.diagnoses = {diagnosis.kind: diagnosis.text for diagnosis in document.diagnoses}
        self.masked_ends = document.masked_ends
        self.tree = document.tree
        self.timelines = document.timelines

    def share(self, name):
        """The function's own share of the firmware's time; 0 if it is not listed."""
        return self.functions[name].share if name in self.functions else 0.0

    def total_share(self, name):
        """The same with its children."""
        total = self.functions[name].total if name in self.functions else 0.0
        return total / self.summary.firmware_seconds

    def calls(self, name):
        """Every call of the function, its own included; 0 if it is not listed."""
        function = self.functions.get(name)
        return function.calls + function.self_calls if function else 0

    def arcs(self):
        """{(caller, callee): calls}, with a function's calls of itself."""
        arcs = {pair: edge.calls for pair, edge in self.edges.items() if edge.calls}
        recursive = (function for function in self.functions.values() if function.self_calls)
        return arcs | {(each.name, each.name): each.self_calls for each in recursive}

    def stacks(self, inlined=False, contexts=False):
        """{(outermost, ..., innermost): seconds}. Inlined frames and the task are optional."""
        hidden = {"root", "" if inlined else "inlined", "" if contexts else "context"}
        paths = []
        stacks = Counter()
        for node in self.tree.nodes:
            frame = self.tree.frames[node.frame]
            path = () if node.parent is None else paths[node.parent]
            paths.append(path if frame.kind in hidden else (*path, frame.name))
            if node.self > 0:
                stacks[paths[-1]] += node.self
        return stacks
