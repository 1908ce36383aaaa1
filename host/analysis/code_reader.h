/* What the instructions say about a sample or a call. */
#ifndef ANALYSIS_CODE_READER_H
#define ANALYSIS_CODE_READER_H

#include "image/instruction.h"

#define FIRST_EXC_RETURN 0xffffff00U /* on Cortex-M, what a handler has for a return address */

enum code_role {
    CODE_ORDINARY,
    CODE_OVERHEAD,     /* the profiler, or the sequence that calls one of its hooks */
    CODE_IDLE,         /* where an interrupt finds a core that was asleep */
    CODE_AFTER_UNMASK, /* where one finds a core that had held it off */
};

enum caller_verdict {
    CALLER_FOUND,
    CALLER_INTERRUPT,
    CALLER_TASK,
    CALLER_UNKNOWN,
    CALLER_CLOBBERED, /* unknown, because the callee overwrote its return address before the hook */
};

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

/* Ask in order of address, so that each function is decoded once. */
enum code_role code_role_at(struct code_reader *reader, uint32_t function, uint64_t pc);

/* Who called `callee` (which may be NO_INDEX). When found, `site` is inside the instruction. */
enum caller_verdict code_find_caller(struct code_reader *reader, uint64_t return_address,
                                     uint32_t callee, uint64_t *site);

/* For the two files that make up the reader. */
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
