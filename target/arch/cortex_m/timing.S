/* timing/hooks.c for Thumb-2, where loading and storing many registers at once saves a third. */
#include "../core.h"

#if defined(BAREPROF_TIMING) && defined(BAREPROF_TIMING_IN_ASSEMBLY)

#include "../../timing/layout.h"

#define SAVED_BYTES 32

    .syntax unified
    .thumb
    .cfi_sections .debug_frame

/* r10: PRIMASK as it was. Unprivileged code cannot set it, and must not touch the tables. */
.macro hook name
    .section .text.\name, "ax", %progbits
    .p2align 1
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .cfi_startproc
    push    {r4-r10, lr}
    .cfi_def_cfa_offset SAVED_BYTES
    .cfi_offset r7, -20
    .cfi_offset lr, -4
    mrs     r10, primask
    cpsid   i
    mrs     r2, primask
#ifdef BAREPROF_CORE_IS_IN_MEMORY
    cmp     r2, #0
    beq     .Lleave\name
    core_number r2                  /* nor must any core but the first */
    cmp     r2, #0
    bne     .Lleave\name
#else
    cbz     r2, .Lleave\name
#endif
.endm

.macro leave
    msr     primask, r10
    pop     {r4-r10, pc}
.endm

.macro end_hook name
    .cfi_endproc
    .ltorg
    .size \name, . - \name
.endm

/* Adds r2, with its sign, to the 64 bits at [base, #offset]. */
.macro add_ticks base, offset
    ldrd    r0, r1, [\base, #\offset]
    adds    r0, r0, r2
    adc     r1, r1, r2, asr #31
    strd    r0, r1, [\base, #\offset]
.endm

hook __cyg_profile_func_enter
    ldr     ip, =bareprof_clock
    ldm     ip, {r2-r8}             /* gate, salt, multiplier, slots, counter, top, lag */
    mrs     lr, ipsr
    eor     r2, r2, lr
    cmp     r2, #BAREPROF_GATE_OPEN
    bne     .Lenter_detour
    add     lr, sp, #SAVED_BYTES    /* lr: the caller's stack pointer */
    ldr     r2, [r7, #BAREPROF_CALL_SP]
    sub     r2, r2, lr
    cmp     r2, #BAREPROF_REACH
    bhi     .Lenter_detour
    eors    r3, r0                  /* r3: the key */
    muls    r4, r3, r4
    lsrs    r4, r4, #BAREPROF_HASH_SHIFT(BAREPROF_TIMING_SLOTS)
    add     r2, r5, r4, lsl #BAREPROF_SLOT_BYTES_LOG2
    ldrd    r9, r5, [r2]            /* r2: the slot; r9, r5: its key and depth */
    cmp     r9, r3
    bne     .Lsearch
.Lfound:
    ldr     r7, [r7, #BAREPROF_CALL_NEXT]
    cbz     r7, .Lenter_detour
    adds    r4, r5, #1
    str     r4, [r2, #BAREPROF_SLOT_DEPTH]
    str     r7, [ip, #BAREPROF_CLOCK_TOP]
    ldr     r6, [r6]
    sub     r6, r6, r8
    stm     r7, {r0, r2, r5, r6, lr}    /* quick, slot, depth, start, sp */
.Lleave__cyg_profile_func_enter:
    leave
.Lsearch:                           /* r4: the home's index */
    push    {r0, r1, r6, r7}
    .cfi_adjust_cfa_offset 16
    ldr     r0, =bareprof_timing_links
    ldr     r1, [ip, #BAREPROF_CLOCK_STEP]
    ldr     r6, [ip, #BAREPROF_CLOCK_SLOTS]
    movs    r7, #BAREPROF_PROBES
    ldrh    r4, [r0, r4, lsl #2]    /* first */
    adds    r0, #2
1:  add     r8, r1                  /* each turn is a step, and so is all the rest */
    add     r2, r6, r4, lsl #BAREPROF_SLOT_BYTES_LOG2
    ldrd    r9, r5, [r2]
    cmp     r9, r3
    beq     2f
    ldrh    r4, [r0, r4, lsl #2]    /* next */
    subs    r7, #1
    bne     1b
    add     r8, r8, r1, lsl #1      /* the detour's calibration has not come this far */
    cmp     r9, r3
2:  add     r8, r1
    str     r8, [ip, #BAREPROF_CLOCK_LAG]
    pop     {r0, r1, r6, r7}
    .cfi_adjust_cfa_offset -16
    beq     .Lfound
.Lenter_detour:
    add     r2, sp, #SAVED_BYTES
    mov     r3, r10
    bl      bareprof_detour_enter
    leave
end_hook __cyg_profile_func_enter

#define CLOCK(member) BAREPROF_CLOCK_##member - BAREPROF_CLOCK_COUNTER

hook __cyg_profile_func_exit
    ldr     ip, =bareprof_clock + BAREPROF_CLOCK_COUNTER
    ldm     ip, {r2-r7}             /* counter, top, lag, gate, inner, outer */
    cmp     r5, #BAREPROF_GATE_OPEN
    bne     .Lexit_detour
    ldm     r3, {r1, r3, r5, r8, r9, lr}    /* quick, slot, depth, start, sp, parent */
    cmp     r1, r0
    bne     .Lexit_detour
    add     r1, sp, #SAVED_BYTES
    cmp     r1, r9
    bne     .Lexit_detour
    ldr     r9, [r2]                /* r9: the counter */
    add     r4, r6
    sub     r2, r9, r4
    sub     r2, r2, r8              /* r2: the call's ticks */
    ldr     r1, [r3, #BAREPROF_SLOT_LEAST]
    cmp     r2, r1
    blt     .Lleast
.Lcount:
    add     r4, r7
    strd    lr, r4, [ip, #CLOCK(TOP)]
    ldr     lr, [lr, #BAREPROF_CALL_SLOT]
    add_ticks lr, BAREPROF_SLOT_CHILDREN
    str     r5, [r3, #BAREPROF_SLOT_DEPTH]
    cbz     r5, 1f
    add_ticks r3, BAREPROF_SLOT_NESTED
    ldr     r0, [ip, #CLOCK(NESTING)]
    add     r4, r0
    str     r4, [ip, #CLOCK(LAG)]
1:  adds    r3, #BAREPROF_SLOT_HITS
    ldm     r3, {r0, r1, r4-r7}     /* hits, sum, least, most */
    adds    r0, #1
    adc     r1, r1, #0
    adds    r4, r4, r2
    adc     r5, r5, r2, asr #31
    cmp     r2, r7
    bgt     .Lmost
2:  stm     r3, {r0, r1, r4-r7}
.Lleave__cyg_profile_func_exit:
    leave
.Lleast:
    ldr     r1, [ip]
    ldr     r1, [r1]
    cmp     r1, r9
    beq     .Lexit_detour
    str     r2, [r3, #BAREPROF_SLOT_LEAST]
    b       .Lcount
.Lmost:
    mov     r7, r2
    b       2b
.Lexit_detour:
    add     r1, sp, #SAVED_BYTES
    mov     r2, r10
    bl      bareprof_detour_exit
    leave
end_hook __cyg_profile_func_exit

#endif
