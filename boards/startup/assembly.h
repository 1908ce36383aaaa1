/* Assembler macros for the start-up code of every family. */
/* clang-format off */
    .cfi_sections .debug_frame

.macro function name, binding=global
    .section .text.\name, "ax", %progbits
    .balign 4
    .\binding \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

/* One entry of board_vectors, which the application overrides by defining `name`. */
.macro handler name
    .weak \name
#ifdef __thumb__
    .thumb_set \name, Default_Handler
#else
    .set \name, Default_Handler
#endif
    .dc.a \name
.endm

/* A fault may come from the stack itself, so its handler has another. */
    .section .noinit.board_fault_stack, "aw", %nobits
    .balign 16
    .space 192 * __SIZEOF_POINTER__
board_fault_stack_top:
