/* The part of a profile that only this folder reads: the samples and stacks behind its rows. */
#ifndef ANALYSIS_STORE_H
#define ANALYSIS_STORE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

/* Code that belongs to one row and one of the image's functions. */
struct unit {
    uint64_t start;
    uint64_t end;
    uint32_t row;
    uint32_t function;
};

/* A frame of the capture. A handler's stack starts at <interrupt>: what it broke into did not call
 * it, and is not charged for it. */
struct stack_frame {
    uint64_t address; /* inside the call */
    uint32_t parent;
    uint32_t row; /* NO_INDEX for a frame of the runtime, which is left out */
};

/* A sample that passed the filter, and is not overhead. */
struct kept_sample {
    uint64_t pc;
    double seconds;
    double events;
    uint32_t context; /* in the capture */
    uint32_t caller;
    uint32_t code_row;     /* where the PC is */
    uint32_t row;          /* the same, or <idle> or <masked> */
    uint64_t instructions; /* these two in an exact profile */
    uint64_t cycles;
};

struct profile_store {
    VECTOR(struct unit) units; /* by address */
    VECTOR(struct stack_frame) frames;
    VECTOR(struct kept_sample) samples;
    VECTOR(const char *) context_names; /* as the capture numbers them */
    VECTOR(char *) strings;
    uint32_t first_pseudo_row;
    bool mangled;
};

/* Takes the text over, and returns it. */
const char *store_keep(struct profile_store *store, char *text);

/* NULL outside every function. */
const struct unit *store_unit_at(const struct profile_store *store, uint64_t address);

void store_free(struct profile_store *store);

#endif
