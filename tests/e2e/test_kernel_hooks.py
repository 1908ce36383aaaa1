"""How the builds get bareprof_kernel.h into a kernel, with a stand-in for FreeRTOS's files."""

import os

import pytest
from support.own import TIMER
from support.tools import BUILD, ROOT, run

# As FreeRTOS has it: the configuration first, then a default for each macro that it left out.
FILES = {
    "FreeRTOSConfig.h": "#define traceTASK_DELAY() own_delay_hook()\nvoid own_delay_hook(void);",
    "FreeRTOS.h": """#include <stddef.h>
        #include "FreeRTOSConfig.h"
        #ifndef traceTASK_SWITCHED_IN
        #define traceTASK_SWITCHED_IN()
        #endif
        typedef struct { void *pxDummy6; unsigned char ucDummy7[16]; } StaticTask_t;""",
    "tasks.c": """#include "FreeRTOS.h"
        struct tskTaskControlBlock { void *pxStack; char pcTaskName[16]; } *volatile pxCurrentTCB;
        void vTaskSwitchContext(void) { traceTASK_SWITCHED_IN(); traceTASK_DELAY(); }""",
    "main.c": """void vTaskSwitchContext(void);
        void own_delay_hook(void) {}
        int main(void) { vTaskSwitchContext(); return 0; }""",
    "loader.c": "int main(void) { return 0; }",
    "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.20)
        project(app C)
        add_subdirectory([[{ROOT}]] bareprof)
        foreach(program hooked plain)
          add_executable(${{program}} main.c)
          target_link_libraries(${{program}} PRIVATE kernel bareprof::board)
        endforeach()
        add_executable(loader loader.c)
        target_link_libraries(loader PRIVATE bareprof::board)
        bareprof_enable(hooked REGIONS)
        add_library(kernel STATIC tasks.c)
        target_compile_options(kernel PRIVATE -Werror)
        target_include_directories(kernel PUBLIC .)""",
    "Makefile": f"""CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m3 -mthumb -Werror -I. $(BAREPROF_CFLAGS)
BAREPROF = TIMING {TIMER}
include {ROOT}/target/bareprof.mk
objects/%.o: %.c
\tmkdir -p objects && $(CC) $(CFLAGS) -c $< -o $@""",
}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text + "\n")
    return tmp_path


def symbols(kind, *files):
    listing = run("arm-none-eabi-nm", *files).stdout
    return [line.split()[-1] for line in listing.splitlines() if line.split()[-2:-1] == [kind]]


def make(project, *goals):
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    run("make", *goals, cwd=project, env=dict(os.environ, PATH=path))


def test_make_hooks_the_kernel_alone_and_keeps_the_users_macro(project):
    make(project, "objects/tasks.o", "objects/main.o")
    assert {"bareprof_task_switch", "own_delay_hook"} <= set(
        symbols("U", project / "objects/tasks.o")
    )
    assert "bareprof_kernel.h" not in run("make", "-nB", "objects/main.o", cwd=project).stdout


def test_an_assembler_without_the_include_paths_defines_no_hook_twice(project):
    """As in an IDE, where C sees the kernel's headers and assembly does not."""
    flags = [
        "-mcpu=cortex-m3",
        "-mthumb",
        "-c",
        *(f"-DBAREPROF_{word}" for word in ["TIMING", "TIMER_SYSTICK", "TIMER_HZ=1000000"]),
    ]
    run("arm-none-eabi-gcc", *flags, ROOT / "target/arch/cortex_m/timing.S", cwd=project)
    run("arm-none-eabi-gcc", *flags, "-I.", ROOT / "target/timing/hooks.c", cwd=project)
    defined = symbols("T", project / "timing.o", project / "hooks.o")
    assert sorted(defined) == ["__cyg_profile_func_enter", "__cyg_profile_func_exit"]


@pytest.mark.slow
def test_cmake_hooks_a_library_that_comes_later_and_that_another_program_shares(project):
    toolchain = ROOT / "boards" / "mps2-an385" / "toolchain.cmake"
    run("cmake", "-B", "out", "-G", "Ninja", "--toolchain", toolchain, cwd=project)
    run("ninja", "-C", "out", "-j2", cwd=project, timeout=900)
    assert "bareprof_task_switch" in symbols("U", project / "out" / "libkernel.a")
    assert "bareprof_task_switch" in symbols("T", project / "out" / "hooked")
    assert "bareprof_task_switch" in symbols("W", project / "out" / "plain")
    assert "bareprof_task_switch" not in symbols("W", project / "out" / "loader")
