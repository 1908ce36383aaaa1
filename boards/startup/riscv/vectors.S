/* RISC-V in machine mode: reset, faults, and a dispatcher under which the timer may interrupt any
 * other handler. */
#include "startup/assembly.h"
#include "arch/riscv/registers.h"

#define MIE_TIMER 0x80
#define CAUSE_BREAKPOINT 3
#define SEMIHOSTING_MARK_LOW 0x5013 /* the halves of `srai x0, x0, 7`, which follows the ebreak */
#define SEMIHOSTING_MARK_HIGH 0x4070

#define FRAME_BYTES (20 * WORD)
#define FRAME_MEPC (16 * WORD)
#define FRAME_MSTATUS (17 * WORD)
#define FRAME_MASKED (18 * WORD)
#define FRAME_CONTEXT (19 * WORD)

    .section .vectors, "ax", %progbits
    .option push
    .option norvc
    .option norelax
    .type board_reset_entry, %function
board_reset_entry:
    tail Reset_Handler
    .size board_reset_entry, . - board_reset_entry
    .org 256
    .type board_trap_vectors, %function
board_trap_vectors:
    j Exception_Handler
    .rept 6
    j board_dispatch
    .endr
    j bareprof_timer_handler
    .rept BOARD_INTERRUPTS - 8
    j board_dispatch
    .endr
    .size board_trap_vectors, . - board_trap_vectors
    .option pop

function Reset_Handler
    .cfi_undefined ra
    csrr t0, mhartid                /* the other harts sleep */
    beqz t0, 2f
1:  wfi
    j 1b
2:  la sp, board_stack_top
    la t0, board_trap_vectors + 1   /* bit 0: one entry an interrupt */
    csrw mtvec, t0
    call board_start
end_function Reset_Handler

/* The runtime replaces this. */
function bareprof_timer_handler, weak
    j board_dispatch
end_function bareprof_timer_handler

function board_dispatch, local
    .cfi_undefined ra
    addi sp, sp, -FRAME_BYTES
    scratch_registers STORE
    csrr t0, mepc
    STORE t0, FRAME_MEPC(sp)
    csrr t0, mstatus
    STORE t0, FRAME_MSTATUS(sp)
    csrr a0, mcause
    andi a0, a0, 0x3f               /* a0: the interrupt's number */
    li t0, 1
    sll t0, t0, a0
    ori t0, t0, ~MIE_TIMER
    csrrc t1, mie, t0
    and t0, t0, t1
    STORE t0, FRAME_MASKED(sp)
    la t0, bareprof_context
    lw t1, (t0)
    sw t1, FRAME_CONTEXT(sp)
    addi t1, a0, 1
    sw t1, (t0)
    la t0, board_vectors
    slli a0, a0, WORD_SHIFT
    add t0, t0, a0
    LOAD a0, (t0)
    LOAD t1, board_handler_wrapper
    bnez t1, 1f
    mv t1, a0
1:  csrsi mstatus, MSTATUS_MIE
    jalr t1
    csrci mstatus, MSTATUS_MIE
    lw t1, FRAME_CONTEXT(sp)
    sw t1, bareprof_context, t0
    LOAD t0, FRAME_MASKED(sp)
    csrs mie, t0
    LOAD t0, FRAME_MSTATUS(sp)
    csrw mstatus, t0
    LOAD t0, FRAME_MEPC(sp)
    csrw mepc, t0
    scratch_registers LOAD
    addi sp, sp, FRAME_BYTES
    mret
end_function board_dispatch

/* Takes faults. With no debugger a semihosting call is one too: skip it, and have it return -1.
 * Only a0 and a1 are used, which that call may change. */
function Exception_Handler, weak
    .cfi_undefined ra
    csrr a0, mcause
    addi a0, a0, -CAUSE_BREAKPOINT
    bnez a0, 1f
    csrr a0, mepc
    lhu a1, 4(a0)
    li a0, SEMIHOSTING_MARK_LOW
    bne a0, a1, 1f
    csrr a0, mepc
    lhu a1, 6(a0)
    li a0, SEMIHOSTING_MARK_HIGH
    bne a0, a1, 1f
    csrr a0, mepc
    addi a0, a0, 4
    csrw mepc, a0
    li a0, -1
    mret
1:  csrr a0, mepc
    mv a1, sp
    la sp, board_fault_stack_top
    call board_fault
end_function Exception_Handler

function Default_Handler
    unimp
end_function Default_Handler

    .section .bss.bareprof_context, "aw", %nobits
    .balign 4
    .weak bareprof_context
bareprof_context:
    .space 4

/* Where the runtime has this, handlers run through it. */
    .section .rodata.board_handler_wrapper, "a", %progbits
    .balign WORD
    .weak bareprof_run_handler
board_handler_wrapper:
    .dc.a bareprof_run_handler

    .section .rodata.board_vectors, "a", %progbits
    .balign WORD
    .type board_vectors, %object
board_vectors:
#include "handlers.inc"
    .size board_vectors, . - board_vectors
