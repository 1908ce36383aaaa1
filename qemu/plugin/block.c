#include "block.h"

#include "base/index_map.h"
#include "base/memory.h"
#include "base/vector.h"
#include "cycles.h"
#include "masks.h"
#include "sleep.h"

static VECTOR(struct block *) blocks;
static struct index_map by_code;
static struct index_map by_whole;

static struct block *create(uint64_t start, const uint32_t *bits, size_t length)
{
    struct block *block = memory_allocate(1, sizeof *block + length * sizeof *block->instructions);
    VECTOR_PUSH(blocks, block);
    block->start = block->end = start;
    block->function = program_function_at(start);
    block->length = (uint32_t)length;
    block->harmless = true;
    for (size_t i = 0; i < length; i++) {
        uint64_t address = block->end;
        block->ends_in = program_function_at(address);
        block->last = decode(block->ends_in, address, bits[i]);
        block->instructions[i] =
            (struct block_instruction){bits[i], (uint16_t)(address - start),
                                       (uint16_t)cycles_of(block->ends_in, address, bits[i])};
        block->cycles += block->instructions[i].cycles;
        block->harmless &= block->last.harmless;
        uint32_t frame_bytes = program_frame_bytes(address);
        if (frame_bytes > block->frame_bytes) {
            block->frame_bytes = frame_bytes;
            block->deepest = block->instructions[i].offset;
        }
        block->end += block->last.size;
    }
    block->refill = (uint8_t)cycles_to_refill(&block->last, bits[length - 1]);
    block->masks = masks_can_change(block_last_address(block), bits[length - 1]);
    block->sleeps = sleep_is_instruction(bits[length - 1]);

    /* lld's Thumb-1 veneers jump by a pop. */
    if (block->last.branch == BRANCH_RETURN && (block->ends_in->roles & PLAN_VENEER)) {
        block->last.branch = BRANCH_INDIRECT_JUMP;
    }
    return block;
}

const struct block *block_of(uint64_t start, const uint32_t *bits, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ hash >> 29 ^ bits[i]) * 0x9e3779b97f4a7c15U;
    }
    uint32_t index = index_map_intern(&by_code, start, hash, (uint32_t)blocks.count);
    return index < blocks.count ? blocks.items[index] : create(start, bits, length);
}

const struct block *block_cut(const struct block *whole, size_t length)
{
    uint32_t index = index_map_intern(&by_whole, (uintptr_t)whole, length, (uint32_t)blocks.count);
    if (index < blocks.count) {
        return blocks.items[index];
    }
    uint32_t bits[BLOCK_MOST_INSTRUCTIONS] = {0};
    for (size_t i = 0; i < length; i++) {
        bits[i] = whole->instructions[i].bits;
    }
    struct block *block = create(whole->start, bits, length);
    block->last.branch = BRANCH_NONE;
    block->cut = true;
    return block;
}
