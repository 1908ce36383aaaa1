/* An image's instructions, decoded on demand for the steps that read code. */
#ifndef ANALYSIS_CODE_READER_H
#define ANALYSIS_CODE_READER_H

#include "analysis/call_index.h"

struct code_reader {
    const struct image *image;
    const struct image_function *functions;
    size_t function_count;
    bool exact_arcs; /* other profilers round return addresses down */
    uint8_t *traits; /* for each function, what has been found out so far */

    uint32_t current; /* the function whose `instructions` these are */
    struct instructions instructions;

    struct instructions *decoded; /* by function, for code_instruction_at */
    struct call_index index;      /* for code_index */
    struct instructions scratch;
    struct index_map tail_callers; /* by the function called and the one that was reached */
};

void code_reader_open(struct code_reader *reader, const struct image *image);
void code_reader_close(struct code_reader *reader);

/* What has been found out about a function. */
enum code_trait {
    TRAIT_PROLOGUE_KNOWN = 1,
    TRAIT_CLOBBERS_LINK = 2,
    TRAIT_RETURN_KNOWN = 4,
    TRAIT_HANDLER = 8,
};

/* The instruction that starts at the address, or NULL. It lives as long as the reader. */
const struct instruction *code_instruction_at(struct code_reader *reader, uint64_t address);

const struct call_index *code_index(struct code_reader *reader);

/* Whether the next instruction of the same function can follow this one. */
bool code_runs_on(const struct code_reader *reader, const struct instruction *instruction);

/* Whether it is a jump into another source function: a tail call. */
bool code_leaves_function(const struct code_reader *reader, const struct instruction *instruction);

typedef VECTOR(uint64_t) address_list;

/* Where a function returns to: after its direct calls, and after those of what jumps to it. */
address_list code_returns_of(struct code_reader *reader, uint32_t function);

/* The flags of the function that an instruction calls or jumps to; 0 for other instructions. */
uint32_t code_target_flags(const struct code_reader *reader, const struct instruction *instruction);

#endif
