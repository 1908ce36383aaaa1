/* Writes the unwind table into the room that an ELF file has for it. */
#ifndef CLI_GMONSTACKS_FILL_H
#define CLI_GMONSTACKS_FILL_H

#include <stddef.h>

#include "base/error.h"

struct table_sizes {
    size_t needed;
    size_t room;
};

/* Too little room is no error: the file is left as it was, and `sizes` tell. */
bool fill_table(const char *path, struct table_sizes *sizes, struct error *error);

#endif
