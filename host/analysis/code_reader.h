/* An image's instructions, decoded on demand for code_roles and code_callers. */
#ifndef ANALYSIS_CODE_READER_H
#define ANALYSIS_CODE_READER_H

#include "image/instruction.h"

struct code_reader {
    const struct image *image;
    const struct image_function *functions;
    size_t function_count;
    bool exact_arcs; /* other profilers round return addresses down */
    uint8_t *traits; /* for each function, what has been found out so far */

    uint32_t current; /* the function that these two describe */
    struct instructions instructions;
    VECTOR(uint8_t) roles;

    struct instructions scratch;
    struct index_map tail_callers; /* by the function called and the one that was reached */
};

void code_reader_open(struct code_reader *reader, const struct image *image);
void code_reader_close(struct code_reader *reader);

/* What has been found out about a function. */
enum code_trait {
    TRAIT_SLEEP_KNOWN = 1,
    TRAIT_ONLY_SLEEPS = 2,
    TRAIT_PROLOGUE_KNOWN = 4,
    TRAIT_CLOBBERS_LINK = 8,
    TRAIT_RETURN_KNOWN = 16,
    TRAIT_HANDLER = 32,
};

/* The flags of the function that an instruction calls or jumps to; 0 for other instructions. */
uint32_t code_target_flags(const struct code_reader *reader, const struct instruction *instruction);

#endif
