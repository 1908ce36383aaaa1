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

/* From now on the standard streams pass bytes as they are, and a console shows them as UTF-8. */
void terminal_prepare(void);

#endif
