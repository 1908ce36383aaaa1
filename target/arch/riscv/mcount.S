/* _mcount for RISC-V: the hit path of the table in arcs.h.
 *
 * It is an ordinary call, made after the prologue. GCC passes the function's return address in a0.
 * clang passes nothing, so there it is read from the frame, which needs -fno-omit-frame-pointer. */
#include "../../config.h"

#if defined(__riscv) && defined(BAREPROF_CALLS)

#include "registers.h"

#define SLOTS (bareprof_arcs + BAREPROF_ARC_SLOTS_OFFSET)
#define SLOTS_END (SLOTS + 16 * BAREPROF_ARC_SLOTS)
#define CALLER 4
#define COUNT 8

    .cfi_sections .debug_frame
    .section .text._mcount, "ax", %progbits
    .p2align 2
    .global _mcount
    .type _mcount, %function
_mcount:
    .cfi_startproc

/* a0: the sum, a1: the caller, a2: the slot */
#ifdef __clang__
    lw      a1, -WORD(s0)
#else
    LOW_HALF(addi) a1, a0, 0
#endif
    LOW_HALF(add) a0, a1, ra
#ifdef __riscv_mul
    lla     a2, SLOTS
    lw      a3, -4(a2)
    LOW_HALF(mul) a3, a3, a0
    LOW_HALF(srli) a3, a3, BAREPROF_ARC_HASH_SHIFT
    slli    a3, a3, 4
    add     a2, a2, a3
.Lprobe:
    lw      a3, (a2)
    bne     a3, a0, .Lother
    lw      a4, CALLER(a2)
    bne     a4, a1, .Lother
#ifdef __riscv_atomic
    addi    a2, a2, COUNT
    li      a4, 1
.Lcarry:
    amoadd.w a3, a4, (a2)
    LOW_HALF(addi) a3, a3, 1
    beqz    a3, .Lwrapped
    ret
.Lwrapped:
    addi    a2, a2, 4
    j       .Lcarry
#else
    csrrci  a4, mstatus, MSTATUS_MIE
    andi    a4, a4, MSTATUS_MIE
    lw      a3, COUNT(a2)
    LOW_HALF(addi) a3, a3, 1
    beqz    a3, .Lwrap
    sw      a3, COUNT(a2)
    csrs    mstatus, a4
    ret
.Lwrap:
    csrs    mstatus, a4
    j       .Lmiss
#endif
.Lother:
    beqz    a3, .Lmiss
    addi    a2, a2, 16
    lla     a3, SLOTS_END
    bne     a2, a3, .Lprobe
#endif
.Lmiss:
    tail    bareprof_arcs_miss
    .cfi_endproc
    .size _mcount, . - _mcount

#endif
