/* Frames that compilers seldom make. Each function calls `spin`, and is called from helpers.c. */
    .cfi_sections .debug_frame
    .macro function name
    .text
    .global \name
    .type \name, %function
    .balign 4
\name:
    .endm
    .macro end name
    .size \name, . - \name
    .endm

#ifdef __riscv

/* As clang's outliner leaves it at -Oz. */
function with_helpers
    jal t0, build_frame
    li a0, 3
    call spin
    jal t0, pop_frame
    ret
end with_helpers

function build_frame
    addi sp, sp, -32
    sw ra, 28(sp)
    sw s0, 24(sp)
    li s0, 1
    jr t0
end build_frame

function pop_frame
    lw ra, 28(sp)
    lw s0, 24(sp)
    addi sp, sp, 32
    addi a1, a1, 1
    addi a1, a1, 1
    jr t0
end pop_frame

/* As -fstack-clash-protection does for a large frame. */
function with_probes
    .cfi_startproc
    addi sp, sp, -16
    .cfi_def_cfa_offset 16
    sw ra, 12(sp)
    .cfi_offset ra, -4
    li a1, 2
1:  addi sp, sp, -256
    addi a1, a1, -1
    bnez a1, 1b
    .cfi_def_cfa_offset 528
    li a0, 20
    call spin
    addi sp, sp, 512
    lw ra, 12(sp)
    addi sp, sp, 16
    ret
    .cfi_endproc
end with_probes

#else
    .syntax unified
    .thumb

/* These are called as any function is. */
function with_helpers
    mov r12, lr
    bl build_frame
    movs r0, #3
    bl spin
    bl pop_frame
    bx r12
end with_helpers

function build_frame
    push {r4, r12}
    sub sp, #16
    movs r4, #1
    bx lr
end build_frame

function pop_frame
    add sp, #16
    pop {r4, r12}
    adds r1, #1
    adds r1, #1
    bx lr
end pop_frame

function with_probes
    .cfi_startproc
    push {r4, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset lr, -4
    movs r1, #2
1:  sub sp, #256
    subs r1, #1
    bne 1b
    .cfi_def_cfa_offset 520
    movs r0, #20
    bl spin
    add sp, #512
    pop {r4, pc}
    .cfi_endproc
end with_probes

#endif
