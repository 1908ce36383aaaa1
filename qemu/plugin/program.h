/* The firmware, as gmonpull's plan describes it. */
#ifndef PLUGIN_PROGRAM_H
#define PLUGIN_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "pull/plan_format.h"

struct cost {
    uint64_t instructions;
    uint64_t cycles;
};

/* Found in a function's code, beside the plan's roles. */
enum {
    ROLE_LEAVES_TRAP = 0x100,
    ROLE_SETS_STACK = 0x400,
    ROLE_SETS_PROCESS_STACK = 0x800,
    ROLE_OUTSIDE = 0x200, /* the one function that stands for all code that the ELF lacks */
};

struct function {
    uint64_t address;
    uint32_t size;
    uint32_t roles;
    const uint8_t *code; /* or NULL */
    struct function *family;
    bool surveyed;

    /* Of a family's calls that have ended: with callees, but without handlers and other tasks. */
    uint64_t calls;
    struct cost sum;
    struct cost least;
    struct cost most;
    uint64_t longest_elapsed; /* in ticks, with all that broke into it */
    bool traced;

    /* For results.c. */
    uint64_t own;
    uint64_t total;
};

struct program {
    struct plan_header plan;
    struct function *functions; /* `plan.function_count` of them */
};

extern struct program program;

/* Ticks in a second. */
static inline uint64_t program_hz(void)
{
    return UINT64_C(1000000000) >> program.plan.shift;
}

bool program_load(const char *path, struct error *error);

/* Never NULL. Its roles are complete. */
struct function *program_function_at(uint64_t address);

enum plan_instruction_set program_set_at(uint64_t address);

/* What the running function has on the stack before the instruction there. */
uint32_t program_frame_bytes(uint64_t address);

/* The four bytes there as a number, with zeros for those that lie outside of the function. */
uint32_t program_bits_at(const struct function *function, uint64_t address);

/* Whether exceptions are known to enter there. */
bool program_is_vector(uint64_t address);
uint32_t program_vector_number(uint64_t address); /* 0 if it is not known */
void program_learn_vector(uint64_t address);

#endif
