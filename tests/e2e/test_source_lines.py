"""Lines and inline chains, against llvm-symbolizer."""

import json
import os

import pytest

from support.images import (
    CLANG_M3,
    CLANG_RV32,
    M3,
    RV32,
    RV64,
    link,
    link_inlining,
    query,
)
from support.tools import run

pytestmark = pytest.mark.host
HIGH = 0x08000000


def place(name, path, line):
    return name, os.path.basename(path) if int(line) else "", int(line)


def our_chains(elf, base=0):
    return {
        address - base: [place(*frame.split("|")) for frame in frames]
        for address, frames in query("frames", elf).items()
    }


def reference_frames(elf, addresses):
    options = ["--output-style=JSON", "--no-demangle", f"--obj={elf}"]
    done = run("llvm-symbolizer", *options, input="".join(f"{each:#x}\n" for each in addresses))
    answers = map(json.loads, done.stdout.splitlines())
    return {int(answer["Address"], 16): answer["Symbol"] for answer in answers}


def reference_chains(elf, offsets, base=0):
    """The real function's name is left out: that comes from the symbol table."""
    chains = {}
    for address, frames in reference_frames(elf, [offset + base for offset in offsets]).items():
        chain = [place(f["FunctionName"], f["FileName"], f["Line"]) for f in frames]
        chain[-1] = ("", *chain[-1][1:])
        chains[address - base] = chain
    return chains


@pytest.mark.parametrize(
    "target, flags",
    [
        (M3, "-gdwarf-4"),
        (M3, "-gdwarf-5"),
        (M3, "-gdwarf-4 -flto"),
        (M3, "-gdwarf-5 -flto"),
        (M3, "-gdwarf-5 -gz"),
        (M3, "-gdwarf-5 -mbig-endian"),
        (M3, "-gdwarf-5 -fno-function-sections -Wl,--no-gc-sections"),
        (M3, "-gdwarf-5 -xc++ -fno-exceptions -Dstart=start_ -Wl,-e_Z6start_v"),
        (CLANG_M3, "-gdwarf-4"),
        (CLANG_M3, "-gdwarf-5"),
        (CLANG_M3, "-gdwarf-5 -flto --target=thumbv7m-linux-eabi -static"),
        (CLANG_RV32, "-gdwarf-5"),
        (RV32, "-gdwarf-5 -Wl,--no-relax"),
        (RV64, "-gdwarf-4"),
    ],
    ids=lambda value: value if isinstance(value, str) else f"{value[0]}{value[1]}",
)
def test_chains_agree_with_the_reference_linked_high_and_at_zero(target, flags):
    """At address 0 the reference is wrong itself, so the copy linked high answers for both."""
    high = link_inlining(target, *flags.split(), address=HIGH)
    ours = our_chains(high, HIGH)
    expected = reference_chains(high, ours, HIGH)
    assert max(len(chain) for chain in expected.values()) >= 4
    assert ours == expected
    assert our_chains(link_inlining(target, *flags.split(), address=0)) == expected


@pytest.mark.parametrize("target, flag", [(M3, "-g"), (CLANG_M3, "-fdebug-info-for-profiling")])
def test_discriminators_and_first_lines_agree_with_the_reference(target, flag):
    elf = link_inlining(target, flag, address=HIGH)
    ours = query("blocks", elf)
    expected = {
        address: [f"{frame['StartLine']} {frame['Discriminator']}" for frame in frames]
        for address, frames in reference_frames(elf, ours).items()
    }
    assert any(not frames[0].endswith(" 0") for frames in expected.values())
    assert ours == expected


def test_discarded_code_does_not_cover_code_after_a_vector_table():
    names = ["vectors.S", "inlining.c", "inlining_more.c", "inlining.h"]
    flags = ["-O2", "-ffunction-sections", "-Wl,--gc-sections,-uvectors"]
    high = link(M3, names, *flags)
    low = our_chains(link(M3, names, *flags, address=0))
    assert min(low) == 16
    assert low == reference_chains(high, low, HIGH)


def test_windows_paths_get_forward_slashes_and_keep_their_drive():
    elf = link_inlining(CLANG_M3, r"-fdebug-compilation-dir=C:\Users\Zoë\My Project\build\..")
    paths = {frame.split("|")[1] for chain in query("frames", elf).values() for frame in chain}
    folder = "C:/Users/Zoë/My Project/"
    assert paths - {""} == {folder + n for n in ("inlining.c", "inlining_more.c", "inlining.h")}


def test_functions_work_without_debug_data():
    chains = our_chains(link_inlining(M3, "-g0"))
    assert len(chains) > 20
    assert all(chain == [("", "", 0)] for chain in chains.values())
