/* From reset to main, on every board. */
#include <stdlib.h>

#include "startup.h"

extern uint32_t board_data_load[], board_data_start[], board_data_end[];
extern uint32_t board_ramfunc_load[], board_ramfunc_start[], board_ramfunc_end[];
extern uint32_t board_bss_start[], board_bss_end[], board_ram_start[];

int main(int argc, char **argv);
void __libc_init_array(void);

/* C++ registers static destructors against this, which the start files would define. */
void *__dso_handle;

/* Volatile, so that these loops do not become calls to a memcpy that may itself live in RAM. */
static void board_copy(volatile uint32_t *to, const uint32_t *end, const uint32_t *from)
{
    while (to < end) {
        *to++ = *from++;
    }
}

void board_start(void)
{
    static char *arguments[] = {"firmware", NULL};

    board_copy(board_ramfunc_start, board_ramfunc_end, board_ramfunc_load);
    board_copy(board_data_start, board_data_end, board_data_load);
    for (volatile uint32_t *word = board_bss_start; word < board_bss_end; word++) {
        *word = 0;
    }
#ifdef BOARD_HAS_CLOCKS
    board_init_clocks();
#endif
    board_init_cpu();
    board_init_libc();
    if (bareprof_start) {
        bareprof_start();
    }
    __libc_init_array();
    exit(main(1, arguments));
}

void board_fault(uintptr_t pc, uintptr_t stack)
{
    /* The stack is first in RAM. A push that faults leaves its pointer just above the end. */
    const uintptr_t longest_push = 64;
    const uintptr_t largest_frame = 0x10000;
    bool overflow = (uintptr_t)board_ram_start + longest_push - stack <= largest_frame;
    if (bareprof_fault) {
        (overflow ? bareprof_stack_overflow : bareprof_fault)(pc);
    }
    for (;;) {
    }
}
