#include "block.h"

#include <inttypes.h>

#include "base/memory.h"

static VECTOR(struct block *) blocks;

struct block *block_create(size_t length)
{
    struct block *block = memory_allocate(1, sizeof *block + length * sizeof(struct instruction));
    block->length = length;
    VECTOR_PUSH(blocks, block);
    return block;
}

void block_count_arc(struct block *block, uint64_t callee)
{
    VECTOR_FOR_EACH (struct arc, arc, block->arcs) {
        if (arc->callee == callee) {
            arc->calls++;
            return;
        }
    }
    VECTOR_PUSH(block->arcs, (struct arc){callee, 1});
}

void blocks_forget_counts(void)
{
    for (size_t i = 0; i < blocks.count; i++) {
        struct block *block = blocks.items[i];
        block->arcs.count = 0;
        for (size_t j = 0; j < block->length; j++) {
            block->instructions[j].runs_ended = 0;
        }
    }
}

struct tally {
    uint64_t address;
    uint64_t executions;
};

static int compare_tallies(const void *a, const void *b)
{
    return COMPARE(((const struct tally *)a)->address, ((const struct tally *)b)->address);
}

static void write_executions(FILE *out)
{
    VECTOR(struct tally) tallies = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        const struct block *block = blocks.items[i];
        uint64_t executions = 0;
        for (size_t j = block->length; j-- > 0;) {
            executions += block->instructions[j].runs_ended;
            VECTOR_PUSH(tallies, (struct tally){block->instructions[j].address, executions});
        }
    }
    VECTOR_SORT(tallies, compare_tallies);

    for (size_t i = 0; i < tallies.count;) {
        struct tally sum = {tallies.items[i].address, 0};
        for (; i < tallies.count && tallies.items[i].address == sum.address; i++) {
            sum.executions += tallies.items[i].executions;
        }
        if (sum.executions > 0) {
            fprintf(out, "executed %" PRIu64 " %" PRIu64 "\n", sum.address, sum.executions);
        }
    }
    VECTOR_FREE(tallies);
}

void blocks_write_counts(FILE *out)
{
    write_executions(out);
    for (size_t i = 0; i < blocks.count; i++) {
        const struct block *block = blocks.items[i];
        enum transfer_kind kind = block->transfer.kind;
        bool links = kind == TRANSFER_CALL || kind == TRANSFER_INDIRECT_CALL;
        VECTOR_FOR_EACH (const struct arc, arc, block->arcs) {
            fprintf(out, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", links ? "call" : "tail_call",
                    block->end, arc->callee, arc->calls);
        }
    }
}
