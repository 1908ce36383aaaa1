/* RV32: vectors and switches. */
#include "assembly.h"

.macro each operation, registers:vararg
    .set .Loffset, 0
    .irp register, \registers
    \operation \register, .Loffset(sp)
    .set .Loffset, .Loffset + 4
    .endr
.endm

#define SCRATCH ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
#define KEPT ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11

    .section .vectors, "ax", %progbits
    .option push
    .option norvc
    .option norelax
    .global rt_entry
    .type rt_entry, %function
rt_entry:
    la sp, stack_top
    la t0, rt_vectors + 1
    csrw mtvec, t0
    call rt_reset
end rt_entry

    .org 256
    .type rt_vectors, %function
rt_vectors:
    j fault_handler
    .rept 6
    j trap_entry
    .endr
#ifdef BAREPROF_OFF
    j fault_handler
#else
    j bareprof_timer_handler
#endif
    .rept 4
    j trap_entry
    .endr
end rt_vectors
    .option pop

function trap_entry
    addi sp, sp, -80
    each sw, SCRATCH
    csrr t0, mepc
    sw t0, 64(sp)
    csrr t0, mstatus
    sw t0, 68(sp)
    call port_dispatch
    lw t0, 68(sp)
    csrw mstatus, t0
    lw t0, 64(sp)
    csrw mepc, t0
    each lw, SCRATCH
    addi sp, sp, 80
    mret
end trap_entry

function port_swap
    addi sp, sp, -64
    each sw, KEPT
    sw sp, (a0)
    mv sp, a1
    each lw, KEPT
    addi sp, sp, 64
    ret
end port_swap

function fault_handler
    csrr a0, mepc
    call rt_fault
end fault_handler

    .section .text.port_semihost, "ax", %progbits
    .option norvc
    .balign 16
function port_semihost
    slli zero, zero, 0x1f
    ebreak
    srai zero, zero, 7
    ret
end port_semihost
