/* Cortex-M: switches and faults, in instructions that every Cortex-M has. */
#include "assembly.h"
    .syntax unified
    .thumb

function PendSV_Handler
    mrs r0, psp
#ifdef __ARM_FP
    tst lr, #16
    it eq
    vstmdbeq r0!, {s16-s31}
#endif
    subs r0, #36
    stmia r0!, {r4-r7}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    stmia r0!, {r4-r7}
    mov r1, lr
    str r1, [r0]
    subs r0, #32
    cpsid i
    bl rt_switch
    cpsie i
    adds r0, #16
    ldmia r0!, {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    ldr r1, [r0]
    mov lr, r1
    subs r0, #32
    ldmia r0!, {r4-r7}
    adds r0, #20
#ifdef __ARM_FP
    tst lr, #16
    it eq
    vldmiaeq r0!, {s16-s31}
#endif
    msr psp, r0
    bx lr
end PendSV_Handler

/* No generated function keeps a float across a call. */
function port_swap
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r4-r7}
    mov r2, sp
    str r2, [r0]
    mov sp, r1
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
end port_swap

function fault_handler
    mov r1, lr
    mrs r0, msp
    lsls r1, r1, #29
    bpl 1f
    mrs r0, psp
1:  ldr r0, [r0, #24]
    bl rt_fault
end fault_handler

function port_semihost
    bkpt 0xab
    bx lr
end port_semihost
