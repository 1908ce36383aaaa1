/* __gnu_mcount_nc for Cortex-M and Cortex-A: the hit path of the table in arcs.h.
 *
 * An instrumented function runs `push {lr}; bl __gnu_mcount_nc`. The hook must pop that word back
 * into lr, and keep every register but ip and the flags. */
#include "../../config.h"

#if defined(__arm__) && defined(BAREPROF_CALLS)

#define SLOTS (bareprof_arcs + BAREPROF_ARC_SLOTS_OFFSET)
#define SLOTS_END (SLOTS + 16 * BAREPROF_ARC_SLOTS)
#define COUNT 8
#define COUNT_HIGH 12
#define USED_BEFORE_SLOTS 8
#define TAKEN 0x80000000
#define MAGIC 0x66725062

    .syntax unified
    .thumb
    .cfi_sections .debug_frame
    .section .text.__gnu_mcount_nc, "ax", %progbits
    .p2align 2
    .global __gnu_mcount_nc
    .type __gnu_mcount_nc, %function
    .thumb_func
__gnu_mcount_nc:
    .cfi_startproc
    .cfi_def_cfa_offset 4

#if __ARM_ARCH_ISA_THUMB >= 2

/* r0: the sum, r1: the slot, ip: the caller */
    pop     {ip}
    .cfi_def_cfa_offset 0
    push    {r0-r3, lr}
    .cfi_def_cfa_offset 20
    .cfi_offset lr, -4
    add     r0, ip, lr
    ldr     r1, =SLOTS
    ldr     r2, [r1, #-4]
    muls    r2, r0, r2
    lsrs    r2, r2, #BAREPROF_ARC_HASH_SHIFT
    add     r1, r1, r2, lsl #4
.Lprobe:
    ldrex   r3, [r1, #COUNT]        /* before the keys, so that a reset in between fails the store */
    ldrd    r2, lr, [r1]            /* on a hit, this restores lr as well */
    cmp     r2, r0
    it      eq
    cmpeq   lr, ip
    bne     .Lother
    adds    r3, #1
    strex   r2, r3, [r1, #COUNT]
    cbnz    r2, .Lpreempted
    bcs     .Lcarry
    pop     {r0-r3, pc}
.Lpreempted:
    b       .Lprobe
.Lother:
    cbz     r2, .Lunused
.Lnext:
    adds    r1, #16
    ldr     r2, =SLOTS_END
    cmp     r1, r2
    bne     .Lprobe

/* What follows is bareprof_arcs_miss, in no more stack than a hit takes. r3: the slots */
.Lunused:
    ldr     r2, =bareprof_control
    ldr     r2, [r2]
    ldr     r3, =MAGIC
    cmp     r2, r3
    bne     .Lleave
    ldr     r3, =SLOTS
    ldr     r2, [r3, #-4]
    cbz     r2, .Lleave
    subs    r2, r1, r3
    lsls    r2, r2, #BAREPROF_ARC_HASH_SHIFT - 4
    it      eq                      /* slot 0, or past the end: go on at slot 1 */
    moveq   r1, r3
    beq     .Lnext
    ldr     r2, [r1, #COUNT_HIGH]
    cmp     r2, #0
    bne     .Lnext                  /* another call is claiming it */
    subs    r3, #USED_BEFORE_SLOTS
1:  ldrex   r2, [r3]
    adds    r2, #1
    cmp     r2, #BAREPROF_ARC_SLOTS / 8 * 7
    bhs     .Lfull
    strex   lr, r2, [r3]
    cmp     lr, #0
    bne     1b
2:  ldrex   r2, [r1, #COUNT_HIGH]
    cmp     r2, #0
    bne     .Lnext
    mov     r2, #TAKEN
    strex   r3, r2, [r1, #COUNT_HIGH]
    cmp     r3, #0
    bne     2b
    str     ip, [r1, #4]
    str     r0, [r1]
    b       .Lprobe
.Lcarry:
    ldr     r2, [r1, #COUNT_HIGH]   /* no other call wraps this count before we are done */
    adds    r2, #1
    str     r2, [r1, #COUNT_HIGH]
    b       .Lleave
.Lfull:
    push    {ip}
    .cfi_def_cfa_offset 24
    mov     r1, ip
    bl      bareprof_arcs_lose
    pop     {ip}
    .cfi_def_cfa_offset 20
.Lleave:
    clrex
    mov     lr, ip
    pop     {r0-r3, pc}

#else

/* r0: the caller, r1: the slot, lr: the sum, ip: where to return */
    mov     ip, lr
    .cfi_register lr, ip
    push    {r0-r3}
    .cfi_def_cfa_offset 20
    ldr     r0, [sp, #16]
    add     lr, r0
    ldr     r1, =SLOTS - 4
    ldm     r1!, {r2}
    mov     r3, lr
    muls    r2, r3, r2
    lsrs    r2, r2, #BAREPROF_ARC_HASH_SHIFT
    lsls    r2, r2, #4
    adds    r1, r1, r2
.Lprobe:
    ldm     r1!, {r2, r3}           /* r1 is now at the count */
    cmp     r2, lr
    bne     .Lother
    cmp     r3, r0
    bne     .Lother
#if defined(__ARM_FEATURE_LDREX) || __ARM_ARCH >= 8
.Lpreempted:
    ldrex   r2, [r1]
    adds    r2, #1
    beq     .Lmiss
    strex   r3, r2, [r1]
    cmp     r3, #0
    bne     .Lpreempted
#else
    mrs     r3, primask
    cpsid   i
    ldr     r2, [r1]
    adds    r2, #1
    beq     .Lwrap
    str     r2, [r1]
    msr     primask, r3
#endif
.Lreturn:
    .cfi_remember_state
    mov     lr, r0
    pop     {r0-r3}
    .cfi_def_cfa_offset 4
    add     sp, #4
    .cfi_def_cfa_offset 0
    bx      ip
    .cfi_restore_state
#if !defined(__ARM_FEATURE_LDREX) && __ARM_ARCH < 8
.Lwrap:
    msr     primask, r3
    b       .Lmiss
#endif
.Lother:
    cmp     r2, #0
    beq     .Lmiss
    adds    r1, #16 - COUNT
    ldr     r2, =SLOTS_END
    cmp     r1, r2
    bne     .Lprobe
.Lmiss:
    mov     r1, r0
    mov     r0, lr
    mov     lr, ip
    push    {lr}
    .cfi_def_cfa_offset 24
    .cfi_offset lr, -24
    bl      bareprof_arcs_miss
    pop     {r0}
    .cfi_def_cfa_offset 20
    .cfi_register lr, r0
    mov     ip, r0
    .cfi_register lr, ip
    ldr     r0, [sp, #16]
    b       .Lreturn

#endif

    .cfi_endproc
    .ltorg
    .size __gnu_mcount_nc, . - __gnu_mcount_nc

#endif
