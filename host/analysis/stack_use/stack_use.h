/* How much stack each task and handler took at most, and how much it could take. */
#ifndef ANALYSIS_STACK_USE_H
#define ANALYSIS_STACK_USE_H

#include "analysis/profile.h"

/* A function's frame, or what the CPU or a kernel saves as an interrupt strikes. */
struct stack_step {
    const char *name;
    uint64_t bytes;
    bool varies; /* `bytes` is only the least that it can be */
};

struct stack_path {
    uint64_t bytes;
    VECTOR(struct stack_step) steps; /* outermost first; empty if there is no path */
};

/* The first four are those of image/frame_sizes.h. */
enum stack_obstacle_kind {
    STACK_RECURSION,
    STACK_VARIES,
    STACK_POINTER_CALL,
    STACK_MISSING_CODE,
    STACK_HANDLER_NESTS, /* it may interrupt itself */
    STACK_HANDLER_APART, /* it may change to this stack */
    STACK_OBSTACLE_KINDS
};

struct stack_obstacle {
    const char *name;
    enum stack_obstacle_kind kind;
};

/* A stack, with all that handlers put on it; or a handler by itself. */
struct stack_use {
    const char *name;
    bool is_handler;
    bool selected; /* by the profile's filter */
    bool exact;    /* it was never deeper than `deepest` */
    struct stack_path deepest;
    struct stack_path worst;                 /* a bound, unless there are obstacles */
    VECTOR(struct stack_obstacle) obstacles; /* by kind, each once */
};

struct stack_uses {
    VECTOR(struct stack_use) list; /* stacks, then handlers; each deepest first */
    bool handlers_apart;           /* which stack a handler runs on is not known */
};

void stack_uses_free(struct stack_uses *uses);

/* ---- The gate ---- */

struct stack_limit {
    const char *name; /* not NUL-terminated; empty for every stack */
    size_t name_length;
    uint64_t bytes;
};

/* From best to worst. */
enum stack_verdict {
    STACK_WITHIN_LIMIT,
    STACK_CANNOT_TELL, /* it was not seen over the limit, but may have been */
    STACK_OVER_LIMIT,
};

/* "NAME=BYTES" or "BYTES", which may end in k. The text must outlive the limit. */
bool stack_limit_parse(const char *text, struct stack_limit *limit, struct error *error);
bool stack_limit_applies(const struct stack_limit *limit, const struct stack_use *use);
enum stack_verdict stack_limit_check(const struct stack_use *use, uint64_t bytes);

#endif
