"""The ground truth itself, against QEMU's own log and against the firmware's source."""

import re
from collections import Counter

import pytest

from support.accuracy import assert_arcs_of_flow, rate_for
from support.firmware import build_firmware, run_firmware
from support.symbols import Symbols
from support.truth import pull_with_truth

# Thumb-2, Thumb-1, ARM, RV32 and RV64.
BOARDS = ["mps2-an385", "microbit", "xilinx-zynq-a9", "virt-rv32", "virt-rv64"]
ROUNDS = 3000


@pytest.fixture(scope="module", params=BOARDS)
def board(request):
    return request.param


def build(board, folder, rounds):
    elf = build_firmware(board, "accuracy/flow.c")
    return Symbols(elf).patched(folder / "flow.elf", rounds=rounds)


@pytest.fixture(scope="module")
def truth(board, tmp_path_factory):
    folder = tmp_path_factory.mktemp("truth")
    elf = build(board, folder, ROUNDS)
    return pull_with_truth(elf, board, folder, "--rate", rate_for(board, 500), stacks=True)


def test_executions_equal_those_in_qemus_log(board, tmp_path):
    elf = build(board, tmp_path, 50)
    truth = pull_with_truth(elf, board, tmp_path, "--rate", rate_for(board, 500))
    own = [symbol for symbol in truth.symbols.all if symbol.name.startswith("flow_")]
    ranges = ",".join(f"{symbol.address:#x}+{symbol.size}" for symbol in own)
    logging = ["-singlestep", "-d", "exec,nochain", "-dfilter", ranges, "-D", "log"]
    run_firmware(board, elf, *logging, cwd=tmp_path)

    def addresses(pattern):
        log = (tmp_path / "log").read_text()
        return Counter(int(address, 16) for address in re.findall(pattern, log))

    not_run = addresses(r"(?:rewound execution of TB to |chain before \S+ \[)(\w+)")
    logged = addresses(r"Trace \d+: \S+ \[\w+/(\w+)") - not_run
    assert len(logged) > 50
    executed = truth.executed.items()
    assert {pc: n for pc, n in executed if truth.symbols.name_at(pc).startswith("flow_")} == logged


def test_arcs_are_those_of_the_source(truth):
    assert_arcs_of_flow(truth.arcs(), ROUNDS)


def test_costs_leave_interrupts_out(truth):
    cost = truth.call_cost("flow_read_device")
    assert cost.count == ROUNDS
    assert cost.best == cost.worst == truth.instructions()["flow_read_device"] / ROUNDS


def test_stacks_are_right_after_longjmp(truth):
    stacks = [truth.stack_names(sample) for sample in truth.samples]
    assert len(stacks) == truth.sample_cost.count > 100
    caught = {
        tuple(names[names.index("flow_caught") :]) for names in stacks if "flow_caught" in names
    }
    assert {names[:5] for names in caught} == {
        ("flow_caught", "flow_nest", "flow_nest", "main", "board_start")
    }
