/* A vendor's IDE gives the chip's macro to the C compiler alone, so entry.S cannot take the
 * vector's name. This takes it, and jumps there with every register as it was. */
#include "../../runtime.h"

#if defined(BAREPROF_CORTEX_M) && defined(BAREPROF_CHIP_IS_FOR_C_ALONE) &&                         \
    defined(BAREPROF_TIMER_IS_PRESET)

#if __ARM_ARCH_ISA_THUMB >= 2
#define JUMP "b.w bareprof_timer_handler"
#else
#define JUMP                                                                                       \
    "push {r0, r1}\n ldr r0, =bareprof_timer_handler\n str r0, [sp, #4]\n pop {r0, pc}\n .ltorg"
#endif

void bareprof_named_vector(void);

BAREPROF_NAMED BAREPROF_UNTRACED __attribute__((naked)) void bareprof_named_vector(void)
{
    __asm__(JUMP);
}

BAREPROF_NAMED void BAREPROF_TIMER_HANDLER(void) __attribute__((alias("bareprof_named_vector")));

#endif
