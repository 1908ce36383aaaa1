/* The bundled boards, from the same descriptions that the firmware build reads. */
#ifndef TRANSPORT_BOARD_H
#define TRANSPORT_BOARD_H

#include <stddef.h>

struct board {
    const char *name;
    const char *description;
    const char *qemu; /* the program */
    const char *machine;
    const char *const *arguments; /* more for QEMU, up to a NULL */
    unsigned icount_shift;        /* an instruction takes 2^shift ns */
    const char *openocd;          /* a script below bareprof's root, or "" */
};

extern const struct board boards[];
extern const size_t board_count;

/* NULL for an unknown name. */
const struct board *board_named(const char *name);

#endif
