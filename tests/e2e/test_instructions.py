"""The instruction recogniser and the disassembler, against GNU objdump on the C library's code."""

import re

import pytest

from support.images import A9, M0, M3, RV32, RV64, link, link_thumb_shapes, query
from support.tools import run

pytestmark = pytest.mark.host
CONDITION = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
ARM_KINDS = {
    "call": rf"blx?{CONDITION} [0-9a-f]+ <",
    "indirect-call": rf"blx{CONDITION} \w\w$",
    "jump": rf"(b{CONDITION}(\.[nw])?|cbn?z \w+,) [0-9a-f]+ <",
    "data": r"\.(word|short|byte)",
}
RISCV_KINDS = {
    "call": r"jal (t0,)?[0-9a-f]+ <|jalr (t0,|ra\b|.*\(ra\))",
    "indirect-call": r"jalr \w+$",
    "jump": r"(j |b[a-z]+ .*,)[0-9a-f]+ <|jr .*#",
}


def link_library(target, *flags):
    if "riscv" in target[0]:
        folder = run(*target, "-print-multi-directory").stdout.strip()
        flags = (f"-L/usr/lib/picolibc/riscv64-unknown-elf/lib/{folder}", *flags)
    # Newer linkers refuse a Thumb call of an unresolved symbol.
    stubs = ",-lnosys,--defsym=end=0" * ("arm" in target[0])
    libraries = f"-Wl,-uqsort,-upow,-ustrtod,--start-group,-lm,-lc,-lgcc{stubs},--end-group"
    missing = "-Wl,--unresolved-symbols=ignore-all"
    return link(target, ["inlining_more.c", "inlining.h"], *flags, libraries, missing, entry="pow")


def objdump(target, elf):
    listing = run(target[0].replace("gcc", "objdump"), "-dz", "--no-show-raw-insn", elf).stdout
    rows = re.findall(r"(?m)^ *([0-9a-f]+):\t(.*)$", listing)
    return {int(address, 16): " ".join(text.split()) for address, text in rows}


@pytest.mark.parametrize(
    "target, flags",
    [(M0, []), (M3, []), (A9, ["-mcpu=arm926ej-s"]), (RV32, []), (RV64, ["-Wl,--no-relax"])],
    ids=["thumb1", "thumb2", "arm", "rv32", "rv64-far-calls"],
)
def test_calls_and_jumps_are_the_ones_objdump_sees(target, flags):
    elf = link_library(target, *flags)
    kinds = RISCV_KINDS if "riscv" in target[0] else ARM_KINDS
    expected = objdump(target, elf)
    calls = 0
    for address, row in query("instructions", elf).items():
        size, kind, destination, returns_here, conditional = row
        if kind == "data":
            assert re.match(kinds.get("data", ""), expected.get(address, ".word"))
            continue
        text = expected[address + (4 if size == "8" else 0)]
        seen = next((name for name, pattern in kinds.items() if re.match(pattern, text)), None)
        if text.startswith("jalr zero"):
            continue  # to an unresolved symbol
        assert seen == (kind if kind in kinds else None), f"{address:#x}: {text}"
        if kind == "jump":
            always = re.match(r"(b|b\.[nw]|j|jr) ", text)
            assert conditional == ("0" if always else "1"), f"{address:#x}: {text}"
        if kind in ("call", "jump") and "<" in text:
            assert re.search(r"([0-9a-f]+) <", text)[1] == destination
        if kind.endswith("call") and returns_here == "1":
            calls += 1
        elif kind.endswith("call"):
            assert int(destination, 16) < 0x1000, "only a call of an unresolved symbol is missed"
    assert calls > 100


@pytest.mark.parametrize("target", [M3, A9, RV32], ids=["thumb2", "arm", "rv32"])
def test_disassembly_splits_the_code_as_objdump_does(target):
    elf = link_library(target)
    expected = objdump(target, elf)
    ours = query("text", elf)
    code = {address for address, row in ours.items() if not row[1].startswith(".")}
    assert code <= set(expected)
    assert {a for a in expected if a in ours and not expected[a].startswith(".")} >= code
    calls = [
        a
        for a in ours
        if re.fullmatch(
            r"(bl|jal) \w+ <(strlen|strtod_l|_strtod_l|fabs|sqrt)>", expected.get(a, "")
        )
    ]
    assert calls and all(f"<{ours[address][2]}>" in expected[address] for address in calls)


def test_disassembly_shows_system_instructions_and_literals():
    texts = {row[1] for row in query("text", link_thumb_shapes()).values()}
    assert {"msr primask, r1", "cpsie i", "wfi", "push {r4, lr}"} <= texts
    assert any(re.fullmatch(r"\.word 0x0800\w{4}", text) for text in texts)


ARM_CONTROL = {
    "cpsid i": "mask",
    "cpsie i": "unmask",
    "wfi": "sleep",
    "wfe": "sleep",
    "isb": "barrier",
    "push {lr}": "push-link",
    "pop {r4, pc}": "return",
    "bx r3": "indirect-jump",
}
CORTEX_M_CONTROL = {
    "msr primask, r0": "unmask",
    "msr basepri, r0": "set-priority",
    "msr basepri_max, r0": "set-priority",
    "msr psp, r0": "other",
    "tbb [pc, r0]": "other",
}
RISCV_CONTROL = {
    "csrci mstatus, 8": "mask",
    "csrrc a0, mstatus, a1": "mask",
    "csrsi mstatus, 8": "unmask",
    "csrw mstatus, a0": "unmask",
    "csrr a0, mstatus": "other",
    "csrc mie, a0": "set-priority",
    "wfi": "sleep",
    "fence": "barrier",
    "mret": "interrupt-return",
    "jr t0": "return",
    "jr a5": "indirect-jump",
}


@pytest.mark.parametrize(
    "target, kinds",
    [
        (M3, ARM_CONTROL | CORTEX_M_CONTROL),
        (A9, ARM_CONTROL | {"msr cpsr_c, r0": "unmask", "subs pc, lr, #4": "interrupt-return"}),
        ([*RV32, "-Wa,-march=rv32imac_zicsr"], RISCV_CONTROL),
    ],
    ids=["thumb2", "arm", "rv32"],
)
def test_instructions_of_sleep_and_interrupts_have_their_kinds(tmp_path, target, kinds):
    body = "\n".join([".syntax unified"] * ("riscv" not in target[0]) + list(kinds))
    (tmp_path / "f.s").write_text(f".global f\n.type f, %function\nf:\n{body}\n.size f, .-f\n")
    run(*target, "-nostdlib", "-Wl,-ef", tmp_path / "f.s", "-o", tmp_path / "f.elf")
    found = [row[1] for row in query("instructions", tmp_path / "f.elf").values()]
    assert dict(zip(kinds, found)) == kinds
