/* Cortex-M: the vector table, reset and faults, in instructions that every Cortex-M has. */
    .syntax unified
    .thumb
#include "startup/assembly.h"

#define FRAME_PC 24
#define FRAME_BYTES 32
#define SEMIHOSTING_BKPT 0xbeab

function Reset_Handler
    .cfi_undefined lr
    ldr r0, =board_stack_top        /* a debugger's `load` sets only the PC */
    mov sp, r0
    bl board_start
    .ltorg
end_function Reset_Handler

/* Takes faults, and interrupts that have no handler. It uses no stack until it has its own, and
 * reads only addresses that it has checked, since a second fault would lock the core up. */
function Default_Handler
    mov r1, lr
    mrs r2, msp                     /* r2: the exception frame */
    lsls r1, r1, #29
    bpl 1f
    mrs r2, psp
1:  movs r0, #0                     /* r0: the faulting PC, 0 if the frame was lost */
    ldr r1, =board_ram_start
    cmp r2, r1
    blo 2f
    ldr r1, =board_ram_end - FRAME_BYTES
    cmp r2, r1
    bhi 2f
    ldr r0, [r2, #FRAME_PC]

    /* With no debugger a semihosting call is a HardFault: skip it, and have it return -1. */
    mrs r1, ipsr
    cmp r1, #3
    bne 2f
    ldr r1, =bareprof_code_start
    cmp r0, r1
    blo 2f
    ldr r1, =bareprof_code_end
    cmp r0, r1
    bhs 2f
    ldrh r1, [r0]
    ldr r3, =SEMIHOSTING_BKPT
    cmp r1, r3
    bne 2f
    adds r0, #2
    str r0, [r2, #FRAME_PC]
    movs r0, #0
    mvns r0, r0
    str r0, [r2]
    bx lr

2:  cpsid i
    ldr r1, =board_fault_stack_top
    mov sp, r1
    .cfi_undefined lr
    mov r1, r2
    bl board_fault
    .ltorg
end_function Default_Handler

    .section .vectors, "a", %progbits
    .balign 4
    .global board_vectors, board_vectors_end
    .type board_vectors, %object
board_vectors:
    .word board_stack_top
    .word Reset_Handler
    handler NMI_Handler
    handler HardFault_Handler
    handler MemManage_Handler
    handler BusFault_Handler
    handler UsageFault_Handler
    handler SecureFault_Handler
    .word 0, 0, 0
    handler SVC_Handler
    handler DebugMon_Handler
    .word 0
    handler PendSV_Handler
    handler SysTick_Handler
#include "handlers.inc"
board_vectors_end:
    .size board_vectors, . - board_vectors
