/* Straight-line code, as QEMU translated it. Blocks overlap, and live until QEMU exits. */
#ifndef PLUGIN_BLOCK_H
#define PLUGIN_BLOCK_H

#include "decode.h"

#define BLOCK_MOST_INSTRUCTIONS 512 /* QEMU's own limit */

struct block_instruction {
    uint32_t bits;
    uint16_t offset; /* from the block's start */
    uint16_t cycles;
};

struct block {
    uint64_t start;
    uint64_t end;
    struct decoded last;
    struct function *function; /* of the first instruction */
    struct function *ends_in;
    uint32_t length;
    uint32_t cycles;
    uint32_t frame_bytes; /* the most that its function has on the stack, */
    uint16_t deepest;     /* and the offset at which it has */
    uint8_t refill;       /* more cycles, if the last instruction branches */
    bool sleeps;          /* these two of the last instruction */
    bool masks;
    bool harmless; /* every instruction is */
    bool cut;      /* it is the start of a longer block, whose last instruction may run again */
    struct block_instruction instructions[];
};

/* The same code gives the same block, however often QEMU translates it. */
const struct block *block_of(uint64_t start, const uint32_t *bits, size_t length);

/* What ran of a block that a fault or an access to a device ended early. */
const struct block *block_cut(const struct block *whole, size_t length);

static inline uint64_t block_last_address(const struct block *block)
{
    return block->start + block->instructions[block->length - 1].offset;
}

static inline bool block_starts_function(const struct block *block)
{
    return block->start == block->function->address;
}

static inline bool block_is_indirect(const struct block *block)
{
    return block->last.branch >= BRANCH_TABLE;
}

#endif
