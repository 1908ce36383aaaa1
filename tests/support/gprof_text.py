"""Reads gprof's flat profile and call graph, whichever tool printed them, and compares two."""

import re

from support.tools import gmonreport, run

GNU_GPROF = "arm-none-eabi-gprof"
PREFIXES = {"T": 1e12, "G": 1e9, "M": 1e6, "K": 1e3, "": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
NUMBER = r"(\d+\.\d+)"
FLAT_ROW = re.compile(rf" *{NUMBER} +{NUMBER} +{NUMBER} +(?:(\d+) +{NUMBER} +{NUMBER} +)?(\S.*)")
GRAPH_LINE = re.compile(
    rf"(?:\[\d+\] +{NUMBER})? +(?:{NUMBER} +{NUMBER} +)?(?:(\d+(?:[/+]\d+)?) +)?(\S.*) ([\[(])\d+.$"
)


class Figure(float):
    """A printed number. Two agree if rounding can explain their difference."""

    def __new__(cls, text, scale=1.0):
        figure = super().__new__(cls, float(text) * scale)
        figure.step = 10 ** -len(text.partition(".")[2]) * scale
        return figure

    def __eq__(self, other):
        if other is None:
            return False
        allowed = (self.step + getattr(other, "step", 0)) / 2
        return abs(self - other) <= allowed * 1.001

    __hash__ = None


def _figure(text, scale=1.0):
    return text and Figure(text, scale)


def read_flat(text):
    """{name: (percent, self, calls, self a call, total a call)}, and the cumulative column."""
    heading = re.search(r"^ time .* (\w?)./call  name *\n", text, re.M)
    rows, cumulative = {}, []
    for line in text[heading.end() :].split("\n") if heading else ():
        if not (match := FLAT_ROW.fullmatch(line)):
            break
        percent, running, own, calls, own_a_call, total_a_call, name = match.groups()
        per_call = (_figure(figure, PREFIXES[heading[1]]) for figure in (own_a_call, total_a_call))
        name = re.sub(r"( <cycle \d+>)? [\[(]\d+[\])]$", "", name)
        rows[name] = (Figure(percent), Figure(own), calls and int(calls), *per_call)
        cumulative.append(Figure(running))
    return rows, cumulative


def _read_entry(text, name_of):
    entry = {"callers": {}, "callees": {}}
    side = "callers"
    for line in filter(str.strip, text.split("\n")):
        if line.strip() == "<spontaneous>":
            entry["spontaneous"] = True
            continue
        percent, own, children, calls, name, bracket = GRAPH_LINE.match(line).groups()
        figures = (_figure(own), _figure(children), calls)
        if percent:
            entry.update(name=name_of(name), percent=Figure(percent), figures=figures)
            side = "callees"
        else:
            entry[side][name_of(name)] = (*figures, bracket)
    return entry


def read_graph(text):
    """{name: entry}. Numbers of entries and cycles are labels, so a cycle is named by a member."""
    heading = re.search(r"^(index % time.*|  +called/total  +children)\n", text, re.M)
    if not heading:
        return {}
    table = text[heading.end() :]
    first = {}
    for name, cycle in sorted(set(re.findall(r"(\S+(?: \(.*\))?) <cycle (\d+)>", table))):
        first.setdefault(cycle, name)

    def name_of(name):
        return re.sub(r"<cycle (\d+)", lambda match: f"<cycle of {first[match[1]]}", name)

    entries = (_read_entry(part, name_of) for part in table.split("-" * 47)[:-1])
    return {entry["name"]: entry for entry in entries}


def both(*arguments, gprof=GNU_GPROF, **options):
    """What gmonreport and GNU gprof print for one command line."""
    return gmonreport(*arguments, **options).stdout, run(gprof, *arguments, **options).stdout


def assert_same_numbers(ours, theirs):
    assert read_flat(ours) == read_flat(theirs)
    our_graph, their_graph = read_graph(ours), read_graph(theirs)
    assert our_graph.keys() == their_graph.keys()
    for name, entry in our_graph.items():
        assert entry == their_graph[name]
    assert [entry["percent"] for entry in our_graph.values()] == [
        entry["percent"] for entry in their_graph.values()
    ]
    assert read_flat(ours)[0] or our_graph
