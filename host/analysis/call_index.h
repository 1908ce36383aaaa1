/* Every direct call and jump between an image's functions, found in one pass over its code. */
#ifndef ANALYSIS_CALL_INDEX_H
#define ANALYSIS_CALL_INDEX_H

#include "image/instruction.h"

enum code_site_kind {
    SITE_CALL,
    SITE_JUMP, /* a tail call, or a routine that runs on into the next */
};

struct code_site {
    uint64_t callee; /* a function's index; wide because it is the key for sorting */
    uint64_t address;
    uint32_t caller;
    uint8_t size;
    uint8_t kind;
};

struct call_index {
    VECTOR(struct code_site) sites; /* by callee, then address; calls of hooks are left out */
    VECTOR(uint64_t) sleeps;        /* the addresses of such instructions, outside the runtime */
    VECTOR(uint64_t) unmasks;       /* of those that may let the timer in, in the runtime too */
    bool *counted;                  /* by function: it calls the hook that counts calls */
};

void call_index_build(struct call_index *index, const struct image *image);
void call_index_free(struct call_index *index);

/* The places that lead to a function, for VECTOR_FOR_EACH. */
struct code_sites {
    const struct code_site *items;
    size_t count;
};

struct code_sites call_index_sites(const struct call_index *index, uint32_t function);

#endif
