/* Assembler macros that give a function its symbol and its size. */
/* clang-format off */
.macro function name, binding=global
    .\binding \name
    .type \name, %function
\name:
.endm

.macro end name
    .size \name, . - \name
.endm
