    .text
    .global vectors
    .type vectors, %object
vectors:
    .word 0x20001000, start, 0, 0
    .size vectors, . - vectors
