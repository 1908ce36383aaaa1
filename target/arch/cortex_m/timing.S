/* timing/hooks.c for Thumb-2, where loading and storing many registers at once saves a third. */
#include "../../config.h"

#if defined(BAREPROF_TIMING) && defined(BAREPROF_TIMING_IN_ASSEMBLY)

#define GATE_OPEN 0x00b700b7

/* In struct bareprof_clock, struct bareprof_call and struct bareprof_timed. */
#define CLOCK_COUNTER 16
#define CLOCK_TOP 20
#define CLOCK_LAG 24
#define CLOCK_STEP 40
#define CALL_SLOT 4
#define CALL_NEXT 24
#define SLOT_DEPTH 4
#define SLOT_HITS 8
#define SLOT_CHILDREN 32
#define SLOT_NESTED 40
#define SLOT_BYTES_LOG2 6

    .syntax unified
    .thumb
    .cfi_sections .debug_frame

.macro hook name
    .section .text.\name, "ax", %progbits
    .p2align 1
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .cfi_startproc
    push    {r4-r10, lr}
    .cfi_def_cfa_offset 32
    .cfi_offset r7, -20
    .cfi_offset lr, -4
    mrs     r10, primask
    cpsid   i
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
    cmp     r2, #GATE_OPEN
    bne     .Lenter_detour
    eors    r3, r0                  /* the key */
    muls    r4, r3, r4
    lsrs    r4, r4, #BAREPROF_HASH_SHIFT(BAREPROF_TIMING_SLOTS)
    add     r2, r5, r4, lsl #SLOT_BYTES_LOG2
.Lprobe:
    ldrd    r4, r5, [r2]            /* the slot's key and depth */
    cmp     r4, r3
    bne     .Lother
    ldr     r7, [r7, #CALL_NEXT]
    cbz     r7, .Lenter_detour
    adds    r4, r5, #1
    str     r4, [r2, #SLOT_DEPTH]
    str     r7, [ip, #CLOCK_TOP]
    add     lr, sp, #32
    ldr     r6, [r6]
    sub     r6, r6, r8
    stm     r7, {r0, r2, r5, r6, lr}    /* quick, slot, depth, start, sp */
    leave
.Lother:
    cbz     r4, .Lenter_detour
    adds    r2, #1 << SLOT_BYTES_LOG2
    ldr     r4, [ip, #CLOCK_STEP]
    add     r8, r4
    str     r8, [ip, #CLOCK_LAG]
    b       .Lprobe
.Lenter_detour:
    add     r2, sp, #32
    bl      bareprof_detour_enter
    leave
end_hook __cyg_profile_func_enter

hook __cyg_profile_func_exit
    ldr     ip, =bareprof_clock + CLOCK_COUNTER
    ldm     ip, {r2-r7}             /* counter, top, lag, gate, inner, outer */
    cmp     r5, #GATE_OPEN
    bne     .Lexit_detour
    ldm     r3, {r1, r3, r5, r8, r9, lr}    /* quick, slot, depth, start, sp, parent */
    cmp     r1, r0
    bne     .Lexit_detour
    ldr     r2, [r2]
    add     r4, r6
    subs    r2, r2, r4
    sub     r2, r2, r8              /* the call's ticks */
    add     r4, r7
    strd    lr, r4, [ip, #CLOCK_TOP - CLOCK_COUNTER]
    ldr     lr, [lr, #CALL_SLOT]
    add_ticks lr, SLOT_CHILDREN
    str     r5, [r3, #SLOT_DEPTH]
    cbz     r5, 1f
    add_ticks r3, SLOT_NESTED
    ldr     r0, [ip, #CLOCK_STEP - CLOCK_COUNTER]
    add     r4, r0
    str     r4, [ip, #CLOCK_LAG - CLOCK_COUNTER]
1:  adds    r3, #SLOT_HITS
    ldm     r3, {r0, r1, r4-r7}     /* hits, sum, least, most */
    adds    r0, #1
    adc     r1, r1, #0
    adds    r4, r4, r2
    adc     r5, r5, r2, asr #31
    cmp     r2, r6
    blt     .Lleast
2:  cmp     r2, r7
    bgt     .Lmost
3:  stm     r3, {r0, r1, r4-r7}
    leave
.Lleast:
    mov     r6, r2
    b       2b
.Lmost:
    mov     r7, r2
    b       3b
.Lexit_detour:
    bl      bareprof_detour_exit
    leave
end_hook __cyg_profile_func_exit

#endif
