/* The vector of a handler that has yet to run. It goes on with sp and lr as the core set them. */
#include "../../config.h"

#ifdef BAREPROF_HOOKED_VECTORS

    .syntax unified
    .thumb
    .section .text.bareprof_first_call, "ax", %progbits
    .p2align 1
    .global bareprof_first_call
    .type bareprof_first_call, %function
    .thumb_func
bareprof_first_call:
    push    {r0, lr}
    bl      bareprof_choose_vector  /* r0: where to go */
    pop     {r1, r2}
    mov     lr, r2
    bx      r0
    .size bareprof_first_call, . - bareprof_first_call

#endif
