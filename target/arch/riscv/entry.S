/* The timer's trap entry on RISC-V, in machine mode. Jump here with every register as interrupted:
 * from the timer's slot of a vectored mtvec, or from the top of a trap handler. */
#include "../../config.h"

#if defined(__riscv) && !defined(BAREPROF_OFF)

#include "registers.h"

#define FRAME_BYTES (20 * WORD)
#define SCRATCH (4 * WORD)          /* below it is a struct bareprof_registers */

#ifndef BAREPROF_ENTRY_SECTION
#define BAREPROF_ENTRY_SECTION .text.bareprof_timer_handler
#endif

    .section BAREPROF_ENTRY_SECTION, "ax", %progbits
    .p2align 2
    .global bareprof_timer_handler
    .type bareprof_timer_handler, %function
bareprof_timer_handler:
    addi    sp, sp, -FRAME_BYTES
    scratch_registers STORE, SCRATCH
#ifdef BAREPROF_STACKS
    STORE   ra, 0 * WORD(sp)
    STORE   t0, 1 * WORD(sp)
    STORE   s0, 2 * WORD(sp)
    addi    a2, sp, FRAME_BYTES
    STORE   a2, 3 * WORD(sp)
#endif
    mv      a2, sp
    csrr    a0, mepc
#if __riscv_xlen == 64
    sext.w  a0, a0
#endif
#if BAREPROF_CORES > 1
    csrr    a3, mhartid
    slli    a3, a3, 2
    lla     a1, bareprof_context
    add     a1, a1, a3
    lw      a1, (a1)
#else
    lw      a1, bareprof_context
#endif
    call    bareprof_sample
    scratch_registers LOAD, SCRATCH
    addi    sp, sp, FRAME_BYTES
    mret
    .size bareprof_timer_handler, . - bareprof_timer_handler

#ifdef BAREPROF_TIMER_HANDLER
    .global BAREPROF_TIMER_HANDLER
    .set BAREPROF_TIMER_HANDLER, bareprof_timer_handler
#endif

    .section .bss.bareprof_context, "aw", %nobits
    .p2align 2
    .global bareprof_context
bareprof_context:
    .space 4 * BAREPROF_CORES

#endif
