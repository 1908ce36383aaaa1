/* A block of straight-line code as QEMU translated it, and what it has done. Blocks overlap. */
#ifndef PLUGIN_BLOCK_H
#define PLUGIN_BLOCK_H

#include <stdint.h>
#include <stdio.h>

#include "base/vector.h"
#include "decode.h"
#include "functions.h"

struct instruction {
    uint64_t address;
    uint64_t runs_ended; /* runs of the block in which this was the last to execute */
};

struct arc {
    uint64_t callee;
    uint64_t calls;
};

struct block {
    uint64_t start;
    uint64_t end;
    struct transfer transfer;  /* of the last instruction */
    struct function *function; /* of the first */
    struct function *ends_in;
    size_t length;
    VECTOR(struct arc) arcs; /* from the last instruction */
    struct instruction instructions[];
};

/* Lives until QEMU exits. */
struct block *block_create(size_t length);

void block_count_arc(struct block *block, uint64_t callee);

void blocks_forget_counts(void);
void blocks_write_counts(FILE *out);

#endif
