/* Facts about the standard streams. */
#ifndef OS_TERMINAL_H
#define OS_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

struct terminal {
    bool interactive; /* a terminal that takes escape codes */
    bool colour;      /* and NO_COLOR is not set */
    unsigned columns; /* 80 by 24 where unknown */
    unsigned rows;
};

struct terminal terminal_describe(FILE *stream);

/* Turns off the translation of line ends, on systems that have it. */
void terminal_set_binary(FILE *stream);

#endif
