/* How to unwind at every instruction and every return address of a program. */
#ifndef IMAGE_UNWIND_SURVEY_H
#define IMAGE_UNWIND_SURVEY_H

#include "image/unwind/frame.h"

struct site {
    uint32_t key; /* an instruction's address, or a return address plus one */
    struct ways ways;
    bool starts_function;
    bool doubtful; /* any other account of this key wins */
};

struct survey {
    VECTOR(struct site) sites; /* sorted, one for each key */
};

void survey_make(struct survey *survey, const struct code *code);

/* Leaves in `ways` only those that `other` has too. Returns false, and changes nothing, if that
 * would lose something that either can find. */
bool ways_narrow(struct ways *ways, const struct ways *other);

#endif
