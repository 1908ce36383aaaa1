/* The timer interrupt's entry on Cortex-M: finds the exception frame, and from it the PC and the
 * exception number of what was interrupted. */
#include "interruption.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

/* r12 alone is free at the entry, which is enough only for Thumb-2 and one core. */
#define NOTES_IN_R12 (__ARM_ARCH_ISA_THUMB >= 2 && BAREPROF_CORES == 1)

.macro find_notes result, scratch
#if BAREPROF_CORES > 1
    push    {\scratch}
    core_number \result
    item_of_core \result, bareprof_interruption_by_core, INTERRUPTION_BYTES, \scratch
    pop     {\scratch}
#else
    ldr     \result, =bareprof_interruption
#endif
.endm

    .syntax unified
    .thumb
    .section .text.bareprof_timer_handler, "ax", %progbits
    .p2align 1
    .global bareprof_timer_handler
    .type bareprof_timer_handler, %function
    .thumb_func
bareprof_timer_handler:
#if NOTES_IN_R12
    ldr     r12, =bareprof_interruption
    stmia   r12, {r0-r3}
#else
    mov     r12, r4
    find_notes r4, r0
    stmia   r4!, {r0-r3}
    mov     r2, r4                  /* r2: where the frame's address goes */
    mov     r4, r12
#endif

.macro note_frame register
#if NOTES_IN_R12
    str     \register, [r12, #INTERRUPTION_FRAME]
#else
    str     \register, [r2]
#endif
.endm

/* r3: the frame. EXC_RETURN, in lr, says which stack holds it. */
#if __ARM_ARCH >= 8 && defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE >= 3
    /* A Secure handler. The frame is on a Non-secure stack if bit 6 is clear. */
    mov     r0, lr
    lsls    r1, r0, #25
    bmi     .Lsecure
    mrs     r3, msp_ns
    lsls    r1, r0, #28             /* handler mode always uses the main stack */
    bpl     .Lframe
    mrs     r1, control_ns
    lsls    r1, r1, #30
    bpl     .Lframe
    mrs     r3, psp_ns
    b       .Lframe
.Lsecure:
    mrs     r3, psp
    lsls    r1, r0, #29
    bmi     1f
    mov     r3, sp
1:  lsls    r1, r0, #26             /* bit 5 clear: r4-r11 and a signature lie below the frame */
    bmi     .Lframe
    adds    r3, #40
#else
#if __ARM_ARCH >= 8
    /* Bit 6 without bit 0: this Non-secure handler interrupted Secure code, whose frame it may
     * not read. That time goes to PC 0xfffffffe, outside every function. */
    mov     r0, lr
    lsls    r1, r0, #25
    bpl     1f
    lsls    r1, r0, #31
    bmi     1f
    movs    r1, #0
    note_frame r1
    subs    r0, r1, #2
    movs    r2, #0
    b       .Lleave
1:
#endif
    mov     r3, sp
#if __ARM_ARCH_ISA_THUMB >= 2
    lsls    r0, lr, #29
#else
    mov     r0, lr
    lsls    r0, r0, #29
#endif
    bpl     .Lframe
    mrs     r3, psp
#endif

/* r0: the PC, r1: the exception number */
.Lframe:
    note_frame r3
#if __ARM_ARCH_ISA_THUMB >= 2
    ldrd    r0, r1, [r3, #FRAME_PC]
    ubfx    r1, r1, #0, #9
#else
    ldr     r0, [r3, #FRAME_PC]
    ldr     r1, [r3, #FRAME_XPSR]
    lsls    r1, r1, #23
    lsrs    r1, r1, #23
#endif

#ifdef BAREPROF_STACKS
    /* r2: ten words: sp at entry, r4-r11, EXC_RETURN */
#if __ARM_ARCH_ISA_THUMB >= 2
    mov     r3, sp
    push    {r3-r11, lr}
#else
    mov     r2, r10
    mov     r3, r11
    push    {r2, r3, lr}
    mov     r2, r8
    mov     r3, r9
    push    {r2, r3}
    add     r3, sp, #20
    push    {r3-r7}
#endif
    mov     r2, sp
    bl      bareprof_sample
    add     sp, #36
    pop     {pc}
#endif

.Lleave:
#if __ARM_ARCH_ISA_THUMB >= 2
    b.w     bareprof_sample
#else
    ldr     r3, =bareprof_sample    /* a branch reaches only 2 KiB */
    bx      r3
#endif
    .ltorg
    .size bareprof_timer_handler, . - bareprof_timer_handler

/* The timer's handler returns here, with interrupts masked, to go on with a sleep that it ended.
 * Every register is the firmware's but lr, which holds the address after its wfi. */
    .section .text.bareprof_sleep_again, "ax", %progbits
    .p2align 1
    .global bareprof_sleep_again
    .type bareprof_sleep_again, %function
    .thumb_func
bareprof_sleep_again:
    push    {r0-r6, lr}
    mrs     r4, apsr                /* r4, r5 and r6: the firmware's flags, r12 and lr */
    mov     r5, r12
    find_notes r6, r0
    ldr     r6, [r6, #INTERRUPTION_LR]
    bl      bareprof_sleep
    cpsie   i
    isb
    cpsid   i
    bl      bareprof_wake
    mov     lr, r6
    mov     r12, r5
    msr     apsr_nzcvq, r4
    cpsie   i
    pop     {r0-r6, pc}
    .ltorg
    .size bareprof_sleep_again, . - bareprof_sleep_again

/* A strong definition: if the application has a handler of this name, the link fails. */
#if defined(BAREPROF_TIMER_SYSTICK) && !defined(BAREPROF_TIMER_HANDLER)
#define BAREPROF_TIMER_HANDLER SysTick_Handler
#endif
#ifdef BAREPROF_TIMER_HANDLER
    .global BAREPROF_TIMER_HANDLER
    .thumb_set BAREPROF_TIMER_HANDLER, bareprof_timer_handler
#endif

#endif
