/* For RISC-V assembly that serves both widths. */
#ifndef BAREPROF_ARCH_RISCV_REGISTERS_H
#define BAREPROF_ARCH_RISCV_REGISTERS_H

/* clang-format off */
#if __riscv_xlen == 64
#define LOAD ld
#define STORE sd
#define WORD_SHIFT 3
#define LOW_HALF(operation) operation##w
#else
#define LOAD lw
#define STORE sw
#define WORD_SHIFT 2
#define LOW_HALF(operation) operation
#endif
#define WORD (1 << WORD_SHIFT)

#define MSTATUS_MIE 8

/* Loads or stores all that a C function may change, in the 16 words from `start` above sp. */
.macro scratch_registers operation, start=0
    .set .Loffset, \start
#ifdef __riscv_32e
    .irp register, ra, t0, t1, t2, a0, a1, a2, a3, a4, a5
#else
    .irp register, ra, t0, t1, t2, a0, a1, a2, a3, a4, a5, a6, a7, t3, t4, t5, t6
#endif
    \operation \register, .Loffset(sp)
    .set .Loffset, .Loffset + WORD
    .endr
.endm

#endif
