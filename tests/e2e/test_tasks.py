"""Shares of tasks and handlers, under a small preemptive scheduler."""

from collections import Counter

import pytest
from support.accuracy import rate_for
from support.firmware import FIRMWARE, build_firmware
from support.report import load
from support.stacks import read_samples
from support.symbols import Symbols
from support.tools import ROOT, gmonpull, run

KEYWORDS = "TASK_POINTER running_task TASK_HEADER scheduler.h TASK_NAME name"

# Of the 20,000 instructions in a tick, the two handlers spin for 2,000 and 1,000. Seven ticks make
# a turn, and the first task's tick goes to its successor halfway.
HANDLERS = {"SysTick_Handler": 0.10, "TIMER0_IRQHandler": 0.05}
TICKS = {"counter": 0.5, "successor": 0.5, "computer": 2, "logger": 4}
SHARES = HANDLERS | {task: 0.85 * ticks / 7 for task, ticks in TICKS.items()}


def scheduler(board, enable):
    flags = ["-O2", f"-I{FIRMWARE / 'stacks'}"]
    return build_firmware(board, "stacks/scheduler.c", f"{enable} {KEYWORDS}", flags)


def context_shares(report):
    total = sum(context.seconds for context in report.contexts.values())
    return {name: context.seconds / total for name, context in report.contexts.items()}


def assert_shares(report):
    shares = context_shares(report)
    assert {name: shares[name] for name in SHARES} == pytest.approx(SHARES, abs=0.035)
    assert report.contexts["counter"].id == report.contexts["successor"].id


def test_tasks_and_handlers_get_their_shares_without_stacks(tmp_path):
    elf = scheduler("mps2-an385", "")
    gmonpull(elf, "--qemu", "mps2-an385", "--rate", rate_for("mps2-an385", 3000), cwd=tmp_path)
    assert_shares(load(elf, tmp_path / "gmon.out"))


@pytest.mark.parametrize("board", ["mps2-an385", "mps2-an386"])
def test_stacks_run_through_nested_handlers_into_tasks(tmp_path, board):
    elf = scheduler(board, "STACKS")
    gmonpull(elf, "--qemu", board, "--rate", rate_for(board, 8000), cwd=tmp_path)
    report = load(elf, tmp_path / "gmon.out")
    assert_shares(report)

    symbols = Symbols(elf)
    stacks = Counter()
    for sample in read_samples(tmp_path / "gmon.out"):
        if sample.pc == 0:
            continue  # <in any handler>, which has no place
        names = tuple(symbols.name_at(address) for address in (sample.pc, *sample.callers))
        stacks[names + ("<cut>",) * sample.cut] += sample.events * (not sample.masked)

    tasks = [
        ("spin", "spin_unaligned", "count_forever"),
        ("spin", "compute"),
        ("spin", "log_forever"),
    ]
    tick = ("spin", "spin_unaligned", "SysTick_Handler")
    nested = ("spin", "TIMER0_IRQHandler", "SysTick_Handler")
    expected = [handlers + task for handlers in ((), tick, nested) for task in tasks]
    assert all(stacks[stack] > 0 for stack in expected), stacks
    for stack in +stacks:
        assert stack[-1] in (
            "count_forever",
            "compute",
            "log_forever",
            "Reset_Handler",
            "PendSV_Handler",
        ), stack


# For each kernel: the headers that bareprof looks for, cut down to the members that it reads, and
# how that kernel would start a task.
KERNELS = {
    "FreeRTOS": (
        {
            "FreeRTOSConfig.h": "",
            "FreeRTOS.h": """#include <stddef.h>
                #include "FreeRTOSConfig.h"
                typedef struct { void *pxDummy6; unsigned char ucDummy7[24]; } StaticTask_t;""",
        },
        """StaticTask_t task; struct tskTaskControlBlock *volatile pxCurrentTCB;
        #define RUN(text) (strcpy((char *)task.ucDummy7, text), pxCurrentTCB = (void *)&task)""",
    ),
    "ThreadX": (
        {"tx_api.h": "typedef struct { long id; char *tx_thread_name; } TX_THREAD;"},
        """TX_THREAD task, *_tx_thread_current_ptr;
        #define RUN(text) (task.tx_thread_name = text, _tx_thread_current_ptr = &task)""",
    ),
    "Zephyr": (
        {
            "zephyr/kernel.h": """#define CONFIG_THREAD_NAME 1
                struct k_thread { long base; char name[32]; };
                extern struct z_kernel { struct { struct k_thread *current; } cpus[1]; } _kernel;"""
        },
        """struct k_thread task; struct z_kernel _kernel;
        #define RUN(text) (strcpy(task.name, text), _kernel.cpus[0].current = &task)""",
    ),
}
DRIVER = r"""
int main(void)
{
    printf("%u", bareprof_task_context());
    char *names[] = {"idle", "net", "idle", "usb"};
    for (int i = 0; i < 4; i++) {
        RUN(names[i]);
        printf(" %u", bareprof_task_context());
    }
    printf(" %s %s", bareprof_tasks[0].name, bareprof_tasks[1].name);
}
"""


@pytest.mark.parametrize("kernel", KERNELS)
def test_no_keyword_is_needed_for_a_known_kernels_tasks_and_names(tmp_path, kernel):
    headers, definitions = KERNELS[kernel]
    for name, text in headers.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    includes = '#include <stdio.h>\n#include <string.h>\n#include "tasks/tasks.c"\n'
    includes += '#include "tasks/kernel.c"\n'
    (tmp_path / "main.c").write_text(includes + definitions + DRIVER)
    flags = ["-DBAREPROF_TASK_SLOTS=2"] + ["-D__ZEPHYR__"] * (kernel == "Zephyr")
    run("cc", *flags, "-I.", f"-I{ROOT / 'target'}", "main.c", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout == "0 960 961 960 1023 idle net"
