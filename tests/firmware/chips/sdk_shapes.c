/* Assembly in the manner of the Pico SDK's, with no sizes. The ELF's entry point is for debuggers
 * alone, the reset handler may jump out of itself, and a variable follows a routine in RAM. */
#include "../accuracy/scenario.h"

__asm__(".syntax unified\n .text\n"
        ".global sdk_entry\n .thumb_func\n sdk_entry: bx r2\n"
        ".global sdk_reset\n .thumb_func\n sdk_reset: ldr r0, =0xe000ed00\n ldr r0, [r0]\n"
        "cmp r0, #0\n bne 1f\n b sdk_entry\n 1: bl Reset_Handler\n b 1b\n .ltorg\n"
        ".section .ramfunc, \"awx\"\n"
        ".global in_ram\n .thumb_func\n in_ram: bx lr\n"
        ".balign 4\n .global passes\n passes: .word 0\n .text");

extern volatile uint32_t passes;
void in_ram(void);

static SEPARATE void work(void)
{
    spin_turns(100);
}

int main(void)
{
    for (;; passes++) {
        in_ram();
        work();
    }
}
