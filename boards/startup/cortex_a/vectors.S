/* Cortex-A: reset, faults, and an interrupt dispatcher that nests by GIC priority. The program and
 * its handlers run in System mode, on one stack. */
    .syntax unified
    .arm
#undef __thumb__ /* this file is ARM code, whatever the rest is */
#include "startup/assembly.h"

#define MODE_IRQ 0x12
#define MODE_SYSTEM 0x1f
#define PSR_THUMB 0x20
#define GICC_IAR 0x0c
#define GICC_EOIR 0x10
#define SEMIHOSTING_SVC_ARM 0x123456
#define SEMIHOSTING_SVC_THUMB 0xab

    .section .vectors, "ax", %progbits
    .balign 32
    .type board_exception_vectors, %function
board_exception_vectors:
    b Reset_Handler
    b Undefined_Handler
    b SVC_Handler
    b PrefetchAbort_Handler
    b DataAbort_Handler
    b .
    b bareprof_irq_entry
    b FIQ_Handler
    .size board_exception_vectors, . - board_exception_vectors

function Reset_Handler
    .cfi_undefined lr
    mrc p15, 0, r0, c0, c0, 5       /* MPIDR: the other cores sleep */
    tst r0, #3
1:  wfine
    bne 1b
    cpsid if, #MODE_IRQ
    ldr sp, =board_irq_stack_top
    cps #MODE_SYSTEM
    ldr sp, =board_stack_top
    ldr r0, =board_exception_vectors
    mcr p15, 0, r0, c12, c0, 0      /* VBAR */
#ifdef __ARM_FP
    mov r0, #0xf << 20
    mcr p15, 0, r0, c1, c0, 2       /* CPACR: allow the FPU, */
    isb
    mov r0, #1 << 30
    vmsr fpexc, r0                  /* and turn it on */
#endif
    bl board_start
    .ltorg
end_function Reset_Handler

/* The runtime replaces this with an entry that serves its timer first. */
function bareprof_irq_entry, weak
    b IRQ_Handler
end_function bareprof_irq_entry

/* Where the runtime has this, handlers run through it. */
    .weak bareprof_run_handler

function IRQ_Handler, weak
    .cfi_undefined lr
    sub lr, lr, #4
    srsdb sp!, #MODE_SYSTEM
    cps #MODE_SYSTEM
    push {r0-r8, r12, lr}
    ldr r4, =BOARD_GIC_CPU
    ldr r5, [r4, #GICC_IAR]         /* r5: as read, to be written back */
    ubfx r0, r5, #0, #10
    ldr r1, =board_vectors
    cmp r0, #BOARD_INTERRUPTS
    bhs 1f                          /* spurious */
    ldr r1, [r1, r0, lsl #2]
    ldr r6, =bareprof_context
    ldr r7, [r6]                    /* r7: the context to go back to */
    add r0, r0, #1
    str r0, [r6]
    mov r8, sp                      /* r8: the stack, before it is aligned */
    bic sp, sp, #7
#ifdef __ARM_FP
    vmrs r0, fpscr
    push {r0, r1}
    vpush {d0-d7}
#ifdef __ARM_NEON
    vpush {d16-d31}
#endif
#endif
    mov r0, r1
    ldr r1, =bareprof_run_handler
    cmp r1, #0
    moveq r1, r0
    cpsie i
    blx r1
    cpsid i
#ifdef __ARM_FP
#ifdef __ARM_NEON
    vpop {d16-d31}
#endif
    vpop {d0-d7}
    ldr r0, [sp]
    vmsr fpscr, r0
#endif
    mov sp, r8
    str r7, [r6]
    dsb                             /* the device has dropped its line before the GIC looks again */
    str r5, [r4, #GICC_EOIR]
1:  pop {r0-r8, r12, lr}
    clrex
    rfeia sp!
    .ltorg
end_function IRQ_Handler

/* With no debugger a semihosting call arrives here, and returns -1. Any other SVC is a fault. */
function SVC_Handler, weak
    mrs r0, spsr
    tst r0, #PSR_THUMB
    ldrbne r0, [lr, #-2]
    movne r1, #SEMIHOSTING_SVC_THUMB
    ldreq r0, [lr, #-4]
    biceq r0, r0, #0xff000000
    ldreq r1, =SEMIHOSTING_SVC_ARM
    cmp r0, r1
    bne Undefined_Handler
    mvn r0, #0
    movs pc, lr
    .ltorg
end_function SVC_Handler

/* Each kind of fault leaves LR a different distance past the instruction. */
function Undefined_Handler, weak
    mrs r0, spsr
    tst r0, #PSR_THUMB
    subne r0, lr, #2
    subeq r0, lr, #4
    b board_fault_entry
end_function Undefined_Handler

function DataAbort_Handler, weak
    sub r0, lr, #8
    mrc p15, 0, r1, c6, c0, 0       /* DFAR */
    b board_abort_entry
end_function DataAbort_Handler

function Default_Handler
    sub r0, lr, #4
    b board_fault_entry
end_function Default_Handler

    .weak PrefetchAbort_Handler, FIQ_Handler
    .set PrefetchAbort_Handler, Default_Handler
    .set FIQ_Handler, Default_Handler

function board_fault_entry, local
    .cfi_undefined lr
    mvn r1, #0
board_abort_entry:
    cpsid if
    ldr sp, =board_fault_stack_top
    bl board_fault
    .ltorg
end_function board_fault_entry

/* For the runtime's entry. */
    .section .noinit.board_irq_stack, "aw", %nobits
    .balign 8
    .space 4096
board_irq_stack_top:

    .section .bss.bareprof_context, "aw", %nobits
    .balign 4
    .weak bareprof_context
bareprof_context:
    .space 4

    .section .rodata.board_vectors, "a", %progbits
    .balign 4
    .type board_vectors, %object
board_vectors:
#include "handlers.inc"
    .size board_vectors, . - board_vectors
