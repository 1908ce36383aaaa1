/* Cortex-M code with the shapes that the analysis must recognise. Each label names a place that a
 * test samples or calls from; those that start with "after" are return addresses. */
#include "macros.h"

    .syntax unified
    .thumb
    .text

    .macro hooked name
    function \name
    push {r4, lr}
\name\()_push:
    push {lr}
\name\()_bl:
    bl __gnu_mcount_nc
\name\()_body:
    adds r0, #1
    .endm

    .type vectors, %object
vectors:
    .word 0x20001000, start
    .rept 13
    .word Default_Handler
    .endr
    .word SysTick_Handler, Default_Handler, uart_interrupt
    end vectors

    function start
    bl main
after_main:
    adds r0, #1
    bl stop
    end start

/* It follows a call that never returns, and a kernel plants it as the return address of tasks. */
    function task_exit
    b task_exit
    end task_exit

    hooked main
    bl left
after_left:
    bl right
after_right:
    blx r3
after_pointer:
    bl forwarder
after_forwarder:
    bl in_ram
after_veneer:
    bl borrows_lr
after_borrows_lr:
    movs r0, #0
after_no_call:
    pop {r4, pc}
    end main

    hooked left
    bl leaf
after_leaf_in_left:
    bl right
after_right_in_left:
    pop {r4, pc}
    end left

    hooked right
    bl leaf
after_leaf_in_right:
    bl left
after_left_in_right:
    bl right
after_right_in_right:
    pop {r4, pc}
    end right

    hooked leaf
    pop {r4, pc}
    end leaf

    hooked stop
    b .
    end stop

    function forwarder
    b.w leaf
    end forwarder

    function borrows_lr
    push {r4, lr}
    mov lr, r8
    push {lr}
    push {lr}
    bl __gnu_mcount_nc
borrows_lr_body:
    pop {r4}
    pop {r4, pc}
    end borrows_lr

    function restores_lr
    push {r4, lr}
    mov r4, lr
    mov lr, r8
    mov lr, r4
    push {lr}
    bl __gnu_mcount_nc
restores_lr_body:
    pop {r4, pc}
    end restores_lr

    function timed
    push {r4, lr}
timed_call:
    mov r1, lr
    ldr r0, =timed
    bl __cyg_profile_func_enter
timed_body:
    pop {r4, pc}
    .ltorg
    end timed

    function sleeps
sleeps_awake:
    dsb
    wfi
after_wfi:
    adds r0, #1
after_waking:
    cpsid i
    wfi
    movs r0, #0
    isb
    cpsie i
    isb
after_masked_wfi:
    cpsid i
    bl nap
    cpsie i
after_masked_nap:
    adds r0, #1
    cpsid i
    cbz r0, 2f
1:  cpsie i
after_wfi_aside:
    bx lr
2:  wfi
    b 1b
    cpsid i
    adds r0, #1
    msr primask, r1
after_unmask:
    .rept 4
    adds r0, #1
    .endr
    .inst.w 0xf7ffbf30 /* a branch whose second half reads as WFI */
after_false_wfi:
    bx lr
    end sleeps

    function nap
    wfe
    bx lr
    end nap

    hooked SysTick_Handler
    bl leaf
after_leaf_in_handler:
    pop {r4, pc}
    end SysTick_Handler

    hooked uart_interrupt
    pop {r4, pc}
    end uart_interrupt

    function Default_Handler
    .weak NMI_Handler
    .thumb_set NMI_Handler, Default_Handler
    b .
    end Default_Handler

/* Its own name is a plain label, and it has no size. */
    .global bare_routine
bare_routine:
    movs r0, #0
bare_loop:
    b bare_loop

    function outer_routine
    adds r0, #1
    function inner_routine
    adds r0, #2
    end inner_routine
outer_tail:
    bx lr
    end outer_routine

    function __gnu_mcount_nc
    pop {pc}
    end __gnu_mcount_nc

    function __cyg_profile_func_enter
    bx lr
    end __cyg_profile_func_enter

    function bareprof_start
    bx lr
    end bareprof_start

    .section .ramfunc, "ax", %progbits
    hooked in_ram
    pop {r4, pc}
    end in_ram

    .bss
    .global bareprof_control
bareprof_control:
    .space 4
    .type worker_block, %object
worker_block:
    .space 64
    end worker_block
