/* RISC-V code with the shapes that the analysis must recognise. */
#include "macros.h"

    .option norelax
    .text

    .macro hooked name
    function \name
    addi sp, sp, -16
\name\()_move:
    mv a0, ra
    call _mcount
\name\()_body:
    .endm

    hooked start
    call leaf
after_far_call:
    jal leaf
after_near_call:
    jalr a5
after_pointer:
    csrci mstatus, 8
    wfi
after_wfi:
    csrsi mstatus, 8
after_masked_wfi:
    ret
    end start

    hooked leaf
    ret
    end leaf

    hooked on_trap
    mret
    end on_trap

    function _mcount
    ret
    end _mcount

    .section .rodata
    .balign 8
    .type board_vectors, %object
board_vectors:
    .dc.a 0, 0, 0, on_trap
    end board_vectors

    .bss
    .global bareprof_control
bareprof_control:
    .space 4
