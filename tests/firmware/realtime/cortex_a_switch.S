/* Cortex-A: vectors and switches. Threads and handlers run in System mode. */
#include "assembly.h"
    .syntax unified
    .arm

#define MODE_IRQ 0x12
#define MODE_SYSTEM 0x1f

    .section .vectors, "ax", %progbits
    .balign 32
    .type rt_vectors, %function
rt_vectors:
    b rt_entry
    .rept 5
    b fault_handler
    .endr
#ifdef BAREPROF_OFF
    b IRQ_Handler
#else
    b bareprof_irq_entry
#endif
    b fault_handler
end rt_vectors

function rt_entry
    cpsid if, #MODE_IRQ
    ldr sp, =irq_stack_top
    cps #MODE_SYSTEM
    ldr sp, =stack_top
    ldr r0, =rt_vectors
    mcr p15, 0, r0, c12, c0, 0      /* VBAR */
    bl rt_reset
    .ltorg
end rt_entry

function IRQ_Handler
    sub lr, lr, #4
    srsdb sp!, #MODE_SYSTEM
    cps #MODE_SYSTEM
    push {r0-r4, r12, lr}
    mov r4, sp                      /* r4: the stack, before it is aligned */
    bic sp, sp, #7
    bl port_dispatch
    mov sp, r4
    pop {r0-r4, r12, lr}
    rfeia sp!
end IRQ_Handler

function port_swap
    push {r4-r11, lr}
    str sp, [r0]
    mov sp, r1
    pop {r4-r11, pc}
end port_swap

function fault_handler
    sub r0, lr, #4
    cps #MODE_SYSTEM
    bl rt_fault
end fault_handler

function port_semihost
    svc 0x123456
    bx lr
end port_semihost

    .section .stacks, "aw", %nobits
    .balign 8
    .space 1024
irq_stack_top:
