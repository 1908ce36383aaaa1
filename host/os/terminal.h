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

/* From now on the standard streams pass bytes as they are, and a console shows them as UTF-8.
 * Both may be buffered, so flush what must be seen at once. */
void terminal_prepare(void);

/* Whether the write that has just failed was to a pipe that nothing reads any more. */
bool terminal_reader_left(void);

#endif
