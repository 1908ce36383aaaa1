/* The memory in which a walk up a stack cannot fault. */
#ifndef IMAGE_UNWIND_RAM_H
#define IMAGE_UNWIND_RAM_H

#include "image/unwind/code.h"

struct ram_ranges {
    VECTOR(struct bareprof_unwind_ram) ranges; /* sorted and disjoint */
};

void ram_find(struct ram_ranges *ram, const struct code *code);

#endif
