/* _mcount for RISC-V: counts a call in the table of arcs.h.
 *
 * It is an ordinary call, made after the prologue. GCC passes the function's return address in a0.
 * clang passes nothing, so there it is read from the frame, which needs -fno-omit-frame-pointer. */
#include "../../arcs.h"

#if defined(__riscv) && defined(BAREPROF_CALLS)

#include "registers.h"

/* a0: the sum of caller and callee, a1: a slot, a2: the caller, a3: the hash, t0: the first slot,
 * t1: the multiplier */

.macro hash_the_sum
#if defined(__riscv_mul) || defined(__riscv_zmmul)
    LOW_HALF(mul) a3, a0, t1
#else
    beqz    t1, .Lleave             /* the rest takes the multiplier to be that of an open table */
    mv      a3, a0
    .set .Lbit, 1
    .rept 31
    .if (BAREPROF_ARCS_OPEN >> .Lbit) & 1
    slli    a4, a0, .Lbit
    LOW_HALF(add) a3, a3, a4
    .endif
    .set .Lbit, .Lbit + 1
    .endr
#endif
.endm

/* Goes on if the slot of the index in a4 holds the arc. */
.macro probe other
    slli    a4, a4, BAREPROF_ARC_SIZE_SHIFT
    add     a1, t0, a4
    lw      a4, BAREPROF_ARC_SUM(a1)
    bne     a4, a0, \other
    lw      a4, BAREPROF_ARC_CALLER(a1)
    bne     a4, a2, \other
.endm

    .cfi_sections .debug_frame
    .section .text._mcount, "ax", %progbits
    .p2align 2
    .global _mcount
    .type _mcount, %function
_mcount:
    .cfi_startproc
#ifdef __clang__
    lw      a2, -WORD(s0)
#else
    LOW_HALF(addi) a2, a0, 0
#endif
.Lsearch:
    LOW_HALF(add) a0, a2, ra
#if BAREPROF_CORES > 1
    csrr    a4, mhartid             /* a task that moves on may count in this table still, by AMO */
    li      t0, BAREPROF_CORES
    bgeu    a4, t0, .Lleave
    lla     t0, bareprof_arcs_by_core + BAREPROF_ARCS_FIRST_SLOT
    li      t1, BAREPROF_ARCS_BYTES
    beqz    a4, 2f
1:  add     t0, t0, t1
    addi    a4, a4, -1
    bnez    a4, 1b
2:
#else
    lla     t0, bareprof_arcs + BAREPROF_ARCS_FIRST_SLOT
#endif
    lw      t1, BAREPROF_ARCS_MULTIPLIER - BAREPROF_ARCS_FIRST_SLOT(t0)
    hash_the_sum
    LOW_HALF(srli) a4, a3, BAREPROF_HOME_SHIFT
    probe   .Lnot_at_home
.Lfound:
    addi    a1, a1, BAREPROF_ARC_COUNT
.Lincrement:                        /* a1: the count */
#ifdef __riscv_atomic
    li      a4, 1
    amoadd.w a4, a4, (a1)
    LOW_HALF(addi) a4, a4, 1
#else
    csrrci  a5, mstatus, MSTATUS_MIE
    lw      a4, (a1)
    LOW_HALF(addi) a4, a4, 1
    sw      a4, (a1)
    andi    a5, a5, MSTATUS_MIE
    csrs    mstatus, a5
#endif
    beqz    a4, .Lcarry
    ret
.Lcarry:                            /* no other call wraps the same count before this is done */
    lhu     a4, BAREPROF_ARC_CARRY(a1)
    addi    a4, a4, 1
    sh      a4, BAREPROF_ARC_CARRY(a1)
.Lleave:
    ret

.Lnot_at_home:
    li      a4, BAREPROF_ARCS_OPEN - 0x100000000    /* as lw extends it */
    bne     t1, a4, .Lleave
    li      a5, BAREPROF_ARC_NO_NEXT
.Lnext:
    lhu     a4, BAREPROF_ARC_LINK(a1)
    bleu    a4, a5, .Lnot_in_table
    probe   .Lnext
    j       .Lfound

/* The sketch is empty while there is room, and afterwards rises above each arc that was refused. */
.Lnot_in_table:
    LOW_HALF(srli) a4, a3, BAREPROF_SKETCH_SHIFT
    slli    a4, a4, 2
    add     a4, t0, a4
    lw      a4, -BAREPROF_ARCS_FIRST_SLOT(a4)
    bgtu    a3, a4, .Lmake_room
    addi    a1, t0, BAREPROF_ARCS_LOST - BAREPROF_ARCS_FIRST_SLOT
    j       .Lincrement
.Lmake_room:
    addi    sp, sp, -16
    .cfi_def_cfa_offset 16
    STORE   ra, 8(sp)
    .cfi_offset ra, -8
    sw      a2, (sp)
    call    bareprof_arcs_make_room
    lw      a2, (sp)
    LOAD    ra, 8(sp)
    .cfi_restore ra
    addi    sp, sp, 16
    .cfi_def_cfa_offset 0
    j       .Lsearch
    .cfi_endproc
    .size _mcount, . - _mcount

#endif
