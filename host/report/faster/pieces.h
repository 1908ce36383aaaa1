/* The code that a linker script could move to RAM, with what each move would cost and gain. */
#ifndef REPORT_FASTER_PIECES_H
#define REPORT_FASTER_PIECES_H

#include "analysis/profile.h"
#include "image/input_sections.h"

enum piece_obstacle {
    PIECE_MOVABLE,
    PIECE_RUNS_EARLY, /* start-up code may call it before RAM is filled */
    PIECE_UNNAMED,    /* no pattern is known to match it */
};

/* All that one pattern matches, or a function in no known section. */
struct piece {
    const char *pattern;
    uint32_t hottest;   /* of its functions, in image_functions() */
    uint32_t functions; /* how many */
    uint64_t bytes;     /* with literal pools, and the most padding that it can need */
    double seconds;
    bool whole_object;
    enum piece_obstacle obstacle;
    struct profile_span calls_out; /* of `calls` */
    struct profile_span calls_in;  /* of `calls_by_callee` */
};

/* The direct calls and jumps from one piece to one address in another. */
struct piece_call {
    uint32_t caller;
    uint32_t callee;
    uint32_t entry;      /* numbers the address, which one veneer serves for all callers */
    uint32_t near_bytes; /* that the caller grows by, even if both move */
    uint32_t far_bytes;  /* more, if only the caller does */
    double far_seconds;  /* that the calls take more, if only one of the two moves */
};

struct pieces {
    VECTOR(struct piece) list;
    VECTOR(struct piece_call) calls; /* of the pieces that have time, by caller */
    VECTOR(uint32_t) calls_by_callee;
    size_t entry_count;
    uint32_t veneer_bytes;
};

/* The patterns stay those of `sections`. */
void pieces_survey(struct pieces *pieces, const struct profile *profile,
                   const struct input_sections *sections);
void pieces_free(struct pieces *pieces);

#endif
