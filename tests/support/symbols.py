"""An ELF file as GNU binutils sees it, so that no test trusts our own reader."""

import bisect
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from support.tools import run

CLONE_SUFFIX = re.compile(r"(\.(constprop|part|isra|cold|lto_priv|llvm)(\.\d+)?)+$")
OUTSIDE = "<outside>"
_EM_RISCV = 243
_BINDINGS = ["GLOBAL", "WEAK", "LOCAL"]


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int  # of code, without the Thumb bit
    size: int
    kind: str
    binding: str


@dataclass(frozen=True)
class Section:
    address: int
    offset: int
    size: int
    is_code: bool


def _preference(symbol):
    return not symbol.name.startswith("bareprof_"), not symbol.size, _BINDINGS.index(symbol.binding)


class Symbols:
    """`starts` cuts the address space into functions and the gaps between them."""

    def __init__(self, elf):
        self.elf = Path(elf)
        self.content = self.elf.read_bytes()
        self.is_64_bit = self.content[4] == 2
        self.is_riscv = struct.unpack_from("<H", self.content, 18)[0] == _EM_RISCV
        readelf = "riscv64-unknown-elf-readelf" if self.is_riscv else "arm-none-eabi-readelf"
        listing = run(readelf, "--wide", "--sections", "--symbols", elf).stdout
        self.is_cortex_m = not self.is_riscv and "Microcontroller" in run(readelf, "-A", elf).stdout

        row = r"\] \S+ +(?!NOBITS)\S+ +(\w{8,16}) (\w{6,}) (\w{6,}) \w\w +W?A(X?)"
        self.sections = [
            Section(int(address, 16), int(offset, 16), int(size, 16), bool(code))
            for address, offset, size, code in re.findall(row, listing)
        ]
        row = r"(?m)^ *\d+: (\w+) +(\w+) (FUNC|OBJECT|NOTYPE) +(\w+) +\w+ +\d+ (\S+)$"
        self.all = [
            Symbol(name, int(value, 16) & ~int(kind == "FUNC"), int(size, 0), kind, binding)
            for value, size, kind, binding, name in re.findall(row, listing)
        ]
        self._by_name = {symbol.name: symbol for symbol in self.all}
        self._cut_into_functions()

    def _cut_into_functions(self):
        self.aliases = {}
        functions = [symbol for symbol in self.all if symbol.kind == "FUNC"]
        for symbol in sorted(functions, key=_preference):
            self.aliases.setdefault(symbol.address, []).append(symbol)
        ends = {0}
        reach = 0
        starts = sorted(self.aliases)
        for start, following in zip(starts, starts[1:] + [1 << 64]):
            size = max(symbol.size for symbol in self.aliases[start])
            reach = max(reach, start + size)
            if size and reach < following:
                ends.add(reach)
        self.starts = sorted(ends | set(starts))

    def __contains__(self, name):
        return name in self._by_name

    def __getitem__(self, name):
        return self._by_name[name]

    def start_of(self, address):
        return self.starts[bisect.bisect_right(self.starts, address) - 1]

    def name_at(self, address):
        """The function around an address. Aliases all give one name, and clones their origin's."""
        aliases = self.aliases.get(self.start_of(address))
        return CLONE_SUFFIX.sub("", aliases[0].name) if aliases else OUTSIDE

    def canonical(self, name):
        """The alias that name_at uses for a function. Other text is returned as it is."""
        return self.name_at(self[name].address) if name in self else name

    def code_bytes(self):
        return sum(section.size for section in self.sections if section.is_code)

    def file_offset(self, address):
        section = next(s for s in self.sections if 0 <= address - s.address < s.size)
        return section.offset + address - section.address

    def words(self, address, count):
        return struct.unpack_from(f"<{count}I", self.content, self.file_offset(address))

    def patched(self, path, **values):
        """Writes a copy in which the named 32-bit variables start with other values. One build then
        serves many runs. Declare them `const volatile`, so that they have a place in the file."""
        content = bytearray(self.content)
        for name, value in values.items():
            struct.pack_into("<I", content, self.file_offset(self[name].address), value)
        Path(path).write_bytes(content)
        return Path(path)
