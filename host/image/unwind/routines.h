/* What the parts of a survey share. */
#ifndef IMAGE_UNWIND_ROUTINES_H
#define IMAGE_UNWIND_ROUTINES_H

#include "image/unwind/survey.h"

struct addresses {
    VECTOR(uint32_t) list;
};

/* Lists the entry points. `instructions` gets the address of each that is not padding, and of each
 * stretch of code without a symbol. */
void routines_find(struct survey *survey, const struct code *code, struct addresses *instructions);

/* Once the departures are known: follows the tail calls, for `tail_called`, `reached_by_call` and
 * `switches`. */
void routines_relate(struct survey *survey);

#endif
