/* How often each instruction of a function ran. */
#ifndef REPORT_FASTER_EXECUTIONS_H
#define REPORT_FASTER_EXECUTIONS_H

#include "analysis/profile.h"
#include "image/instruction.h"

struct execution {
    double events; /* in an exact profile, the count itself; else in proportion to it */
    bool starts_block;
};

/* A zeroed one is empty, and one serves many functions in turn. */
struct executions {
    struct instructions code;
    VECTOR(struct execution) each; /* beside `code` */
};

/* False, with nothing filled in, for one of image_functions() that has no time. */
bool executions_estimate(struct executions *out, const struct profile *profile, uint32_t function);
void executions_free(struct executions *executions);

#endif
