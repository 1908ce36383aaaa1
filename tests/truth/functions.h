/* The firmware's functions, as tests/support/truth.py lists them, and what their calls cost. */
#ifndef PLUGIN_FUNCTIONS_H
#define PLUGIN_FUNCTIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "decode.h"

/* In the order of truth.py's ROLES. */
enum function_role {
    ROLE_VECTOR = 1,  /* exceptions enter at its start */
    ROLE_SAMPLER = 2, /* an exception that reaches it is a sample */
    ROLE_VENEER = 4,
    ROLE_SETJMP = 8,
    ROLE_LONGJMP = 16,
    ROLE_ORIGIN = 32, /* counting starts afresh on its first entry */
    ROLE_TRACED = 64, /* each entry is written out, with the instructions before it */
};

/* In instructions, callees included and exceptions left out. */
struct cost {
    uint64_t passes;
    uint64_t total;
    uint64_t best;
    uint64_t worst;
};

/* It ends where the next starts. Code between symbols is a function too. */
struct function {
    uint64_t start;
    unsigned roles;
    struct cost calls;
    struct cost exceptions; /* that entered here and were not samples */
};

/* Reads lines of "function START ROLES" and "code START SET", each kind in rising order from 0. */
bool functions_read(const char *path);

struct function *function_at(uint64_t address);
enum instruction_set instruction_set_at(uint64_t address);

void functions_forget_costs(void);
void functions_write_costs(FILE *out);

void cost_add(struct cost *cost, uint64_t instructions);
void cost_write(FILE *out, const char *kind, uint64_t address, const struct cost *cost);

#endif
