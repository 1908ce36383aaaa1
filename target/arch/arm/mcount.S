/* __gnu_mcount_nc for Cortex-M and Cortex-A: counts a call in the table of arcs.h.
 *
 * An instrumented function runs `push {lr}; bl __gnu_mcount_nc`. The hook must pop that word back
 * into lr, and keep every register but ip and the flags. It counts with interrupts masked, for the
 * reason that claims.h gives. Unprivileged code may have no right to the table, so for it the hook
 * returns at once, unless the build has the keyword UNPRIVILEGED.
 *
 * Most firmware needs neither precaution. Cortex-M has a quick way, which skips the test of
 * privileges and, from the M3 up, counts by exclusives. It lies behind a branch that gmonstacks takes
 * out if no code drops its privileges or makes a call in an exclusive loop. */
#include "../../arcs.h"

#if defined(__arm__) && defined(BAREPROF_CALLS)

/* A slot is addressed as the table plus its index times its size, so these include the header. */
#define SUM (BAREPROF_ARCS_FIRST_SLOT + BAREPROF_ARC_SUM)
#define CALLER (BAREPROF_ARCS_FIRST_SLOT + BAREPROF_ARC_CALLER)
#define COUNT (BAREPROF_ARCS_FIRST_SLOT + BAREPROF_ARC_COUNT)
#define LINK (BAREPROF_ARCS_FIRST_SLOT + BAREPROF_ARC_LINK)

#if defined(BAREPROF_UNPRIVILEGED) && !defined(__ARM_ARCH_6M__)
#define BY_EXCLUSIVES
#elif defined(BAREPROF_CORTEX_M) && __ARM_ARCH_ISA_THUMB >= 2 && BAREPROF_CORES == 1
#define HAS_QUICK_WAY
#endif

.macro leave_if_unprivileged scratch
#if defined(BAREPROF_UNPRIVILEGED)
#elif defined(BAREPROF_CORTEX_M)
    mrs     \scratch, msp           /* 0 for unprivileged code */
#if __ARM_ARCH_ISA_THUMB >= 2
    cbz     \scratch, .Lleave
#else
    cmp     \scratch, #0
    beq     .Lleave
#endif
#else
    mrs     \scratch, cpsr
    lsls    \scratch, #28           /* 0 in user mode */
    beq     .Lleave
#endif
.endm

/* Adds one to the count at an offset from `base`, and leaves Z set if it has wrapped. */
.macro increment base, offset, count, scratch
#if defined(BY_EXCLUSIVES)
    adds    \base, #\offset
9:  ldrex   \count, [\base]
    adds    \count, #1
    strex   \scratch, \count, [\base]
    cmp     \scratch, #0
    bne     9b
    subs    \base, #\offset
    cmp     \count, #0
#else
#if defined(BAREPROF_CORTEX_M)
    mrs     \scratch, primask
    cpsid   i
#else
    mrs     \scratch, cpsr
    cpsid   if
#endif
#if BAREPROF_CORES > 1
    core_number r0                  /* a task may have moved, and no core changes another's table */
    item_of_core r0, bareprof_arcs_by_core, BAREPROF_ARCS_BYTES, \count
    cmp     r0, r4
    bne     .Lmoved
