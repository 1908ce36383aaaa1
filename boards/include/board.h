/* What a bundled board offers an application, beyond the C library. */
#ifndef BOARD_H
#define BOARD_H

/* Runs a function from RAM. */
#define BOARD_RAMFUNC __attribute__((section(".ramfunc"), noinline))

#endif
