/* The IRQ entry on Cortex-A. It serves the sampling timer itself, on the IRQ mode's stack, and
 * passes every other interrupt on untouched to the application's own entry.
 *
 * The timer's interrupt is never acknowledged at the GIC, only cleared: an acknowledgement could
 * return another interrupt, which the application's dispatcher would then never see. */
#include "gic.h"

#if defined(BAREPROF_CORTEX_A) && !defined(BAREPROF_OFF)

#ifndef BAREPROF_IRQ_HANDLER
#define BAREPROF_IRQ_HANDLER IRQ_Handler
#endif

#define MODE_MASK 0x1f
#define MODE_USER 0x10
#define MODE_SYSTEM 0x1f
#define INTERRUPTS_MASKED 0xc0

    .syntax unified
    .arm
    .section .text.bareprof_irq_entry, "ax", %progbits
    .p2align 2
    .global bareprof_irq_entry
    .type bareprof_irq_entry, %function
bareprof_irq_entry:
    push    {r0-r3, r12, lr}
    ldr     r0, =GIC_CLEAR_PENDING
    ldr     r2, [r0]
    ldr     r1, =bareprof_context
    ldm     r1, {r1, r3}            /* r1: the context, r3: bareprof_irq_bit */
    tst     r2, r3
    beq     .Lother
    str     r3, [r0]
    sub     r0, lr, #4              /* r0: the PC */

#ifdef BAREPROF_STACKS
    /* r2: struct bareprof_registers. Only the interrupted mode can read its sp and lr. */
    mrs     r2, spsr
    and     r2, r2, #MODE_MASK
    cmp     r2, #MODE_USER
    moveq   r2, #MODE_SYSTEM
    orr     r2, r2, #INTERRUPTS_MASKED
    mrs     r3, cpsr
    msr     cpsr_c, r2
    mov     r2, sp
    mov     r12, lr
    msr     cpsr_c, r3
    str     r12, [sp, #20]
    push    {r2}
    push    {r7, r11}
    mov     r2, sp
    push    {lr}
    bl      bareprof_sample
    ldr     lr, [sp], #16
    str     lr, [sp, #20]
#else
    bl      bareprof_sample
#endif
    clrex
    pop     {r0-r3, r12, lr}
    subs    pc, lr, #4

.Lother:
    pop     {r0-r3, r12, lr}
    ldr     pc, =BAREPROF_IRQ_HANDLER
    .ltorg
    .size bareprof_irq_entry, . - bareprof_irq_entry

/* If the timer fires just after the test above, the application's dispatcher takes the interrupt
 * and calls this, which makes it pending again. */
    .global bareprof_timer_handler
    .type bareprof_timer_handler, %function
bareprof_timer_handler:
    ldr     r0, =GIC_SET_PENDING
    ldr     r1, =GIC_TIMER_BIT
    str     r1, [r0]
    bx      lr
    .ltorg
    .size bareprof_timer_handler, . - bareprof_timer_handler

#ifdef BAREPROF_TIMER_HANDLER
    .global BAREPROF_TIMER_HANDLER
    .type BAREPROF_TIMER_HANDLER, %function
    .set BAREPROF_TIMER_HANDLER, bareprof_timer_handler
#endif

    .section .bss.bareprof_context, "aw", %nobits
    .p2align 2
    .global bareprof_context, bareprof_irq_bit
bareprof_context:
    .space 4
bareprof_irq_bit:
    .space 4

#endif