#endif
    ldr     \count, [\base, #\offset]
    adds    \count, #1
    str     \count, [\base, #\offset]
#if defined(BAREPROF_CORTEX_M)
    msr     primask, \scratch
#else
    msr     cpsr_c, \scratch
#endif
#endif
.endm

/* No other call wraps the same count before this is done. */
.macro carry base, offset, scratch
    ldrh    \scratch, [\base, #\offset + BAREPROF_ARC_CARRY]
    adds    \scratch, #1
    strh    \scratch, [\base, #\offset + BAREPROF_ARC_CARRY]
.endm

/* r0: the sum of caller and callee, r1: a slot, r3: the hash, r4: the table */
#if __ARM_ARCH_ISA_THUMB >= 2
#define CALLER_REGISTER ip

.macro enter
    pop     {ip}
    .cfi_def_cfa_offset 0
    push    {r0-r4, lr}
    .cfi_def_cfa_offset 24
    .cfi_offset lr, -4
.endm

.macro add_caller_and_callee
    add.w   r0, ip, lr
.endm

/* Compares the slot of an index with the arc. Leaves Z set, and the caller in lr, if they match. */
.macro probe index, other
    add     r1, r4, \index, lsl #BAREPROF_ARC_SIZE_SHIFT
    ldrd    r2, lr, [r1, #SUM]
    cmp     r2, r0
    bne     \other
    cmp     lr, ip
.endm

.macro return
    pop     {r0-r4, pc}
.endm

.macro make_room
    mov     r4, ip
    bl      bareprof_arcs_make_room
    mov     ip, r4
    ldr     lr, [sp, #20]
.endm

#else
#define CALLER_REGISTER lr

.macro enter
    mov     ip, lr
    .cfi_register lr, ip
    push    {r0-r4}
    .cfi_def_cfa_offset 24
bareprof_quick_gate:
    b       .Lcareful               /* these two become a copy of the two at bareprof_quick_step */
    nop
.endm

.macro add_caller_and_callee
    add     r0, ip
.endm

.macro probe index, other
    lsls    r1, \index, #BAREPROF_ARC_SIZE_SHIFT
    adds    r1, r4
    ldr     r2, [r1, #SUM]
    cmp     r2, r0
    bne     \other
    ldr     r2, [r1, #CALLER]
    cmp     r2, lr
.endm

.macro return
    .cfi_remember_state
    pop     {r0-r4}
    .cfi_def_cfa_offset 4
    add     sp, #4
    .cfi_def_cfa_offset 0
    bx      ip
    .cfi_restore_state
.endm

.macro make_room
    mov     r4, ip
    .cfi_register lr, r4
    push    {r3, r4}                /* where a walk of the stack finds the callee */
    .cfi_def_cfa_offset 32
    bl      bareprof_arcs_make_room
    pop     {r3, r4}
    .cfi_def_cfa_offset 24
    mov     ip, r4
    .cfi_register lr, ip
    ldr     r0, [sp, #20]
    mov     lr, r0
.endm

#endif

.macro probe_home
#ifdef BAREPROF_CORE_IS_IN_MEMORY
    core_number r4
    cmp     r4, #BAREPROF_CORES
    bhs     .Lleave
#elif defined(BAREPROF_CORE_IS_IN_REGISTER) && !defined(BAREPROF_UNPRIVILEGED)
    mrc     p15, 0, r4, c0, c0, 5   /* MPIDR */
    ldr     r3, =bareprof_profiled_core
    ldr     r3, [r3]
    cmp     r4, r3
    bne     .Lleave
#endif
#if BAREPROF_CORES > 1
    item_of_core r4, bareprof_arcs_by_core, BAREPROF_ARCS_BYTES, r3
#else
    ldr     r4, =bareprof_arcs
#endif
    ldr     r3, [r4, #BAREPROF_ARCS_MULTIPLIER]
    muls    r3, r0, r3
    lsrs    r1, r3, #BAREPROF_HOME_SHIFT
    probe   r1, .Lnot_at_home
.endm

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
    enter
#ifdef HAS_QUICK_WAY
bareprof_quick_gate:
    b.w     .Lcareful               /* becomes a copy of the instruction at bareprof_quick_step */
    probe_home
    bne     .Lnot_at_home
    ldrex   r2, [r1, #COUNT]
    adds    r2, #1
    strex   r3, r2, [r1, #COUNT]
    cbnz    r3, .Lfound
    beq     .Lcarry
    return
#endif
#if __ARM_ARCH_ISA_THUMB >= 2
.Lcareful:
    leave_if_unprivileged r1
bareprof_quick_step:
#endif
.Lsearch:
    add_caller_and_callee
    probe_home
    bne     .Lnot_at_home
.Lfound:
    increment r1, COUNT, r2, r3
    beq     .Lcarry
    return
.Lcarry:
    carry   r1, COUNT, r2
.Lleave:
    mov     lr, CALLER_REGISTER
    return

#if __ARM_ARCH_ISA_THUMB < 2
.Lcareful:
bareprof_quick_step:
    ldr     r0, [sp, #20]
    mov     lr, r0
    leave_if_unprivileged r1
    b       .Lsearch
#endif

#if BAREPROF_CORES > 1
.Lmoved:
    msr     primask, r3
#if __ARM_ARCH_ISA_THUMB >= 2
    ldr     lr, [sp, #20]
#else
    mov     r0, lr
#endif
    b       .Lsearch
#endif

.Lnot_at_home:
    ldr     r2, =BAREPROF_ARCS_OPEN
    muls    r2, r0, r2
    cmp     r2, r3
    bne     .Lleave
.Lnext:
    ldrh    r2, [r1, #LINK]
    cmp     r2, #BAREPROF_ARC_NO_NEXT
    bls     .Lnot_in_table
    probe   r2, .Lnext
    beq     .Lfound
    b       .Lnext

/* The sketch is empty while there is room, and afterwards rises above each arc that was refused. */
.Lnot_in_table:
    lsrs    r2, r3, #BAREPROF_SKETCH_SHIFT
#if __ARM_ARCH_ISA_THUMB >= 2
    ldr     r2, [r4, r2, lsl #2]
#else
    lsls    r2, #2
    ldr     r2, [r4, r2]
#endif
    cmp     r3, r2
    bhi     .Lmake_room
    increment r4, BAREPROF_ARCS_LOST, r2, r3
    bne     .Lleave
    carry   r4, BAREPROF_ARCS_LOST, r2
    b       .Lleave
.Lmake_room:
    adds    r1, #BAREPROF_ARCS_FIRST_SLOT
    mov     r2, CALLER_REGISTER
    make_room
    b       .Lsearch

    .cfi_endproc
    .ltorg
    .size __gnu_mcount_nc, . - __gnu_mcount_nc

#endif
